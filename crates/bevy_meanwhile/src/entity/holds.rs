//! Pauses and scales of an entity that stack, as each lasts only while its guard does.
//!
//! A guard needs no world, and is in no save. The replay of a durable body makes it again.

use std::cell::RefCell;
use std::fmt;
use std::rc::{Rc, Weak};

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;

use super::{Setting, TimeScale};
use crate::host::Host;

/// Pauses or scales an entity while it lives, beside whatever else does. It reaches plain and durable work, and those
/// that [share the entity's clock](crate::SharedClock).
#[must_use = "it is released as soon as this is dropped; bind it with `let _guard = ..`"]
pub struct EntityGuard {
    holds: Weak<Holds>,
    entity: Entity,
    hold: Hold,
}

#[derive(Clone, Copy)]
pub(crate) enum Hold {
    Pause,
    Scale(TimeScale),
}

#[derive(Default)]
struct Stack {
    pauses: usize,
    /// Smallest first, so that their product does not depend on who came first.
    scales: Vec<f64>,
}

/// Those of one world.
pub(crate) struct Holds {
    plain: Weak<Host>,
    stacks: RefCell<EntityHashMap<Stack>>,
    /// During a load, the entities that have yet to hear of a change.
    put_off: RefCell<Option<Vec<Entity>>>,
}

impl Holds {
    pub(crate) fn new(plain: Weak<Host>) -> Self {
        Self { plain, stacks: RefCell::default(), put_off: RefCell::default() }
    }

    pub(super) fn applied_to(&self, entity: Entity, setting: Setting) -> Setting {
        self.stacks.borrow().get(&entity).map_or(setting, |stack| Setting {
            is_paused: setting.is_paused || stack.pauses > 0,
            scale: stack.scales.iter().fold(setting.scale, |all, it| (all * it).min(f64::MAX)),
            ..setting
        })
    }

    pub(crate) fn add(self: &Rc<Self>, entity: Entity, hold: Hold) -> EntityGuard {
        self.change(entity, |stack| match hold {
            Hold::Pause => stack.pauses += 1,
            Hold::Scale(scale) => stack.scales.insert(stack.place_of(scale), scale.get()),
        });
        EntityGuard { holds: Rc::downgrade(self), entity, hold }
    }

    fn change(&self, entity: Entity, change: impl FnOnce(&mut Stack)) {
        let mut stacks = self.stacks.borrow_mut();
        let stack = stacks.entry(entity).or_default();
        change(stack);
        if stack.pauses == 0 && stack.scales.is_empty() {
            stacks.remove(&entity);
        }
        drop(stacks);
        let is_put_off = self.put_off.borrow_mut().as_mut().map(|it| it.push(entity)).is_some();
        if !is_put_off {
            self.announce(entity);
        }
    }

    fn announce(&self, entity: Entity) {
        self.plain.upgrade().inspect(|host| host.both().for_each(|it| it.set_pace(entity, |_| ())));
    }

    /// Tells no scope of what happens during `f` until that is over.
    #[cfg(feature = "serde")]
    pub(crate) fn quietly<R>(&self, f: impl FnOnce() -> R) -> R {
        self.put_off.replace(Some(Vec::new()));
        let result = f();
        self.put_off.take().into_iter().flatten().for_each(|it| self.announce(it));
        result
    }
}

impl Stack {
    fn place_of(&self, scale: TimeScale) -> usize {
        self.scales.partition_point(|&it| it < scale.get())
    }
}

impl Drop for EntityGuard {
    fn drop(&mut self) {
        let Some(holds) = self.holds.upgrade() else { return };
        holds.change(self.entity, |stack| match self.hold {
            Hold::Pause => stack.pauses -= 1,
            Hold::Scale(scale) => _ = stack.scales.remove(stack.place_of(scale)),
        });
    }
}

impl fmt::Debug for EntityGuard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("EntityGuard").field(&self.entity).finish()
    }
}
