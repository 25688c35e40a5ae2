//! Pauses and scales of an object that stack, as each lasts only while its guard does.

use std::collections::{BTreeMap, HashMap};

use meanwhile::{Co, Defer};

use super::pace::accepts_scale;
use crate::{Behaviour, Me, ObjectId, Scene};

/// Pauses or scales an object and all beneath it while it lives, beside whatever else does. Made by
/// [`Me::pause_object`] and [`Me::scale_object`].
///
/// It belongs to its coroutine, and is released however that ends.
#[must_use = "it is released as soon as this is dropped; bind it with `let _guard = ..`"]
#[derive(Debug)]
pub struct ObjectGuard(#[expect(dead_code, reason = "it is only dropped")] Defer);

#[derive(Default)]
pub(crate) struct Guards {
    on_objects: HashMap<ObjectId, Stack>,
    next_turn: u64,
}

#[derive(Default)]
struct Stack {
    pauses: usize,
    /// They are multiplied afresh, oldest first, so that no rounding builds up.
    scales: BTreeMap<u64, f64>,
}

#[derive(Clone, Copy)]
enum Hold {
    Pause,
    Scale(f64),
}

impl Guards {
    /// Whether they pause an object, and what they make of its own scale.
    pub(super) fn applied_to(&self, id: ObjectId, scale: f64) -> (bool, f64) {
        self.on_objects.get(&id).map_or((false, scale), |stack| {
            (
                stack.pauses > 0,
                stack.scales.values().fold(scale, |all, it| (all * it).min(f64::MAX)),
            )
        })
    }

    fn add(&mut self, id: ObjectId, hold: Hold) -> u64 {
        self.next_turn += 1;
        let stack = self.on_objects.entry(id).or_default();
        match hold {
            Hold::Pause => stack.pauses += 1,
            Hold::Scale(scale) => _ = stack.scales.insert(self.next_turn, scale),
        }
        self.next_turn
    }

    fn remove(&mut self, id: ObjectId, turn: u64) {
        let stack = self.on_objects.entry(id).or_default();
        if stack.scales.remove(&turn).is_none() {
            stack.pauses -= 1;
        }
        if stack.pauses == 0 && stack.scales.is_empty() {
            self.on_objects.remove(&id);
        }
    }
}

impl<B: Behaviour<G>, G: 'static> Me<B, G> {
    /// [Pauses](crate::Object::set_paused) an object until the guard is dropped. It runs again once nothing holds it.
    ///
    /// A coroutine that pauses its own object never gets past its next wait, so do this from another.
    #[track_caller]
    pub fn pause_object(self, id: ObjectId) -> ObjectGuard {
        hold(self.co(), id, Hold::Pause)
    }

    /// Multiplies an object's [time scale](crate::Object::set_time_scale) until the guard is dropped. A scale that
    /// is negative or not finite is reported, and changes nothing.
    #[track_caller]
    pub fn scale_object(self, id: ObjectId, scale: f64) -> ObjectGuard {
        let is_valid = accepts_scale(&self.remote(), scale, "a guard");
        hold(self.co(), id, Hold::Scale(if is_valid { scale } else { 1.0 }))
    }
}

#[track_caller]
fn hold<G: 'static>(co: Co<Scene<G>>, id: ObjectId, hold: Hold) -> ObjectGuard {
    let spread = move |scene: &mut Scene<G>| {
        if scene.objects.contains(id) {
            scene.spread_pace(id);
        }
    };
    let turn = co.with(|scene| scene.guards.add(id, hold));
    let release = co.defer(move |scene| {
        scene.guards.remove(id, turn);
        spread(scene);
    });
    co.with(spread);
    ObjectGuard(release)
}
