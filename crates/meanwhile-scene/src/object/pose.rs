//! Moving an object. A body on it, or beneath it, moves too.

use glam::{Mat3, Quat, Vec3};

use crate::{Object, Transform};

impl<G: 'static> Object<'_, G> {
    /// Sets its transform relative to its parent.
    #[track_caller]
    pub fn set_local_transform(&mut self, local: Transform) {
        self.scene.place(self.id, local);
    }

    /// Sets its position relative to its parent.
    #[track_caller]
    pub fn set_local_position(&mut self, position: Vec3) {
        self.set_local_transform(Transform { position, ..self.local_transform() });
    }

    /// Sets its rotation relative to its parent.
    #[track_caller]
    pub fn set_local_rotation(&mut self, rotation: Quat) {
        self.set_local_transform(Transform { rotation, ..self.local_transform() });
    }

    /// Sets its scale relative to its parent.
    #[track_caller]
    pub fn set_local_scale(&mut self, scale: Vec3) {
        self.set_local_transform(Transform { scale, ..self.local_transform() });
    }

    /// Sets its position in the world.
    #[track_caller]
    pub fn set_position(&mut self, position: Vec3) {
        let space = self.scene.objects.parent_world(self.id);
        self.set_local_position(space.inverse_transform_point(position));
    }

    /// Sets its rotation in the world.
    #[track_caller]
    pub fn set_rotation(&mut self, rotation: Quat) {
        let space = self.scene.objects.parent_world(self.id);
        self.set_local_rotation(space.relate_rotation(rotation));
    }

    /// Moves it along the world's axes.
    #[track_caller]
    pub fn translate(&mut self, offset: Vec3) {
        self.set_position(self.position() + offset);
    }

    /// Turns it about its own axes.
    #[track_caller]
    pub fn rotate(&mut self, turn: Quat) {
        let rotation = self.local_transform().rotation * turn;
        self.set_local_rotation(rotation / rotation.length());
    }

    /// Turns its forward axis, -Z, to a point in the world, and keeps it as upright as it can be. If it
    /// is at that point, it does not turn.
    #[track_caller]
    pub fn look_at(&mut self, target: Vec3) {
        let back = self.position() - target;
        if back != Vec3::ZERO {
            // The square of a very long or short distance does not fit an `f32`.
            let back = (back.as_dvec3() / back.as_dvec3().length()).as_vec3();
            let right = Vec3::Y.cross(back).try_normalize().unwrap_or(Vec3::X);
            self.set_rotation(Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)));
        }
    }
}
