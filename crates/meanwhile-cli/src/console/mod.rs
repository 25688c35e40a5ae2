//! The process's standard streams, as a CPU's terminal.

mod keyboard;
mod piped;
mod screen;
mod signals;

use std::cell::{RefCell, RefMut};
use std::io;
use std::rc::Rc;

use meanwhile_script::{Key, Terminal};

use crate::failure::Failure;
use keyboard::Keyboard;
pub(crate) use piped::Piped;
use screen::Screen;
pub(crate) use signals::{catch_ctrl_c, keep_settings, take_ctrl_c};

#[derive(Default)]
pub(crate) struct Console {
    pub(crate) screen: Screen,
    pub(crate) keyboard: Keyboard,
    /// Kept whole, so that a closed pipe can be told from a script's mistake.
    error: Option<io::Error>,
}

impl Console {
    /// Whether anything outside the script has ended it.
    pub(crate) fn check(&mut self) -> Result<(), Failure> {
        if let Some(error) = self.error.take() {
            return Err(error.into());
        }
        self.keyboard.poll()?;
        if take_ctrl_c() { Err(Failure::Interrupted) } else { Ok(()) }
    }

    /// Leaves the terminal as it was found, with all output written.
    pub(crate) fn release(&mut self) -> io::Result<()> {
        let flushed = self.screen.leave();
        self.keyboard.release().and(flushed)
    }
}

#[derive(Clone, Default)]
pub(crate) struct SharedConsole(Rc<RefCell<Console>>);

impl SharedConsole {
    pub(crate) fn borrow_mut(&self) -> RefMut<'_, Console> {
        self.0.borrow_mut()
    }

    fn attempt<T>(&self, action: impl FnOnce(&mut Console) -> io::Result<T>) -> io::Result<T> {
        let console = &mut *self.borrow_mut();
        action(console).map_err(|error| console.error.insert(error).kind().into())
    }
}

impl Terminal for SharedConsole {
    fn print(&mut self, line: &str) -> io::Result<()> {
        self.attempt(|console| console.screen.print(line, console.keyboard.is_raw()))
    }

    fn print_at(&mut self, text: &str, column: u16, row: u16) -> io::Result<()> {
        self.attempt(|console| console.screen.print_at(text, column, row))
    }

    fn clear(&mut self) -> io::Result<()> {
        self.attempt(|console| console.screen.clear())
    }

    fn read_key(&mut self) -> io::Result<Option<Key>> {
        // Whoever answers must first see the question.
        self.attempt(|console| console.screen.flush().and_then(|()| console.keyboard.read_key()))
    }

    fn size(&mut self) -> io::Result<Option<(u16, u16)>> {
        Ok(self.borrow_mut().screen.size())
    }
}
