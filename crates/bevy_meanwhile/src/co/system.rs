//! Systems that a coroutine runs by hand.

use std::cell::{Cell, RefCell};
use std::fmt;

use bevy_ecs::prelude::*;
use bevy_ecs::system::{Adapt, AdapterSystem, BoxedSystem, RunSystemError, SystemInput};

use crate::{Co, Machine};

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
        self.co.with(|world| run(&mut self.system, input, world).map_err(as_error))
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

fn run<I: SystemInput + 'static, O: 'static>(
    system: &mut BoxedSystem<I, O>,
    input: I::Inner<'_>,
    world: &mut World,
) -> Result<O, RunSystemError> {
    let output = system.run_without_applying_deferred(input, world);
    // As in a schedule, a system that fails still has its commands applied.
    system.apply_deferred(world);
    world.flush();
    output
}

/// Makes a system's `Err` its failure.
pub(crate) fn flattened<I: SystemInput + 'static, O: 'static, M>(
    system: impl IntoSystem<I, Result<O>, M>,
) -> impl System<In = I, Out = O> {
    let system = IntoSystem::into_system(system);
    let name = system.name();
    AdapterSystem::new(Flatten, system, name)
}

struct Flatten;

impl<O, S: System<Out = Result<O>>> Adapt<S> for Flatten {
    type In = S::In;
    type Out = O;

    fn adapt(
        &mut self,
        input: SystemIn<'_, S>,
        run: impl FnOnce(SystemIn<'_, S>) -> Result<S::Out, RunSystemError>,
    ) -> Result<O, RunSystemError> {
        run(input)?.map_err(RunSystemError::Failed)
    }
}

pub(crate) fn as_error(error: RunSystemError) -> BevyError {
    match error {
        RunSystemError::Skipped(reason) => reason.into(),
        RunSystemError::Failed(error) => error,
    }
}

/// A system that is initialised by its first run, for code that has no world until then.
pub(crate) struct LazySystem<I: SystemInput, O> {
    system: RefCell<BoxedSystem<I, O>>,
    is_ready: Cell<bool>,
}

impl<I: SystemInput + 'static, O: 'static> LazySystem<I, O> {
    pub(crate) fn new<M>(system: impl IntoSystem<I, O, M>) -> Self {
        Self {
            system: RefCell::new(Box::new(IntoSystem::into_system(system))),
            is_ready: Cell::new(false),
        }
    }

    pub(crate) fn run(&self, input: I::Inner<'_>, world: &mut World) -> Result<O, RunSystemError> {
        let system = &mut *self.system.borrow_mut();
        if !self.is_ready.replace(true) {
            system.initialize(world);
        }
        run(system, input, world)
    }
}

impl<I: ConditionInput> LazySystem<I, bool> {
    /// As with a run condition, one that lacks a parameter does not hold.
    pub(crate) fn holds(&self, world: &mut World, entity: impl FnOnce() -> Entity) -> bool {
        match self.run(I::of(entity), world) {
            Ok(holds) => holds,
            Err(RunSystemError::Skipped(_)) => false,
            Err(RunSystemError::Failed(error)) => {
                panic!("a condition failed: {}", error.to_string().trim_end())
            }
        }
    }
}

/// What a system that is a condition can take: nothing, or its entity as `In<Entity>`.
#[expect(private_bounds, reason = "it seals the trait")]
pub trait ConditionInput: FromEntity {}

pub(crate) trait FromEntity: SystemInput + 'static {
    fn of(entity: impl FnOnce() -> Entity) -> Self::Inner<'static>;
}

impl ConditionInput for () {}
impl FromEntity for () {
    fn of(_: impl FnOnce() -> Entity) {}
}

impl ConditionInput for In<Entity> {}
impl FromEntity for In<Entity> {
    fn of(entity: impl FnOnce() -> Entity) -> Entity {
        entity()
    }
}

/// Makes a system a condition for a machine's `when`. It is given the machine's entity, if it takes `In<Entity>`.
///
/// All the machines of a blueprint share the system, with its `Local`s and what it has seen as `Changed`.
///
/// ```
/// # use {bevy_ecs::prelude::*, bevy_meanwhile::prelude::*};
/// #[derive(Component)]
/// struct Health(i32);
///
/// fn is_dead(In(me): In<Entity>, all: Query<&Health>) -> bool {
///     all.get(me).is_ok_and(|health| health.0 <= 0)
/// }
///
/// Blueprint::build("orc", |b| {
///     b.state("alive", ());
///     b.state("dead", ());
///     b.default("alive");
///     b.any().to("dead").when(system_holds(is_dead));
/// })?;
/// # Ok::<(), bevy_meanwhile::meanwhile::machine::Error>(())
/// ```
pub fn system_holds<K, I: ConditionInput, M>(
    system: impl IntoSystem<I, bool, M>,
) -> impl Fn(&mut World, &Machine<K>) -> bool + 'static {
    let system = LazySystem::new(system);
    move |world, machine| system.holds(world, || *machine.subject())
}
