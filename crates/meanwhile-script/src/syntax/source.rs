//! A program's text, whichever editor saved it.

use std::rc::Rc;

use super::ast::Offset;
use crate::{Error, Limits, text};

#[derive(Debug)]
pub(crate) struct Source {
    pub(crate) name: Rc<str>,
    /// Every line ends in `\n` alone.
    pub(crate) text: String,
}

impl Source {
    /// Counted from 1. This reads the text up to `at`.
    pub(crate) fn line(&self, at: Offset) -> u32 {
        self.split(at).0.bytes().filter(|&byte| byte == b'\n').count() as u32 + 1
    }

    /// The parts of a line before `at`, and from it on.
    pub(crate) fn split_line(&self, at: Offset) -> (&str, &str) {
        let (before, after) = self.split(at);
        (
            before.rsplit_once('\n').map_or(before, |(_, line)| line),
            after.split_once('\n').map_or(after, |(line, _)| line),
        )
    }

    fn split(&self, at: Offset) -> (&str, &str) {
        self.text.split_at_checked(at as usize).unwrap_or((&self.text, ""))
    }
}

pub(crate) fn decode(name: &str, bytes: &[u8], limits: &Limits) -> Result<Rc<Source>, Error> {
    // Decoding can make three bytes of one, and offsets must still fit.
    let limit = limits.source_size.min(Offset::MAX as usize / 3);
    if bytes.len() > limit {
        let head = Source { name: name.into(), text: to_text(&bytes[..bytes.len().min(1024)]) };
        let message = format!("the source is too large: the limit is {limit} bytes");
        return Err(Error::at(&head, 0, message));
    }
    Ok(Rc::new(Source { name: name.into(), text: to_text(bytes) }))
}

fn to_text(bytes: &[u8]) -> String {
    let text = text::decode_program(bytes);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}
