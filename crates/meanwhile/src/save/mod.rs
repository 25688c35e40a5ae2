//! Saves: their envelope, their errors, and the encoding of what is in them.

mod bytes;
mod error;
mod ids;
mod names;

use std::fmt;

pub(crate) use bytes::{Reader, Writer, bit};
pub(crate) use error::damaged;
pub use error::{Error, ErrorKind};
pub(crate) use names::{ReadNames, WrittenNames};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const MAGIC: &[u8; 8] = b"MEANWHIL";

/// The format that this version writes. Every earlier one must go on loading.
const FORMAT: u16 = 1;

/// The magic number, the format and the length of the body.
const HEADER: usize = 8 + 2 + 8;
const CHECKSUM: usize = 4;

/// All that a scheduler was running, made by [`Scheduler::save`](crate::Scheduler::save).
///
/// It is bytes for a file, and also a serde value that can sit inside the game's own save.
///
/// ```
/// # use meanwhile::Scheduler;
/// # use meanwhile::durable::{ErrorKind, Save};
/// let save = Scheduler::<u32>::new().save_with(&7_u32)?;
/// let file = save.as_bytes();
/// assert_eq!(Save::from_bytes(file)?.game::<u32>()?, 7);
/// assert_eq!(Save::from_bytes(&file[..20]).unwrap_err().kind(), ErrorKind::Truncated);
/// # Ok::<(), meanwhile::durable::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Save {
    /// With a header and a checksum that have been checked.
    bytes: Vec<u8>,
}

impl Save {
    /// `write` gives the scheduler's part, which comes after the game's.
    pub(crate) fn seal(
        game: &impl Serialize,
        capacity: usize,
        write: impl FnOnce(&mut Writer) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let mut out = Writer(Vec::with_capacity(capacity));
        out.0.extend(MAGIC.iter().chain(&FORMAT.to_le_bytes()).chain(&[0; 8]));
        out.sized(|out| out.value(game))
            .map_err(|why| Error::new(ErrorKind::Unsavable, format!("the game's data {why}")))?;
        write(&mut out)?;
        let Writer(mut bytes) = out;
        let length = (bytes.len() - HEADER) as u64;
        bytes[HEADER - 8..HEADER].copy_from_slice(&length.to_le_bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Ok(Self { bytes })
    }

    /// Checks the magic number, the format, the length and the checksum.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self, Error> {
        let bytes = bytes.into();
        let fail = |kind, message: String| Err(Error::new(kind, message));
        if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
            return fail(ErrorKind::Foreign, "this is not a Meanwhile save".to_owned());
        }
        let cut_short = format!("the save is cut short, at {} bytes", bytes.len());
        let Some(&[.., a, b, l0, l1, l2, l3, l4, l5, l6, l7]) = bytes.first_chunk::<HEADER>()
        else {
            return fail(ErrorKind::Truncated, cut_short);
        };
        match u16::from_le_bytes([a, b]) {
            0 => return Err(damaged("its format is 0")),
            1..=FORMAT => {}
            format => {
                let message =
                    format!("the save has format {format}, and this program reads up to {FORMAT}");
                return fail(ErrorKind::Newer, message);
            }
        }
        let length = u64::from_le_bytes([l0, l1, l2, l3, l4, l5, l6, l7]);
        let whole = length.saturating_add((HEADER + CHECKSUM) as u64);
        if (bytes.len() as u64) < whole {
            return fail(ErrorKind::Truncated, format!("{cut_short} of {whole}"));
        }
        if bytes.len() as u64 > whole {
            return Err(damaged("it goes on after its end"));
        }
        let (sealed, checksum) = bytes.split_at(whole as usize - CHECKSUM);
        if *checksum != crc32fast::hash(sealed).to_le_bytes() {
            return Err(damaged("its checksum does not match"));
        }
        Ok(Self { bytes })
    }

    /// What to write to a file.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The game's own data, as given to [`save_with`](crate::Scheduler::save_with).
    ///
    /// # Errors
    /// If that was not a `T`, as far as can be told.
    pub fn game<T: DeserializeOwned>(&self) -> Result<T, Error> {
        Reader(self.body().sized()?).only_value().ok_or_else(|| {
            let kind = std::any::type_name::<T>();
            Error::new(
                ErrorKind::Foreign,
                format!("the game's data in this save is not a `{kind}`"),
            )
        })
    }

    fn body(&self) -> Reader<'_> {
        Reader(&self.bytes[HEADER..self.bytes.len() - CHECKSUM])
    }

    /// The game's part and the scheduler's, of a save that has just been made.
    pub(crate) fn parts(&self) -> [&[u8]; 2] {
        let mut body = self.body();
        [body.sized().unwrap_or_default(), body.0]
    }

    /// The scheduler's part.
    pub(crate) fn scheduler(&self) -> Result<Reader<'_>, Error> {
        let mut body = self.body();
        body.sized().map(|_| body)
    }
}

impl fmt::Debug for Save {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Save({} bytes)", self.bytes.len())
    }
}

impl Serialize for Save {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.bytes)
    }
}

impl<'de> Deserialize<'de> for Save {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = serde_bytes::ByteBuf::deserialize(deserializer)?;
        Self::from_bytes(bytes.into_vec()).map_err(serde::de::Error::custom)
    }
}
