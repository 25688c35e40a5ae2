//! Why a command stops early, and its exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

pub(crate) type ExitStatus = u8;

pub(crate) const SUCCESS: ExitStatus = 0;
pub(crate) const SCRIPT_ERROR: ExitStatus = 1;
const WRONG_USAGE: ExitStatus = 2;
/// What a shell reports for any program that Ctrl-C ends.
const INTERRUPTED: ExitStatus = 130;

pub(crate) enum Failure {
    Script(String),
    Usage(String),
    Console(io::Error),
    Interrupted,
}

impl Failure {
    pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Self {
        Self::Usage(format!("cannot read {}: {error}", path.display()))
    }

    /// A folder that cannot be volume 0. The error has its path.
    pub(crate) fn bad_archive(error: io::Error) -> Self {
        Self::Usage(format!("cannot read {error}"))
    }

    pub(crate) fn with_help(mut self, help: &str) -> Self {
        if let Self::Script(message) | Self::Usage(message) = &mut self {
            message.extend(["\n  help: ", help]);
        }
        self
    }

    /// What to tell the user, if anything.
    pub(crate) fn message(&self) -> Option<String> {
        match self {
            Self::Script(message) | Self::Usage(message) => Some(format!("error: {message}")),
            Self::Console(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Some(format!("error: the terminal failed: {error}"))
            }
            _ => None,
        }
    }

    pub(crate) fn report(&self) -> ExitStatus {
        let message = self.message().inspect(|message| complain(message));
        match self {
            Self::Usage(_) => WRONG_USAGE,
            Self::Interrupted => INTERRUPTED,
            _ if message.is_some() => SCRIPT_ERROR,
            _ => SUCCESS,
        }
    }
}

impl From<meanwhile_script::Error> for Failure {
    fn from(error: meanwhile_script::Error) -> Self {
        let failure = Self::Script(error.to_string());
        match error.message().contains("` needs a spacecraft") {
            true => failure.with_help(
                "`--prelude FILE` can stand in for it, and `--prelude rocket` has the commonest names",
            ),
            false => failure,
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Console(error)
    }
}

/// Unlike `eprintln`, this does not panic when nobody is listening.
pub(crate) fn complain(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
