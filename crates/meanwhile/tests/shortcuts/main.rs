//! Coroutines that await the same pass again and again are served by shortcuts, which must not show.

mod cases;
mod crowds;
mod tracing_switch;
