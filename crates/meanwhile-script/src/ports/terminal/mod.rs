//! Where scripts print, and where keys come from.

mod memory;

use std::io;

pub use memory::MemoryTerminal;

/// A CPU's screen and keyboard. Only [`print`](Self::print) is required. An error is a script error.
///
/// ```
/// use std::{io, sync::mpsc};
/// use meanwhile_script::{Cpu, Host, Program, Terminal};
///
/// struct Chat(mpsc::Sender<String>);
///
/// impl Terminal for Chat {
///     fn print(&mut self, line: &str) -> io::Result<()> {
///         self.0.send(format!("<drone> {line}")).map_err(io::Error::other)
///     }
/// }
///
/// let (mut cpu, (sender, chat)) = (Cpu::new(&Host::new()), mpsc::channel());
/// cpu.set_terminal(Chat(sender));
/// cpu.start(&mut (), &Program::compile("drone.ks", r#"print "ready"."#)?, &[])?;
/// cpu.tick(&mut (), 0.02)?;
/// assert_eq!(chat.try_recv()?, "<drone> ready");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[allow(unused_variables)]
pub trait Terminal {
    /// Writes `line`, and then ends the line. It may have line breaks of its own.
    fn print(&mut self, line: &str) -> io::Result<()>;

    /// Writes `text` at a place, counted from 0, and leaves the cursor where it was. By default, it is
    /// printed as a line.
    fn print_at(&mut self, text: &str, column: u16, row: u16) -> io::Result<()> {
        self.print(text)
    }

    /// Empties the screen.
    fn clear(&mut self) -> io::Result<()> {
        Ok(())
    }

    /// Takes the oldest key that was pressed, if there is one. It must not block.
    fn read_key(&mut self) -> io::Result<Option<Key>> {
        Ok(None)
    }

    /// Its columns and rows. With `None`, scripts see what they last set, and at first 50 by 36.
    fn size(&mut self) -> io::Result<Option<(u16, u16)>> {
        Ok(None)
    }

    /// A script asks for another size.
    fn resize(&mut self, columns: u16, rows: u16) -> io::Result<()> {
        Ok(())
    }
}

/// A key that was pressed. Scripts compare it with the suffixes of `terminal:input`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Key {
    /// One that types a character.
    Char(char),
    /// `return` or `enter`.
    Enter,
    /// `backspace`.
    Backspace,
    /// `deleteright`.
    Delete,
    /// `upcursorone`.
    Up,
    /// `downcursorone`.
    Down,
    /// `leftcursorone`.
    Left,
    /// `rightcursorone`.
    Right,
    /// `homecursor`.
    Home,
    /// `endcursor`.
    End,
    /// `pageupcursor`.
    PageUp,
    /// `pagedowncursor`.
    PageDown,
}

impl Key {
    /// Keys that type nothing are in Unicode's private use area.
    pub(crate) fn character(self) -> char {
        match self {
            Self::Char(character) => character,
            Self::Enter => '\r',
            Self::Backspace => '\u{8}',
            Self::Up => '\u{e007}',
            Self::Down => '\u{e008}',
            Self::Left => '\u{e009}',
            Self::Right => '\u{e00a}',
            Self::Home => '\u{e00b}',
            Self::End => '\u{e00c}',
            Self::PageUp => '\u{e00d}',
            Self::PageDown => '\u{e00e}',
            Self::Delete => '\u{e010}',
        }
    }
}

/// A line break is [`Key::Enter`].
impl From<char> for Key {
    fn from(character: char) -> Self {
        if matches!(character, '\n' | '\r') { Self::Enter } else { Self::Char(character) }
    }
}
