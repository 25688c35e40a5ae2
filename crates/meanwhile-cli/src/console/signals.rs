//! Puts the terminal right when a signal ends the process, as no destructor runs then.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

/// What is to be undone.
struct Mess {
    /// The terminal's settings, from before they were changed.
    #[cfg(unix)]
    settings: Option<rustix::termios::Termios>,
    /// What to write to it.
    farewell: String,
}

static MESS: Mutex<Mess> = Mutex::new(Mess {
    #[cfg(unix)]
    settings: None,
    farewell: String::new(),
});

static CTRL_C: AtomicBool = AtomicBool::new(false);
static CATCHES_CTRL_C: AtomicBool = AtomicBool::new(false);

/// Keeps Ctrl-C from ending the process.
pub(crate) fn catch_ctrl_c() -> std::io::Result<()> {
    CATCHES_CTRL_C.store(true, Ordering::Relaxed);
    ctrlc::set_handler(press_ctrl_c).map_err(std::io::Error::other)
}

pub(super) fn press_ctrl_c() {
    CTRL_C.store(true, Ordering::Relaxed);
}

pub(crate) fn take_ctrl_c() -> bool {
    // This runs in every tick, and a load is much cheaper than a swap.
    CTRL_C.load(Ordering::Relaxed) && CTRL_C.swap(false, Ordering::Relaxed)
}

fn with_mess(change: impl FnOnce(&mut Mess)) {
    #[cfg(unix)]
    {
        static WATCHING: std::sync::Once = std::sync::Once::new();
        WATCHING.call_once(watch);
    }
    change(&mut MESS.lock().unwrap_or_else(PoisonError::into_inner));
}

/// To be called before the terminal is made raw, and with `false` once it no longer is.
#[cfg_attr(not(unix), expect(unused_variables))]
pub(crate) fn keep_settings(keep: bool) {
    #[cfg(unix)]
    with_mess(|mess| {
        let now = || rustix::termios::tcgetattr(std::io::stdin()).ok();
        mess.settings = if keep { mess.settings.take().or_else(now) } else { None };
    });
}

pub(super) fn set_farewell(farewell: String) {
    with_mess(|mess| mess.farewell = farewell);
}

#[cfg(unix)]
fn watch() {
    use std::io::{self, IsTerminal, Write};
    use std::thread;
    use std::time::Duration;

    use rustix::termios::{OptionalActions, tcsetattr};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    /// The line editor turns it on.
    const NO_BRACKETED_PASTE: &str = "\x1b[?2004l";
    /// A terminal that takes no output must not keep the process alive.
    const PATIENCE: Duration = Duration::from_millis(200);

    let interrupt = (!CATCHES_CTRL_C.load(Ordering::Relaxed)).then_some(SIGINT);
    let fatal = [SIGTERM, SIGHUP, SIGQUIT].into_iter().chain(interrupt);
    // Without this the signals still end the process, only less tidily.
    let Ok(mut signals) = signal_hook::iterator::Signals::new(fatal) else { return };
    thread::spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        let die = move || _ = signal_hook::low_level::emulate_default_handler(signal);
        thread::spawn(move || {
            thread::sleep(PATIENCE);
            die();
        });
        // Both locks are held to the end, so that nothing is changed or drawn after this.
        let mess = MESS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(settings) = &mess.settings {
            let _ = tcsetattr(io::stdin(), OptionalActions::Now, settings);
        }
        let mut output = io::stdout().lock();
        if output.is_terminal() {
            let paste = if mess.settings.is_some() { NO_BRACKETED_PASTE } else { "" };
            let _ = write!(output, "{paste}{}", mess.farewell).and_then(|()| output.flush());
        }
        die();
    });
}
