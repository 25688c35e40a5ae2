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
mod encoding;
mod format_1;
mod journal;
mod loading;
pub(crate) mod machines;
mod op;
mod recorded;
mod routine;
mod save;
mod saving;
mod snapshot;
mod steps;
mod store;
mod updates;
mod waits;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use check::{SaveCheck, UpdateCheck};
pub use checkpoint::Turn;
pub use co::DurableCo;
/// For this project's other crates, whose saves are wrapped alike. It may change in any version.
#[doc(hidden)]
pub use encoding::{Envelope, Sealed};
pub use encoding::{Error, ErrorKind};
pub use loading::Restarted;
pub use routine::Routine;
pub use save::Save;
pub use updates::{Migration, Outdated};
pub use waits::{DurableInterval, DurableSubscription};

/// What a journal can hold: any owned serde value that postcard can encode. That rules out serde's
/// `untagged`, `tag`, `flatten` and `skip_serializing_if`.
pub trait Data: Serialize + DeserializeOwned {}

impl<T: Serialize + DeserializeOwned> Data for T {}
