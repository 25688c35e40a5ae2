//! Results and values whose types have changed.

use meanwhile::durable::{Data, ErrorKind, Save, Turn};

use crate::support::*;

fn release<
    T: Data + Copy + std::fmt::Debug + 'static,
    U: Data + Copy + std::fmt::Debug + 'static,
>(
    result: T,
    value: U,
) -> Game {
    Game::release(1, async move |co: Co| {
        task(co, "pay", 1, 0).await;
        co.step("choose", 1, async || {
            say(co, format!("chose {result:?}"));
            result
        })
        .await;
        let turn = async |value: U| -> Turn<U> {
            say(co, format!("turn {value:?}"));
            co.sleep(60).await;
            Turn::Again(value)
        };
        co.step("siege", 1, async || co.checkpoint(value, &turn).await).await;
    })
}

fn old_save() -> Save {
    release(7_u8, 40_u8).started().save_after(1, "0 pay, 0 chose 7, 0 turn 40")
}

#[test]
fn a_step_whose_result_no_longer_reads_runs_again() {
    let new = || release(true, 1_u8);
    assert_fails(new().load(&old_save()), ErrorKind::Changed, &["step `choose`", "`bool`"]);
    assert_eq!(new().updated(&old_save()).after(2), "2 chose true, 2 turn 40");
}

#[test]
fn so_does_one_whose_checkpoint_has_such_a_value() {
    let new = || release(7_u8, (1_u8, 2_u8));
    assert_fails(new().load(&old_save()), ErrorKind::Changed, &["step `siege`", "checkpoint"]);
    assert_eq!(new().updated(&old_save()).after(2), "2 turn (1, 2)");
}

#[test]
#[cfg(feature = "tracing")]
fn both_are_logged_with_the_steps_name() {
    use std::sync::{Arc, Mutex};

    #[derive(Clone, Default)]
    struct Log(Arc<Mutex<Vec<u8>>>);
    impl std::io::Write for Log {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            self.0.lock().unwrap().write(bytes)
        }

        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    let log = Log::default();
    let writer = log.clone();
    let subscriber = tracing_subscriber::fmt().with_writer(move || writer.clone()).finish();
    tracing::subscriber::with_default(subscriber, || {
        release(true, true).updated(&old_save()).after(1)
    });
    let log = String::from_utf8(log.0.lock().unwrap().clone()).unwrap();
    assert_has(&log, &["WARN", "result of step `choose`", "value in step `siege`", "runs again"]);
}

#[test]
fn a_reason_names_the_step_once() {
    fn release<R: Data + Copy + 'static>(result: R) -> Game {
        Game::release(1, async move |co: Co| {
            let body = async || {
                co.checkpoint((), async |()| Turn::Done(result)).await;
                co.sleep(60).await;
            };
            co.step("siege", 1, body).await;
        })
    }
    let reason = release(true).load(&release(7_u8).started().save()).unwrap_err().to_string();
    assert_has(&reason, &["results.rs", "`bool`"]);
    assert_eq!(reason.matches("step `siege`").count(), 1, "{reason}");
}
