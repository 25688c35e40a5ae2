use super::{outline, parse};
use crate::limits::Limits;
use crate::syntax::decode;

fn text(bytes: &[u8]) -> String {
    decode("test.ks", bytes, &Limits::default()).unwrap().text.clone()
}

#[test]
fn every_encoding_and_line_end_gives_the_same_text() {
    let clean = "print \"é🚀\".\n\nwait 1.";
    for line_end in ["\n", "\r\n", "\r"] {
        let plain = clean.replace('\n', line_end);
        let marked = format!("\u{feff}{plain}");
        let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
        let encodings: [Vec<u8>; 4] =
            [plain.into(), marked.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
        for bytes in encodings {
            assert_eq!(text(&bytes), clean);
        }
    }
}

#[test]
fn stray_bytes_are_windows_1252() {
    assert_eq!(text(b"90\xb0 \x80\x93\x9f\xa0\xe9 \xc3\xa9"), "90° €“Ÿ\u{a0}é é");
}

#[test]
fn broken_utf16_is_read_as_far_as_it_goes() {
    assert_eq!(text(b"\xff\xfea\0\x00\xd8b\0\x1a"), "a\u{fffd}b");
    assert_eq!(text(b"\xef\xbb\xbf\x81\xe2\x82"), "\u{81}â‚");
}

#[test]
fn invisible_characters_are_blanks() {
    let file = parse("\tprint\u{a0}1\u{200b}.\u{feff}\x1a").unwrap();
    assert_eq!(outline::statements(&file.body), "(print 1)");
}

#[test]
fn the_size_limit_is_exact() {
    let limits = Limits { source_size: 4, ..Limits::default() };
    assert!(decode("a.ks", b"f().", &limits).is_ok());
    let error = decode("a.ks", b"fg().", &limits).unwrap_err();
    assert_eq!(error.message(), "the source is too large: the limit is 4 bytes");
    assert_eq!(error.line(), Some(1));
}
