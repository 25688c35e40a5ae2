//! Warnings, as a `tracing` subscriber receives them.

use std::io::{self, Write};
use std::sync::mpsc::{Sender, channel};

use crate::support::{Co, Host};

struct Lines(Sender<String>);

impl Write for Lines {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.0.send(String::from_utf8_lossy(line).trim().to_owned()).map_err(io::Error::other)?;
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn log_of(play: impl FnOnce(&mut Host)) -> Vec<String> {
    let (send, lines) = channel();
    let format = tracing_subscriber::fmt().without_time().with_ansi(false);
    let subscriber = format.with_writer(move || Lines(send.clone())).finish();
    tracing::subscriber::with_default(subscriber, || play(&mut Host::new()));
    lines.try_iter().collect()
}

/// Asserts that the log is one warning, which names `line` of this file and contains `words`.
#[track_caller]
fn assert_warns(log: &[String], line: u32, words: &str) {
    let [warning] = log else { panic!("not one warning: {log:?}") };
    for part in ["WARN meanwhile: ", &format!("{}:{line}:", file!()), words] {
        assert!(warning.contains(part), "no `{part}` in: {warning}");
    }
}

#[test]
fn a_panic_is_logged_with_the_name_and_the_line_of_the_start() {
    let body = async |co: Co| {
        co.set_name("boss");
        panic!("boom");
    };
    let (log, line) = (log_of(|host| _ = host.start(body)), line!());
    assert_warns(&log, line, "coroutine `boss`");
    assert_warns(&log, line, "panicked: boom");
}

#[test]
fn a_host_that_shows_panics_itself_has_only_those_logged_that_are_not_kept() {
    let log = log_of(|host| {
        host.scheduler.set_logs_panics(false);
        (1..=257).for_each(|number| host.world.remote.report_error(format!("fault {number}")));
        assert_eq!(host.panics().len(), 256);
    });
    assert!(matches!(&log[..], [only] if only.ends_with("fault 257")), "{log:?}");
}

#[test]
fn a_runaway_loop_is_logged_with_the_line_of_its_wait() {
    let (wait, line) = (|co: Co| co.until(|_| true), line!());
    let log = log_of(|host| {
        host.start(async move |co| {
            loop {
                wait(co).await;
            }
        });
    });
    assert_warns(&log, line, "10000 waits");
}

#[test]
fn a_loop_of_empty_tweens_is_logged_with_its_line() {
    let (wait, line) = (|co: Co| co.tween_to(|world| &mut world.count, 1, 0), line!());
    let log = log_of(|host| {
        host.start(async move |co| {
            loop {
                wait(co).await;
            }
        });
    });
    assert_warns(&log, line, "10000 waits");
}

#[test]
fn the_bound_on_a_skip_is_not_logged() {
    let log = log_of(|host| {
        host.start(async |co| {
            loop {
                co.sleep(0.05).await;
            }
        });
        host.scheduler.set_skipping(host.root, true);
        host.frames(2);
    });
    assert_eq!(log, [""; 0]);
}

#[test]
fn a_guards_refused_scale_is_logged_with_its_line() {
    let (body, line) = (async |co: Co| drop(co.scale_guard(co.scope(), -2.0)), line!());
    assert_warns(&log_of(|host| _ = host.start(body)), line, "the scale -2 is refused");
}

#[test]
fn an_endless_chain_of_starts_is_logged_with_the_line_of_the_start() {
    const LINE: u32 = line!() + 2;
    fn link(co: Co) {
        co.start(async |co| link(co));
    }
    assert_warns(&log_of(|host| _ = host.start(async |co| link(co))), LINE, "10000 coroutines");
}

#[test]
fn a_refused_scale_is_logged_with_the_callers_line() {
    let (log, line) = (log_of(|host| host.scheduler.set_scale(host.root, -2.0)), line!());
    assert_warns(&log, line, "the scale -2 is refused");
}

#[test]
fn ordinary_endings_log_nothing() {
    let log = log_of(|host| {
        host.start(|co| co.or_end(None));
        host.start(async |co| _ = co.timeout(0.1, co.sleep(9)).await);
        let stopped = host.start(|co| co.sleep(9));
        host.stop(stopped);
        host.stop(stopped);
        host.frames(1);
        host.expect_end("");
    });
    assert_eq!(log, [""; 0]);
}

#[test]
fn too_many_fixed_steps_are_owed_and_logged_once_with_the_line_of_the_hosts_loop() {
    let (next, line) = (|host: &mut Host| host.scheduler.next_fixed_step(), line!());
    let log = log_of(|host| {
        host.scheduler.set_fixed_step(1e-5);
        let steps = [0.25, 1e-9, 1e-9].map(|delta| {
            host.scheduler.advance(&mut host.world, delta);
            (0..).take_while(|_| next(host)).count()
        });
        assert_eq!(steps, [10_000, 10_000, 5_001]);
    });
    assert_warns(&log, line, "10000 fixed steps in one frame");
}
