//! A scheduler's save, as the game holds it.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::durable::encoding::codes::SCHEDULER;
use crate::durable::encoding::{Error, ErrorKind, Reader, Sealed, Writer};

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
pub struct Save(pub(crate) Sealed);

impl Save {
    /// `write` gives the scheduler's part, which comes after the game's.
    pub(crate) fn seal(
        game: &impl Serialize,
        capacity: usize,
        write: impl FnOnce(Writer) -> Result<Writer, Error>,
    ) -> Result<Self, Error> {
        let mut out = Writer(SCHEDULER.begin(capacity));
        out.sized(|out| out.value(game))
            .map_err(|why| Error::new(ErrorKind::Unsavable, format!("the game's data {why}")))?;
        Ok(Self(SCHEDULER.seal(write(out)?.0)))
    }

    /// Checks the magic number, the format, the length and the checksum.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self, Error> {
        SCHEDULER.open(bytes.into(), "this is not a Meanwhile save").map(Self)
    }

    /// What to write to a file.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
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
        Reader(self.0.contents())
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
        write!(f, "Save({} bytes)", self.as_bytes().len())
    }
}

impl Serialize for Save {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.as_bytes())
    }
}

impl<'de> Deserialize<'de> for Save {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = serde_bytes::ByteBuf::deserialize(deserializer)?;
        Self::from_bytes(bytes.into_vec()).map_err(serde::de::Error::custom)
    }
}
