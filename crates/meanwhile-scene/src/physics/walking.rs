//! Moving characters, and carrying them with what they stand on.

use std::collections::BTreeMap;

use glam::Vec3;
use rapier3d::prelude::{ColliderHandle, Pose};

use super::limits::{self, ANY};
use super::nearby::pose_of;
use super::stride::Stride;
use super::table::object_in;
use super::{Body, BodyKind, Character, Movement, Physics};
use crate::{Object, ObjectId, ObjectRef, Scene};

/// What each character that is on the ground stands on.
pub(super) type Footings = BTreeMap<ObjectId, Footing>;

#[derive(Clone, Copy)]
pub(super) struct Footing {
    pub(super) ground: ColliderHandle,
    /// Of the ground and of the character, when it last moved.
    pub(super) pose: Pose,
    pub(super) position: Vec3,
    /// How often the ground had been teleported by then.
    pub(super) teleports: u32,
}

macro_rules! reads {
    () => {
        /// Its character's settings, if it has one.
        pub fn character(&self) -> Option<Character> {
            self.scene.physics.table.get(self.id)?.character
        }

        /// Is it a character whose last move ended on ground that it can stand on?
        pub fn is_grounded(&self) -> bool {
            self.scene.physics.footings.contains_key(&self.id)
        }
    };
}

impl<G: 'static> ObjectRef<'_, G> {
    reads!();
}

impl<G: 'static> Object<'_, G> {
    reads!();

    /// Makes it a [`Character`], or changes its settings.
    #[track_caller]
    pub fn set_character(&mut self, character: Character) {
        self.scene.attach_character(self.id, character);
    }

    /// Moves a [`Character`] at once by as much of `offset` as it can: along walls, up slopes and steps,
    /// and with what it stands on. Gravity is for the caller to add.
    ///
    /// If it is inactive, or has no character, kinematic body or solid collider, or the offset makes no
    /// sense, that is reported, and it stays where it is.
    #[track_caller]
    pub fn move_character(&mut self, offset: Vec3) -> Movement {
        self.scene.ready_for_queries();
        let verdict = match self.is_active() {
            true => limits::vector("an offset", offset, ANY),
            false => Err("it is not active".to_owned()),
        };
        match verdict.and_then(|()| self.scene.physics.walk(self.id, Some(offset))) {
            Ok((position, movement)) => {
                self.scene.put_character(self.id, position);
                movement
            }
            Err(why) => {
                let error = format!("the character `{}` was not moved: {why}", self.name());
                self.scene.remote.report_error(error);
                Movement::default()
            }
        }
    }
}

impl<G: 'static> Scene<G> {
    #[track_caller]
    pub(super) fn attach_character(&mut self, id: ObjectId, character: Character) {
        if let Err(why) = character.check() {
            let name = &self.objects[id].name;
            return self.remote.report_error(format!("a character was left off `{name}`: {why}"));
        }
        self.physics.table.get_or_insert(id).character = Some(character);
        if self.physics.table.body(id).is_none() {
            self.attach_body(id, Body::kinematic());
        }
    }

    /// Keeps characters on platforms that have moved since they did.
    pub(super) fn carry_characters(&mut self) {
        if self.physics.footings.is_empty() {
            return;
        }
        self.sync_physics();
        for id in self.physics.footings.keys().copied().collect::<Vec<_>>() {
            let physics = &self.physics;
            if physics.carriage(id).is_some_and(|it| it.1 != Vec3::ZERO) {
                self.ready_for_queries();
                if let Ok((position, _)) = self.physics.walk(id, None) {
                    self.put_character(id, position);
                }
            }
        }
    }

    #[track_caller]
    fn put_character(&mut self, id: ObjectId, position: Vec3) {
        if self.physics.position_of(id) != Some(position) {
            Object { scene: self, id, behaviour: None }.set_position(position);
            self.sync_physics();
        }
        // A parent's space may have rounded it.
        let position = self.physics.position_of(id);
        if let Some((footing, position)) = self.physics.footings.get_mut(&id).zip(position) {
            footing.position = position;
        }
    }
}

impl Physics {
    fn position_of(&self, id: ObjectId) -> Option<Vec3> {
        Some(self.table.body(id)?.live.as_ref()?.current.translation)
    }

    fn teleports_of(&self, ground: ColliderHandle) -> Option<u32> {
        Some(self.table.get(object_in(self.world.colliders.get(ground)?.user_data))?.teleports)
    }

    /// A character's ground, and how far that takes it, unless either has been put somewhere else.
    fn carriage(&self, id: ObjectId) -> Option<(ColliderHandle, Vec3)> {
        let Footing { ground, pose, position, teleports } = *self.footings.get(&id)?;
        if (self.position_of(id)?, self.teleports_of(ground)?) != (position, teleports) {
            return None;
        }
        let now = pose_of(&self.world, &self.world.colliders[ground]);
        let arm = position - pose.translation;
        let swing = match now.rotation == pose.rotation {
            true => Vec3::ZERO,
            false => now.rotation * (pose.rotation.inverse() * arm) - arm,
        };
        Some((ground, now.translation - pose.translation + swing))
    }

    /// Works out where a character ends up, and notes its footing. With no offset, it is only carried.
    fn walk(&mut self, id: ObjectId, offset: Option<Vec3>) -> Result<(Vec3, Movement), String> {
        let entry = self.table.get(id);
        let (entry, character) =
            entry.and_then(|it| Some((it, it.character?))).ok_or("it has no `Character`")?;
        let is_kinematic =
            entry.body.as_ref().is_some_and(|it| it.settings.kind == BodyKind::Kinematic);
        let start =
            self.position_of(id).filter(|_| is_kinematic).ok_or("it has no kinematic body")?;
        let mut solids = entry.colliders.iter().filter(|it| !it.settings.is_trigger());
        let own = solids.find_map(|it| it.live).ok_or("it has no solid collider")?;
        let own = &self.world.colliders[own.handle];
        if own.shape().as_trimesh().is_some() {
            return Err("its collider cannot be a mesh of triangles".to_owned());
        }

        let mut stride = Stride::new(self, character, own);
        if let Some((ground, offset)) = self.carriage(id).filter(|it| it.1 != Vec3::ZERO) {
            stride.ride(ground, offset);
        }
        let (movement, ground) =
            stride.go(offset.unwrap_or_default(), self.footings.contains_key(&id));
        let position = start + stride.travelled();
        let footing = ground.and_then(|ground| {
            let pose = pose_of(&self.world, &self.world.colliders[ground]);
            Some(Footing { ground, pose, position, teleports: self.teleports_of(ground)? })
        });
        match footing {
            Some(footing) => self.footings.insert(id, footing),
            None => self.footings.remove(&id),
        };
        Ok((position, movement))
    }
}
