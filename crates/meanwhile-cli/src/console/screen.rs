//! Standard output.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use crossterm::cursor::{MoveDown, MoveTo, RestorePosition, SavePosition};
use crossterm::queue;
use crossterm::style::Print;
use crossterm::terminal::{Clear, ClearType};

use super::signals;

pub(crate) struct Screen {
    output: BufWriter<Stdout>,
    is_terminal: bool,
    pub(crate) is_stamped: bool,
    pub(crate) tick: u128,
    /// While a prompt is showing, lines gather here, to be printed above it.
    pub(crate) held: Option<String>,
    /// The cursor is on this row or a lower one.
    row: usize,
    /// The lowest row that `print at` has drawn on.
    drawn_to: Option<usize>,
}

impl Default for Screen {
    fn default() -> Self {
        let (is_terminal, output) = (io::stdout().is_terminal(), BufWriter::new(io::stdout()));
        Self { output, is_terminal, is_stamped: false, tick: 0, held: None, row: 0, drawn_to: None }
    }
}

impl Screen {
    pub(crate) fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// A terminal in raw mode does not return to the first column by itself.
    pub(super) fn print(&mut self, text: &str, is_raw: bool) -> io::Result<()> {
        if let Some(held) = &mut self.held {
            held.extend([text, "\n"]);
            return Ok(());
        }
        let line_end = if is_raw && self.is_terminal { "\r\n" } else { "\n" };
        for line in text.split('\n') {
            if self.is_stamped {
                write!(self.output, "{} ", self.tick)?;
            }
            write!(self.output, "{line}{line_end}")?;
            self.row += 1;
        }
        if self.drawn_to.is_some() {
            self.set_drawn_to(self.drawn_to);
        }
        Ok(())
    }

    pub(super) fn print_at(&mut self, text: &str, column: u16, row: u16) -> io::Result<()> {
        if !self.is_terminal {
            return self.print(text, false);
        }
        let (columns, rows) = self.size().unwrap_or((u16::MAX, u16::MAX));
        let more_rows = text.split('\n').map(|line| {
            (usize::from(column) + line.chars().count()).div_ceil(columns.into()).max(1)
        });
        let last = (usize::from(row) + more_rows.sum::<usize>()).min(rows.into()) - 1;
        if Some(last) > self.drawn_to {
            self.set_drawn_to(Some(last));
        }
        // The terminal counts from 1, in the same 16 bits.
        let place = MoveTo(column.min(u16::MAX - 1), row.min(u16::MAX - 1));
        queue!(self.output, SavePosition, place, Print(text), RestorePosition)
    }

    pub(super) fn clear(&mut self) -> io::Result<()> {
        if self.is_terminal {
            queue!(self.output, Clear(ClearType::All), MoveTo(0, 0))?;
            self.row = 0;
            if self.drawn_to.is_some() {
                self.set_drawn_to(None);
            }
        }
        Ok(())
    }

    pub(super) fn size(&self) -> Option<(u16, u16)> {
        // One that was never given a size says 0 by 0.
        self.is_terminal.then(measure)?.filter(|&(columns, rows)| columns.min(rows) > 0)
    }

    fn set_drawn_to(&mut self, row: Option<usize>) {
        self.drawn_to = row.filter(|&row| row >= self.row);
        signals::set_farewell(self.way_down());
    }

    /// What moves the cursor to a new line beneath all that was drawn.
    fn way_down(&self) -> String {
        match self.drawn_to.map(|last| last - self.row) {
            None => String::new(),
            Some(0) => "\r\n".into(),
            Some(rows) => format!("{}\r\n", MoveDown(rows as u16)),
        }
    }

    /// Makes way for a prompt or a message, and writes all output.
    pub(super) fn leave(&mut self) -> io::Result<()> {
        if let Some(last) = self.drawn_to.filter(|_| self.held.is_none()) {
            write!(self.output, "{}", self.way_down())?;
            self.row = last + 1;
            self.set_drawn_to(None);
        }
        self.flush()
    }

    pub(crate) fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

/// Of standard output. Crossterm's would ask the controlling terminal, and failing that run `tput`.
#[cfg(unix)]
fn measure() -> Option<(u16, u16)> {
    rustix::termios::tcgetwinsize(io::stdout()).ok().map(|size| (size.ws_col, size.ws_row))
}

#[cfg(not(unix))]
fn measure() -> Option<(u16, u16)> {
    crossterm::terminal::size().ok()
}
