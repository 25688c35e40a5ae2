//! Routines and machines that can be saved, loaded and rolled back in the middle of a wait.
//!
//! They run on a scheduler of their own, so plain coroutines go on through a load. The rules for their bodies are those
//! of [`meanwhile::durable`].
//!
//! ```
//! use bevy_meanwhile::{durable::prelude::*, prelude::*};
//! # use {bevy_app::prelude::*, bevy_ecs::{entity::EntityHashMap, prelude::*}};
//!
//! #[derive(Component)]
//! struct Health(i32);
//!
//! const POISON: Routine<i32> = Routine::new("poison", 1);
//!
//! async fn poison(co: DurableCo, damage: i32) {
//!     co.next_frames(3).await;
//!     co.component_mut(|health: &mut Health| health.0 -= damage);
//! }
//!
//! let mut app = App::new();
//! app.add_plugins((bevy_time::TimePlugin, MeanwhilePlugin)).register_routine(POISON, poison);
//! let old = app.world_mut().spawn(Health(10)).start_routine(POISON, 4).id();
//! app.update();
//! let save = app.world_mut().save_durable()?;
//!
//! app.world_mut().despawn(old);
//! let new = app.world_mut().spawn(Health(10)).id();
//! app.world_mut().load_durable(&save, &EntityHashMap::from_iter([(old, new)]))?;
//! (0..2).for_each(|_| app.update());
//! assert_eq!(app.world().get::<Health>(new).unwrap().0, 6);
//! # Ok::<(), bevy_meanwhile::durable::Error>(())
//! ```

mod access;
mod app;
mod books;
mod entities;

mod listeners;
mod save;
mod start;
#[cfg(feature = "state")]
mod ties;
mod waits;

use std::ops::Deref;

use bevy_ecs::world::World;

pub use access::{DurableAccess, DurableSystem};
pub use app::DurableApp;
pub(crate) use books::Books;
pub use entities::{DurableEntities, DurableEntity};
pub use meanwhile::durable::Error;
pub use save::{DurableSave, DurableWorld, Loaded};
pub use start::{StartDurableMachine, StartRoutine};
pub use waits::{DurableWaits, Inbox};

/// A durable body's way to Bevy's world, to time, and to other routines.
pub type DurableCo = meanwhile::durable::DurableCo<World>;

/// The [`Remote`](meanwhile::Remote) of the durable scheduler, for its signals and its dump. It is non-send data, from
/// when the first routine or machine is registered.
#[derive(Clone, Debug)]
pub struct DurableRemote(pub(crate) meanwhile::Remote<World>);

impl Deref for DurableRemote {
    type Target = meanwhile::Remote<World>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// The extension traits, and the types that most games name. Import it beside the [crate's own](crate::prelude).
pub mod prelude {
    pub use meanwhile::durable::{Routine, Turn};

    pub use super::{
        DurableAccess, DurableApp, DurableCo, DurableEntities, DurableEntity, DurableRemote,
        DurableSave, DurableWaits, DurableWorld, StartDurableMachine, StartRoutine,
    };
}
