//! Coroutines that can be saved, loaded and rolled back in the middle of a wait.
//!
//! A durable routine keeps a *journal* of all that it has observed. Loading runs its body again from
//! the start against that journal, without touching the world, until it reaches the same `await`.
//!
//! ```
//! use meanwhile::Scheduler;
//! use meanwhile::durable::{DurableCo, Routine, Turn};
//!
//! const VOLLEYS: Routine<f32> = Routine::new("volleys", 1);
//!
//! async fn volleys(co: DurableCo<Vec<u32>>, pause: f32) {
//!     co.checkpoint(1, async |size| {
//!         co.sleep(pause).await;
//!         co.with(|fired| fired.push(size));
//!         Turn::Again(size * 2)
//!     })
//!     .await
//! }
//!
//! let (mut scheduler, mut fired) = (Scheduler::new(), vec![]);
//! scheduler.register_routine(VOLLEYS, volleys);
//! scheduler.start_routine(&mut fired, VOLLEYS, 1.0);
//! (0..10).for_each(|_| scheduler.frame(&mut fired, 0.25));
//! let save = scheduler.save_with(&fired)?;
//!
//! let mut later = Scheduler::new();
//! later.register_routine(VOLLEYS, volleys);
//! later.load(&save)?;
//! let mut fired: Vec<u32> = save.game()?;
//! (0..2).for_each(|_| later.frame(&mut fired, 0.25));
//! assert_eq!(fired, [1, 2, 4]);
//! # Ok::<(), meanwhile::durable::Error>(())
//! ```

mod check;
mod checkpoint;
mod co;
pub(crate) mod codes;
mod format_1;
mod journal;
mod loading;
mod op;
mod recorded;
mod routine;
mod save;
mod saving;
mod waits;

pub use check::SaveCheck;
pub use checkpoint::Turn;
pub use co::DurableCo;
pub(crate) use journal::{Journal, note_plain_wait, stray};
pub use loading::Restarted;
pub(crate) use loading::{Loader, Revival};
pub use routine::Routine;
pub(crate) use routine::{Registry, journaled};
pub(crate) use saving::{Persistent, Saved, Saver};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub(crate) use waits::join;
pub use waits::{DurableInterval, DurableSubscription};

pub use save::Save;

/// For this project's other crates, whose saves are wrapped alike. It may change in any version.
#[doc(hidden)]
pub use crate::save::{Envelope, Sealed};
pub use crate::save::{Error, ErrorKind};

/// What a journal can hold: any owned serde value that postcard can encode. That rules out serde's
/// `untagged`, `tag`, `flatten` and `skip_serializing_if`.
pub trait Data: Serialize + DeserializeOwned {}

impl<T: Serialize + DeserializeOwned> Data for T {}
