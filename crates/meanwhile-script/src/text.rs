//! Bytes as text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

/// UTF-8, or UTF-16 with a byte-order mark. The mark is dropped, and so is half a unit at the end.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(&bytes[..bytes.len() - usize::from(is_utf16(bytes)) * (bytes.len() % 2)]).0
}

/// The same, but that a stray byte in UTF-8 is Windows-1252, as editors leave them in programs.
pub(crate) fn decode_program(bytes: &[u8]) -> String {
    if is_utf16(bytes) {
        return decode(bytes).into_owned();
    }
    let mark = Encoding::for_bom(bytes).map_or(0, |(_, length)| length);
    let pieces = bytes[mark..].utf8_chunks().flat_map(|chunk| {
        [chunk.valid().into(), WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0]
    });
    pieces.collect()
}

fn is_utf16(bytes: &[u8]) -> bool {
    Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != UTF_8)
}
