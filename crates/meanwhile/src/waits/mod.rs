//! Everything a coroutine can await. Each file adds its methods to [`Co`](crate::Co), and all are
//! built from the parts in [`layer`].

pub(crate) mod animation;
#[cfg(feature = "threads")]
pub(crate) mod background;
pub(crate) mod combinators;
pub(crate) mod conditions;
pub(crate) mod detector;
pub(crate) mod frames;
pub(crate) mod gate;
pub(crate) mod interval;
pub(crate) mod join;
pub(crate) mod layer;
pub(crate) mod motion;
pub(crate) mod signal;
pub(crate) mod slice;
pub(crate) mod stopping;
pub(crate) mod ticket;
