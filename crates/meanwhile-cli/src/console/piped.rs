//! Standard input that is a file or a pipe.

use std::io::{self, BufRead};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use encoding_rs::UTF_8;

/// Input that comes this promptly counts as typed already, so that a run can be repeated exactly.
/// Once it has been later, the script no longer stands still for it.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Piped {
    /// Nothing is read until a script asks.
    characters: Option<Receiver<char>>,
    is_slow: bool,
    has_ended: bool,
}

impl Piped {
    pub(crate) fn next_character(&mut self) -> Option<char> {
        let characters = self.characters.get_or_insert_with(|| {
            let (sender, receiver) = mpsc::sync_channel(4096);
            thread::spawn(move || send_characters(io::stdin().lock(), &sender));
            receiver
        });
        let patience = if self.is_slow { Duration::ZERO } else { PATIENCE };
        match characters.recv_timeout(patience) {
            Ok(character) => return Some(character),
            Err(RecvTimeoutError::Timeout) => self.is_slow = true,
            Err(RecvTimeoutError::Disconnected) => self.has_ended = true,
        }
        None
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.has_ended
    }
}

/// Decodes UTF-8 as it arrives. Every kind of line end becomes one `\n`.
fn send_characters(mut input: impl BufRead, sender: &SyncSender<char>) -> Option<()> {
    let (mut decoder, mut previous) = (UTF_8.new_decoder_without_bom_handling(), '\0');
    loop {
        let bytes = input.fill_buf().ok().filter(|bytes| !bytes.is_empty())?;
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len())?);
        let (_, taken, _) = decoder.decode_to_string(bytes, &mut text, false);
        input.consume(taken);
        for character in text.chars() {
            match (previous, character) {
                ('\r', '\n') => {}
                (_, '\r') => sender.send('\n').ok()?,
                _ => sender.send(character).ok()?,
            }
            previous = character;
        }
    }
}
