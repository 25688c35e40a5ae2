//! Putting bodies and colliders into the simulation, keeping them up to date, and taking them out.

use glam::Vec3;
use rapier3d::prelude::{MassProperties, Pose, RigidBodyBuilder, RigidBodyHandle};

use super::Physics;
use super::sync::check_position;
use super::table::{LiveBody, LiveCollider, Place, object_in, pack, serial_in};
use crate::{ObjectId, Transform};

impl Physics {
    pub(super) fn sync_body(&mut self, id: ObjectId, world: &Transform, depth: u32) {
        let Some(part) = self.table.body_mut(id) else { return };
        let pose = Pose::from_parts(world.position, world.rotation);
        let is_usable = check_position(world.position).is_ok();
        if let Some(live) = &mut part.live {
            live.depth = depth;
            if is_usable {
                self.follow_transform(id, pose);
            }
        } else if is_usable {
            let mut body = RigidBodyBuilder::dynamic().pose(pose).user_data(pack(id, 0)).build();
            part.settings.apply_to(&mut body);
            let handle = self.world.insert_body(body);
            if part.settings.needs_outlook() {
                self.locked.insert(id);
            }
            part.live = Some(LiveBody {
                handle,
                joined_at: self.steps,
                current: pose,
                previous: pose,
                shown: pose,
                strayed: Vec3::ZERO,
                speed_when_slow: 0.0,
                depth,
                is_carrier: false,
                is_in_motion: false,
                is_pushed: false,
                dormant: Vec::new(),
            });
            self.unweighed.push(handle);
        }
    }

    /// Under a transform that is not usable, colliders keep their pose and shape, or stay out.
    pub(super) fn sync_colliders(&mut self, id: ObjectId, place: &Place, is_usable: bool) {
        let body = place.home.and_then(|home| self.table.live_body(home)).map(|it| it.1.handle);
        let Some(entry) = self.table.get_mut(id) else { return };
        if entry.colliders.iter().filter_map(|it| it.live).any(|it| it.body != body) {
            self.withdraw_colliders(id);
        }
        let is_home_out = place.home.is_some() && body.is_none();
        let Some(entry) = self.table.get_mut(id).filter(|_| !is_home_out) else { return };
        for part in &mut entry.colliders {
            let settings = part.settings;
            if is_usable && settings.check_at(&place.frame).is_ok() {
                let shape = settings.shape.scaled(place.frame.scale);
                let pose = settings.pose_at(&place.frame);
                let is_news = part.live.is_none_or(|it| it.shape != shape || it.pose != pose);
                // Rapier would keep the points of contact that the old shape had.
                let has_contacts =
                    |it| self.world.narrow_phase.contact_pairs_with(it).next().is_some();
                let old = part.live.take_if(|it| it.shape != shape && has_contacts(it.handle));
                if let Some(old) = old {
                    self.world.remove_collider(old.handle);
                }
                let live = part.live.get_or_insert_with(|| {
                    let collider = (settings.to_rapier(shape).position(pose))
                        .collision_groups(self.layers.groups(settings.layer))
                        .user_data(pack(id, part.serial));
                    let handle = self.world.insert_collider(collider, body);
                    LiveCollider { handle, body, shape, pose }
                });
                if old.is_some() {
                    self.ledger.hand_over(part.serial, live.handle);
                }
                if std::mem::replace(&mut live.shape, shape) != shape {
                    self.world.colliders[live.handle].set_shape(shape.to_rapier());
                }
                if std::mem::replace(&mut live.pose, pose) != pose {
                    match body {
                        Some(_) => self.world.colliders[live.handle].set_position_wrt_parent(pose),
                        None => self.world.colliders[live.handle].set_position(pose),
                    }
                }
                self.unweighed.extend(body.filter(|_| is_news));
            }
            if let Some(live) = part.live {
                self.recent.note(live.handle);
            }
        }
    }

    /// Takes an object's body out of the simulation, with all the colliders that it owns.
    pub(super) fn withdraw_body(&mut self, id: ObjectId) {
        let Some(part) = self.table.body_mut(id) else { return };
        let Some(live) = part.live.take() else { return };
        self.locked.remove(&id);
        let body = &self.world.bodies[live.handle];
        part.settings = part.settings.moving_as(body).restrained();
        for &handle in body.colliders() {
            let data = self.world.colliders[handle].user_data;
            self.ledger.end_all_of(serial_in(data));
            let parts =
                self.table.get_mut(object_in(data)).into_iter().flat_map(|it| &mut it.colliders);
            parts.for_each(|part| part.live = None);
        }
        self.world.remove_body(live.handle);
        self.has_removals = true;
    }

    /// Takes an object's own colliders out of the simulation.
    pub(super) fn withdraw_colliders(&mut self, id: ObjectId) {
        for part in self.table.get_mut(id).into_iter().flat_map(|it| &mut it.colliders) {
            if let Some(live) = part.live.take() {
                self.ledger.end_all_of(part.serial);
                self.world.remove_collider(live.handle);
                self.unweighed.extend(live.body);
                self.has_removals = true;
            }
        }
    }

    /// Spreads the mass of each body that has changed through its solid colliders.
    pub(super) fn weigh_bodies(&mut self) {
        self.unweighed.sort_unstable_by_key(|handle| handle.into_raw_parts());
        self.unweighed.dedup();
        while let Some(handle) = self.unweighed.pop() {
            if let Some(properties) = self.mass_properties(handle) {
                let body = &mut self.world.bodies[handle];
                body.set_additional_mass_properties(properties, false);
                // Now, and not in the next step, for the sake of impulses before it.
                body.recompute_mass_properties_from_colliders(&self.world.colliders);
            }
        }
    }

    fn mass_properties(&self, handle: RigidBodyHandle) -> Option<MassProperties> {
        let body = self.world.bodies.get(handle)?;
        let mass = self.table.body(object_in(body.user_data))?.settings.mass;
        let colliders = body.colliders().iter().map(|&it| &self.world.colliders[it]);
        let mut whole = (colliders.filter(|it| !it.is_sensor()))
            .filter_map(|it| {
                Some(it.shape().mass_properties(1.0).transform_by(it.position_wrt_parent()?))
            })
            .reduce(|whole, part| whole + part)
            .unwrap_or_default();
        whole.set_mass(mass, true);
        let is_sound = whole.inv_principal_inertia.to_array().iter().all(|it| it.is_normal())
            && whole.local_com.is_finite()
            && whole.principal_inertia_local_frame.is_finite();
        // With nothing solid, or shapes too extreme to add up, it turns as if all were one unit out.
        Some(if is_sound {
            whole
        } else {
            MassProperties::new(Vec3::ZERO, mass, Vec3::splat(mass))
        })
    }
}
