//! The command at a terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command};

use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, Winsize};
use tempfile::TempDir;

use crate::{BINARY, folder};

struct Session {
    child: Child,
    keyboard: File,
    /// The command's end.
    terminal: File,
    _files: TempDir,
}

impl Session {
    fn start(arguments: &str, source: &str, (ws_col, ws_row): (u16, u16)) -> Self {
        let keyboard = File::from(pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
        pty::grantpt(&keyboard).and_then(|()| pty::unlockpt(&keyboard)).unwrap();
        let name = pty::ptsname(&keyboard, Vec::new()).unwrap();
        let terminal = File::options().read(true).write(true).open(name.to_str().unwrap()).unwrap();
        let size = Winsize { ws_col, ws_row, ws_xpixel: 0, ws_ypixel: 0 };
        termios::tcsetwinsize(&terminal, size).unwrap();
        let (files, stream) = (folder(&[("a.ks", source)]), || terminal.try_clone().unwrap());
        let mut command = Command::new(BINARY);
        command.args(arguments.split(' ')).current_dir(&files).env("TERM", "xterm");
        let child = command.stdin(stream()).stdout(stream()).stderr(stream()).spawn().unwrap();
        Self { child, keyboard, terminal, _files: files }
    }

    fn read_to(&mut self, end: &str) -> String {
        let mut shown = Vec::new();
        while !shown.ends_with(end.as_bytes()) {
            let mut byte = [0];
            self.keyboard.read_exact(&mut byte).unwrap();
            shown.extend(byte);
        }
        String::from_utf8(shown).unwrap()
    }

    /// Waits for the command to end, and gives the signal that ended it and the rest of its output.
    fn finish(&mut self) -> (Option<i32>, String) {
        let status = self.child.wait().unwrap();
        self.terminal.write_all(b"$").unwrap();
        (status.signal(), self.read_to("$"))
    }

    fn is_raw(&self) -> bool {
        !termios::tcgetattr(&self.terminal).unwrap().local_modes.contains(LocalModes::ICANON)
    }

    fn send(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

const READY: &str = r#"terminal:input:clear(). print "ready"."#;

#[test]
fn a_signal_leaves_the_terminal_as_it_was() {
    let source = format!("{READY} terminal:input:getchar().");
    for (arguments, ready, signal) in [
        ("run a.ks", "ready", Signal::TERM),
        ("run a.ks", "ready", Signal::HUP),
        ("run a.ks", "ready", Signal::INT),
        ("repl", "> ", Signal::TERM),
    ] {
        let mut session = Session::start(arguments, &source, (80, 24));
        session.read_to(ready);
        assert!(session.is_raw(), "{arguments}");
        session.send(signal);
        assert_eq!(session.finish().0, Some(signal.as_raw()));
        assert!(!session.is_raw(), "{arguments} {signal:?}");
    }
}

#[test]
fn escape_and_control_characters_arrive() {
    let source = format!("{READY} until false print unchar(terminal:input:getchar()).");
    let mut session = Session::start("run a.ks", &source, (80, 24));
    session.read_to("ready\r\n");
    for (typed, codes) in
        [("\x1b", "27"), ("\x08", "8"), ("\x7f", "8"), ("\x01", "1"), ("\x1bx", "27 120")]
    {
        write!(session.keyboard, "{typed}").unwrap();
        for code in codes.split(' ') {
            assert_eq!(session.read_to("\n").trim(), code, "{typed:?}");
        }
    }
}

#[test]
fn a_terminal_of_unknown_size_has_the_default_one() {
    for (size, shown) in [((0, 0), "50x36\r\n$"), ((90, 30), "90x30\r\n$")] {
        let source = r#"print terminal:width + "x" + terminal:height."#;
        assert_eq!(Session::start("run a.ks", source, size).finish().1, shown);
    }
}

#[test]
fn the_cursor_is_left_beneath_what_was_drawn() {
    let draw = r#"clearscreen. print 1. print "low" at (0, 5). print "high" at (0, 2)."#;
    let shown = Session::start("run a.ks", draw, (80, 24)).finish().1;
    assert!(shown.ends_with("high\x1b8\x1b[4B\r\r\n$"), "{shown:?}");

    let passed = format!("{draw} for n in range(5) print n.");
    let shown = Session::start("run a.ks", &passed, (80, 24)).finish().1;
    assert!(shown.ends_with("3\r\n4\r\n$"), "{shown:?}");

    let mut session = Session::start("run --realtime a.ks", &format!("{draw} wait 999."), (80, 24));
    session.read_to("high\x1b8");
    session.send(Signal::INT);
    assert_eq!(session.finish().1, "\x1b[4B\r\r\n$");
}
