//! Standard input, a key at a time.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::mem;
use std::time::Duration;

use crossterm::event::{self, KeyCode, KeyModifiers};
use crossterm::terminal;
use meanwhile_script::Key;

use super::piped::Piped;
use super::signals;

const ESCAPE: Key = Key::Char('\x1b');

pub(crate) struct Keyboard {
    /// `None` at a terminal.
    pub(crate) piped: Option<Piped>,
    /// While a prompt is showing, the keys are its.
    pub(crate) is_lent: bool,
    pressed: VecDeque<Key>,
    /// The terminal is left alone until a script asks for a key.
    is_raw: bool,
    has_missed: bool,
}

impl Default for Keyboard {
    fn default() -> Self {
        let piped = (!io::stdin().is_terminal()).then(Piped::default);
        Self { piped, is_lent: false, pressed: VecDeque::new(), is_raw: false, has_missed: false }
    }
}

impl Keyboard {
    pub(super) fn read_key(&mut self) -> io::Result<Option<Key>> {
        let key = match &mut self.piped {
            _ if self.is_lent => return Ok(None),
            Some(piped) => piped.next_character().map(Key::from),
            None => {
                if !self.is_raw {
                    signals::keep_settings(true);
                    terminal::enable_raw_mode()?;
                    self.is_raw = true;
                }
                self.pressed.pop_front()
            }
        };
        self.has_missed |= key.is_none();
        Ok(key)
    }

    /// Whether a key was asked for in vain, since this was last called.
    pub(crate) fn take_miss(&mut self) -> bool {
        mem::take(&mut self.has_missed)
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.piped.as_ref().is_some_and(Piped::has_ended)
    }

    pub(super) fn is_raw(&self) -> bool {
        self.is_raw
    }

    /// Gathers what was pressed. In raw mode, Ctrl-C is a key and not a signal.
    pub(super) fn poll(&mut self) -> io::Result<()> {
        while self.is_raw && event::poll(Duration::ZERO)? {
            let Some(press) = event::read()?.as_key_press_event() else { continue };
            // A terminal sends Alt and a key just as it does Escape and then that key.
            let has_alt = press.modifiers.contains(KeyModifiers::ALT);
            if cfg!(unix) && has_alt && matches!(press.code, KeyCode::Char(_) | KeyCode::Enter) {
                self.pressed.push_back(ESCAPE);
            }
            // Windows gives AltGr as both, with the character that it types.
            let has_control =
                press.modifiers.contains(KeyModifiers::CONTROL) && (cfg!(unix) || !has_alt);
            match press.code {
                KeyCode::Char('c') if has_control => signals::press_ctrl_c(),
                KeyCode::Char(letter) if has_control => self.pressed.extend(control(letter)),
                code => self.pressed.extend(key(code)),
            }
        }
        Ok(())
    }

    pub(super) fn release(&mut self) -> io::Result<()> {
        self.pressed.clear();
        if mem::take(&mut self.is_raw) {
            terminal::disable_raw_mode()?;
            signals::keep_settings(false);
        }
        Ok(())
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        let _ = self.release();
    }
}

/// The character that the terminal sent. So Ctrl-H is Backspace, and Ctrl-J is Enter, which is how a
/// line ends that was typed before raw mode began.
fn control(letter: char) -> Option<Key> {
    let code = match letter {
        'a'..='z' | '@'..='_' | ' ' => letter as u8 & 0x1f,
        '4'..='7' => letter as u8 - b'4' + 0x1c,
        _ => return None,
    };
    Some(char::from(code).into())
}

fn key(code: KeyCode) -> Option<Key> {
    Some(match code {
        KeyCode::Char(character) => Key::Char(character),
        KeyCode::Tab => Key::Char('\t'),
        KeyCode::Esc => ESCAPE,
        KeyCode::Enter => Key::Enter,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Delete => Key::Delete,
        KeyCode::Up => Key::Up,
        KeyCode::Down => Key::Down,
        KeyCode::Left => Key::Left,
        KeyCode::Right => Key::Right,
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        KeyCode::PageUp => Key::PageUp,
        KeyCode::PageDown => Key::PageDown,
        _ => return None,
    })
}
