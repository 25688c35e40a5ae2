//! Warnings go to `tracing` if a subscriber listens, and otherwise to standard error.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[cold]
pub(crate) fn warn(message: fmt::Arguments<'_>) {
    #[cfg(feature = "tracing")]
    if tracing::dispatcher::get_default(|to| !to.is::<tracing::subscriber::NoSubscriber>()) {
        tracing::warn!(target: "meanwhile", "{message}");
        return;
    }
    // `eprintln!` panics on a closed pipe, which must not take the frame down.
    let _ = catch_unwind(AssertUnwindSafe(|| eprintln!("meanwhile: {message}")));
}
