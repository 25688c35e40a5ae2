use std::fmt;

use crate::Handle;

/// Why saving or loading failed. The running game is as it was.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<(ErrorKind, String, Option<Handle>)>);

/// The kinds of [`Error`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Something is running that a save would lose.
    Unsavable,
    /// The bytes are not a save, or not this game's.
    Foreign,
    /// The save ends early.
    Truncated,
    /// Its checksum or its contents are wrong.
    Damaged,
    /// A later version of this crate wrote it.
    Newer,
    /// It has a routine or a machine that is not registered.
    Unregistered,
    /// A routine has another version now, or no longer does what its journal says, or a machine has
    /// lost a state.
    Changed,
    /// It is of format 1, and fits more than one course that a routine could have taken.
    Ambiguous,
}

impl Error {
    /// For an engine that keeps more in a save, and finds fault with its own part.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new((kind, message.into(), None)))
    }

    pub(crate) fn blaming(mut self, coroutine: Handle) -> Self {
        self.0.2 = Some(coroutine);
        self
    }

    /// The coroutine that could not be saved, if that is what went wrong.
    pub fn coroutine(&self) -> Option<Handle> {
        self.0.2
    }

    /// Which kind it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }
}

#[cold]
pub(crate) fn damaged(why: &str) -> Error {
    Error::new(ErrorKind::Damaged, format!("the save is damaged: {why}"))
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.1)
    }
}

/// The same as `Display`, since `unwrap` and `main` show this one.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
