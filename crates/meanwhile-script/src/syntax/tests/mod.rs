mod decoding;
mod expressions;
mod mistakes;
mod outline;
mod sizes;
mod statements;

use super::ast::File;
use crate::error::Error;
use crate::limits::Limits;

fn parse(text: &str) -> Result<File, Error> {
    let limits = Limits::default();
    super::parse(&*super::decode("test.ks", text.as_bytes(), &limits)?, &limits)
}

/// Checks rows of `source => outline`.
#[track_caller]
fn assert_outlines(rows: &str, outline: fn(&str) -> String) {
    for row in rows.trim().lines() {
        let (source, expected) = row.trim().split_once(" => ").unwrap();
        assert_eq!(outline(source), expected, "{source}");
    }
}
