//! A program's text, whichever editor saved it.

use std::rc::Rc;

use crate::error::Error;
use crate::limits::Limits;
use crate::source::{Offset, Source};
use crate::text;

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
