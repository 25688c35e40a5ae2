//! While resumes are traced, no coroutine takes a shortcut. This turns that on for one thread.

use std::cell::Cell;
use std::sync::Once;

use tracing::span::{Attributes, Id, Record};
use tracing::subscriber::{Interest, set_global_default};
use tracing::{Event, Metadata, Subscriber};

thread_local! {
    static IS_ON: Cell<bool> = const { Cell::new(false) };
    pub(crate) static RESUMES: Cell<u32> = const { Cell::new(0) };
}

pub(crate) fn set_tracing(is_on: bool) {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| set_global_default(Switch).unwrap());
    IS_ON.set(is_on);
}

struct Switch;

impl Subscriber for Switch {
    fn register_callsite(&self, _: &'static Metadata<'static>) -> Interest {
        Interest::sometimes()
    }

    fn enabled(&self, _: &Metadata<'_>) -> bool {
        IS_ON.get()
    }

    fn new_span(&self, span: &Attributes<'_>) -> Id {
        RESUMES.set(RESUMES.get() + u32::from(span.metadata().name() == "resume"));
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &Event<'_>) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}
