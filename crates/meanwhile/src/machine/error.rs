use std::fmt;

use crate::ids::Site;

/// What is wrong with a blueprint, or went wrong in a machine. It names the machine and the state.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    at: Site,
    message: String,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Two states have the same key.
    DuplicateState,
    /// A machine has no default state.
    NoDefault,
    /// No state has this key.
    UnknownState,
    /// A state exists, but cannot be used in this way. Or a transition of one makes no sense.
    WrongState,
    /// A machine with a coroutine state was started by hand.
    NeedsScheduler,
    /// Transitions followed each other without end. The machine stays where it had got to.
    Cycle,
    /// A hook, condition or observer panicked. The machine has exited its states and ended.
    Panicked,
    /// The machine has ended.
    Ended,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, at: Site, machine: &str, what: impl fmt::Display) -> Self {
        Self(Box::new(Details { kind, at, message: format!("machine `{machine}`: {what}") }))
    }

    /// Which kind it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// All but the line.
    pub(crate) fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.0.at, self.0.message)
    }
}

/// The same as `Display`, since `unwrap` and `main` show this one.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Says that there is no state called `name`, and suggests one of `known`.
pub(crate) fn no_such_state<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let wanted = name.to_lowercase();
    let nearest = known
        .map(|known| (strsim::damerau_levenshtein(&wanted, &known.to_lowercase()), known))
        .min_by_key(|&(distance, _)| distance)
        .filter(|&(distance, _)| distance <= wanted.chars().count() / 3);
    match nearest {
        Some((_, near)) => format!("there is no state `{name}`. Did you mean `{near}`?"),
        None => format!("there is no state `{name}`"),
    }
}
