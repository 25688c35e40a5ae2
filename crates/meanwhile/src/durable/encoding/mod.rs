//! What all kinds of save share: their envelope, their errors, and the encoding of what is in them.

mod bytes;
pub(super) mod codes;
mod envelope;
mod error;
mod ids;
mod names;

pub(crate) use bytes::{Flags, Reader, Writer, bit, rare_bits};
pub use envelope::{Envelope, Sealed};
pub(crate) use error::damaged;
pub use error::{Error, ErrorKind};
pub(crate) use names::{ByName, ReadNames, WrittenNames};
