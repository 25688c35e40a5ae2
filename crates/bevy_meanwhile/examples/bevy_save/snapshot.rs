//! The game's own data, with the plugin's beside it.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_meanwhile::durable::Error;
use bevy_meanwhile::durable::prelude::*;
use serde::{Deserialize, Serialize};

use crate::game::{Arena, Fighter};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub(crate) arena: Arena,
    /// By name.
    pub(crate) fighters: Vec<(Entity, Fighter)>,
    pub(crate) durable: DurableSave,
}

impl Snapshot {
    pub(crate) fn take(world: &mut World) -> Result<Self, Error> {
        let mut all = world.query::<(Entity, &Fighter)>();
        let mut fighters: Vec<_> = all.iter(world).map(|(id, it)| (id, it.clone())).collect();
        fighters.sort_by(|a, b| a.1.name.cmp(&b.1.name));
        Ok(Self {
            arena: world.resource::<Arena>().clone(),
            fighters,
            durable: world.save_durable()?,
        })
    }

    /// Respawns everything, backwards, so that the ids are not those that were saved.
    pub(crate) fn restore(&self, world: &mut World) -> Result<(), Error> {
        let present: Vec<_> = world.query_filtered::<Entity, With<Fighter>>().iter(world).collect();
        present.into_iter().for_each(|it| _ = world.despawn(it));
        let respawn =
            |(old, fighter): &(Entity, Fighter)| (*old, world.spawn(fighter.clone()).id());
        let map: EntityHashMap<Entity> = self.fighters.iter().rev().map(respawn).collect();
        world.insert_resource(self.arena.clone());
        world.load_durable(&self.durable, &map).map(drop)
    }
}
