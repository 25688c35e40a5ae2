//! Reports of coroutines that failed.

use std::any::Any;
use std::borrow::Cow;
use std::fmt;
use std::panic::{AssertUnwindSafe, Location, catch_unwind};

use crate::ids::Site;
use crate::{Handle, Scope};

/// What a body given to `try_start` returns. `?` accepts any error type, and strings.
pub type Fallible = Result<(), Box<dyn std::error::Error>>;

/// A panic in a coroutine or its cleanup, an error returned by a fallible body, or a failure that was
/// [reported](crate::Remote::report_error) from outside.
///
/// ```
/// # use meanwhile::Scheduler;
/// let mut scheduler = Scheduler::<()>::new();
/// scheduler.start(&mut (), async |co| {
///     co.set_name("turret");
///     panic!("no ammunition");
/// });
/// let panics = scheduler.take_panics();
/// assert_eq!((panics[0].name(), panics[0].message()), (Some("turret"), "no ammunition"));
/// ```
#[derive(Clone, Debug)]
pub struct Panic {
    pub(crate) cause: Cause,
    pub(crate) message: String,
    pub(crate) name: Option<Cow<'static, str>>,
    pub(crate) started_at: Site,
    pub(crate) handle: Handle,
    pub(crate) scope: Scope,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Cause {
    Body,
    Cleanup,
    Error,
    /// Reported by the host, and not a coroutine's.
    HostPanic,
    HostError,
}

impl Panic {
    /// The panic's message, or the error followed by its sources.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Was it an error, rather than a panic?
    pub fn is_error(&self) -> bool {
        matches!(self.cause, Cause::Error | Cause::HostError)
    }

    /// The coroutine's name, if it had one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The line that started the coroutine, or that reported the failure.
    pub fn started_at(&self) -> &'static Location<'static> {
        self.started_at
    }

    /// The coroutine. For a failure outside any, the default handle.
    pub fn handle(&self) -> Handle {
        self.handle
    }

    /// The scope that it ran in.
    pub fn scope(&self) -> Scope {
        self.scope
    }
}

impl fmt::Display for Panic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.cause {
            Cause::Body => "panicked",
            Cause::Cleanup => "panicked in its cleanup",
            Cause::Error => "failed",
            Cause::HostError => return write!(f, "{}: {}", self.started_at, self.message),
            Cause::HostPanic => {
                return write!(
                    f,
                    "a panic in {}: {}",
                    self.name().unwrap_or_default(),
                    self.message
                );
            }
        };
        f.write_str("coroutine ")?;
        if let Some(name) = &self.name {
            write!(f, "`{name}` ")?;
        }
        write!(f, "started at {} {what}: {}", self.started_at, self.message)
    }
}

impl std::error::Error for Panic {}

/// The payload of an unwinding that is no failure.
pub(crate) struct ScopeClosed;

/// Runs user code, and turns its panic into the message.
#[inline(always)]
pub(crate) fn catch<R>(f: impl FnOnce() -> R) -> Result<R, String> {
    catch_unwind(AssertUnwindSafe(f)).map_err(message_of)
}

#[cold]
pub(crate) fn message_of(payload: Box<dyn Any + Send>) -> String {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let text = text.or_else(|| payload.downcast_ref::<&str>().copied());
    let message = text.unwrap_or("(a value that is not text)").to_owned();
    // The payload's own `Drop` may panic too.
    if let Err(second) = catch_unwind(AssertUnwindSafe(|| drop(payload))) {
        std::mem::forget(second);
    }
    message
}

/// An error and its sources, on one line.
pub(crate) fn error_chain(error: &dyn std::error::Error) -> String {
    let chain = std::iter::successors(Some(error), |error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
