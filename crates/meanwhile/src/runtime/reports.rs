//! Failures, until the host takes them, and warnings that would otherwise come every frame.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::fmt;

use super::RUNAWAY_LIMIT;
use crate::ids::Site;
use crate::{Panic, log};

/// How many failures are kept until someone takes them.
const PANIC_LIMIT: usize = 256;

#[derive(Default)]
pub(crate) struct Reports {
    panics: RefCell<Vec<Panic>>,
    /// The host shows what it takes.
    pub(crate) is_quiet: Cell<bool>,
    warned: RefCell<HashSet<Site>>,
}

impl Reports {
    #[cold]
    pub(crate) fn keep(&self, panic: Panic) {
        let has_room = self.panics.borrow().len() < PANIC_LIMIT;
        if !has_room || !self.is_quiet.get() {
            log::warn(format_args!("{panic}"));
        }
        if has_room {
            self.panics.borrow_mut().push(panic);
        }
    }

    #[inline]
    pub(crate) fn take(&self) -> Vec<Panic> {
        self.panics.take()
    }

    /// Logs the first warning against each line.
    #[cold]
    pub(crate) fn warn_once(&self, at: Site, message: fmt::Arguments<'_>) {
        if self.warned.borrow_mut().insert(at) {
            log::warn(format_args!("{at}: {message}"));
        }
    }

    #[cold]
    pub(super) fn warn_of_runaway(&self, at: Site, what: &str) {
        self.warn_once(
            at,
            format_args!(
                "{RUNAWAY_LIMIT} {what} in one pass; the rest is moved to the next frame. \
                 If this is meant to go on for ever, await `next_frame` in it"
            ),
        );
    }
}
