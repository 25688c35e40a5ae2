//! Systems that a coroutine runs by hand.

use std::fmt;

use bevy_ecs::prelude::*;
use bevy_ecs::system::{BoxedSystem, RunSystemError, SystemInput};

use crate::Co;

/// A system with state of its own, made by [`system`](crate::WorldAccess::system).
///
/// `Local`, `Changed` and `MessageReader` carry over from one run of this value to the next.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_meanwhile::prelude::*};
/// #[derive(Resource)]
/// struct Wave(u32);
///
/// # let mut app = App::new();
/// # app.add_plugins((bevy_time::TimePlugin, MeanwhilePlugin));
/// app.try_start_coroutine(async |co| {
///     let mut next_wave = co.system(|mut count: Local<u32>, mut commands: Commands| {
///         *count += 1;
///         commands.insert_resource(Wave(*count));
///     });
///     loop {
///         next_wave.run()?;
///         co.next_frame().await;
///     }
/// });
/// app.update();
/// assert_eq!(app.world().resource::<Wave>().0, 2);
/// ```
#[must_use = "a system does nothing until it is run"]
pub struct CoSystem<I: SystemInput = (), O = ()> {
    pub(super) co: Co,
    pub(super) system: BoxedSystem<I, O>,
}

impl<I: SystemInput + 'static, O: 'static> CoSystem<I, O> {
    /// Runs the system with an input, and then applies its commands.
    ///
    /// # Errors
    /// If the system returns one, or if a parameter is not available, such as a `Single` with no
    /// match. That error is a `SystemParamValidationError`.
    #[track_caller]
    pub fn run_with(&mut self, input: I::Inner<'_>) -> Result<O> {
        self.co.with(|world| {
            let output = self.system.run_without_applying_deferred(input, world);
            // As in a schedule, a system that fails still has its commands applied.
            self.system.apply_deferred(world);
            world.flush();
            output.map_err(|error| match error {
                RunSystemError::Skipped(reason) => reason.into(),
                RunSystemError::Failed(error) => error,
            })
        })
    }
}

impl<O: 'static> CoSystem<(), O> {
    /// Runs the system, and then applies its commands.
    ///
    /// # Errors
    /// As for [`run_with`](Self::run_with).
    #[track_caller]
    pub fn run(&mut self) -> Result<O> {
        self.run_with(())
    }
}

impl<I: SystemInput + 'static, O: 'static> fmt::Debug for CoSystem<I, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CoSystem").field(&self.system.name()).finish()
    }
}
