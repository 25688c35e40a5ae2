//! Putting an object somewhere without its going there.

use glam::Vec3;

use super::Physics;
use crate::{Object, ObjectId};

impl<G: 'static> Object<'_, G> {
    /// Like [`set_position`](Self::set_position), but kinematic bodies on and beneath it jump there,
    /// where they would travel and throw what they touch. Characters that stood on it stay behind. Until
    /// the next step its other moves are jumps too, so set any rotation afterwards.
    #[track_caller]
    pub fn teleport(&mut self, position: Vec3) {
        self.scene.sync_physics();
        let is_sound = position.is_finite();
        for id in self.scene.objects.subtree(self.id).filter(|_| is_sound) {
            self.scene.physics.let_jump(id, id == self.id, position);
        }
        self.set_position(position);
    }
}

impl Physics {
    fn let_jump(&mut self, id: ObjectId, is_top: bool, position: Vec3) {
        let Some(entry) = self.table.get_mut(id) else { return };
        entry.teleports = entry.teleports.wrapping_add(1);
        let Some((_, live)) = self.table.live_body(id) else { return };
        // An interpolated body may be shown there already, and the write would then go unnoticed.
        if is_top && live.shown.translation == position {
            live.current.translation = position;
        }
        (live.placed_at, live.previous, live.strayed) = (self.steps, live.current, Vec3::ZERO);
        self.world.bodies[live.handle].set_position(live.current, true);
    }
}
