//! Everything a coroutine can await. Each file adds its methods to [`Co`](crate::Co), and all are
//! built from the futures in [`primitives`].

pub(crate) mod animation;
#[cfg(feature = "threads")]
pub(crate) mod background;
pub(crate) mod combinators;
mod conditions;
pub(crate) mod detector;
mod frames;
pub(crate) mod interval;
pub(crate) mod join;
pub(crate) mod primitives;
pub(crate) mod signal;
pub(crate) mod slice;
