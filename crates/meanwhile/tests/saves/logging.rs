//! A long journal is logged once.

use std::io::{self, Write};
use std::sync::mpsc::{Sender, channel};

use meanwhile::durable::Turn;

use crate::support::{Co, Host, MAIN, assert_has};

struct Lines(Sender<String>);

impl Write for Lines {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.0.send(String::from_utf8_lossy(line).into_owned()).map_err(io::Error::other)?;
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Plays three copies of `body` for 40 frames, rolling back at each.
fn log_of(body: impl AsyncFn(Co) + 'static) -> Vec<String> {
    let (send, lines) = channel();
    let subscriber = tracing_subscriber::fmt().with_writer(move || Lines(send.clone())).finish();
    tracing::subscriber::with_default(subscriber, || {
        let mut host = Host::knowing(MAIN, body);
        for _ in 0..3 {
            host.game.start_routine(&mut host.world, MAIN, ());
        }
        for _ in 0..40 {
            let save = host.save();
            host.frames(1);
            host.load(&save);
            host.frames(1);
        }
    });
    lines.try_iter().collect()
}

async fn kilobyte(co: Co) -> Turn<()> {
    co.with(|_| "x".repeat(1000));
    co.next_frame().await;
    Turn::Again(())
}

#[test]
fn a_long_journal_is_logged_once_with_the_advice() {
    let log = log_of(async |co| {
        loop {
            kilobyte(co).await;
        }
    });
    let [warning] = &log[..] else { panic!("not one warning: {log:?}") };
    assert_has(warning, &["WARN", "16384 bytes", "`checkpoint`"]);
}

#[test]
fn a_checkpointed_loop_logs_nothing() {
    assert_eq!(log_of(|co: Co| co.checkpoint((), move |()| kilobyte(co))), [""; 0]);
}
