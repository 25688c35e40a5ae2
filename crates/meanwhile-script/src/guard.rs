use std::panic::{AssertUnwindSafe, catch_unwind};

/// Runs the host's own code, and turns its panic into a message.
pub(crate) fn guarded<T>(code: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(code)).map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| payload.downcast_ref::<&str>().copied());
        let message =
            format!("the host panicked: {}", text.unwrap_or("(a value that is not text)"));
        // What it panicked with has a destructor of the host's too.
        if let Err(second) = catch_unwind(AssertUnwindSafe(|| drop(payload))) {
            std::mem::forget(second);
        }
        message
    })
}
