//! From a file's bytes to its tree.

pub(crate) mod ast;
mod decode;
mod parser;
mod scanner;
#[cfg(test)]
mod tests;

pub(crate) use decode::decode;
pub(crate) use parser::{parse, parse_past_mistakes};
