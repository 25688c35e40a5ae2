//! Sampling and blending the clips on one object.

use std::collections::HashSet;
use std::panic::Location;
use std::time::Duration;

use super::value::Value;
use super::{Clip, Outcome, Playback};
use crate::{ObjectId, Scene};

/// As for a sleep, an end that is nearer than this is reached, so that rounding costs no frame.
const TOLERANCE: f64 = 1e-5;

/// A clip that is playing, over those that it is fading in from.
pub(super) struct Layer {
    playback: Playback,
    /// For each track: what it moves, and the value that it fades in from.
    bindings: Vec<(ObjectId, Value)>,
    /// The frame in which its time is zero.
    first_frame: u64,
    time: f64,
    fade: f64,
    /// The line that played it.
    site: &'static Location<'static>,
}

impl Layer {
    /// Finds what the tracks move, or says what is missing.
    #[track_caller]
    pub(super) fn bind<G: 'static>(
        scene: &Scene<G>,
        object: ObjectId,
        clip: &Clip,
        fade: Duration,
    ) -> Result<Self, String> {
        let find = |name: &str| {
            let mut descendants = scene.objects.subtree(object).skip(1);
            let found = descendants.find(|&id| scene.exists(id) && scene.objects[id].name == name);
            found.ok_or_else(|| format!("it has no descendant named `{name}`"))
        };
        let bindings = clip.tracks().iter().map(|track| {
            let target = track.descendant.as_deref().map_or(Ok(object), find)?;
            Ok((target, track.sample(0.0).read(scene.objects.local(target))))
        });
        Ok(Self {
            playback: Playback::new(clip),
            bindings: bindings.collect::<Result<_, String>>()?,
            first_frame: scene.time.frame,
            time: 0.0,
            fade: fade.as_secs_f64(),
            site: Location::caller(),
        })
    }

    fn has_reached(&self, time: f64) -> bool {
        self.time + TOLERANCE >= time
    }

    fn weight(&self) -> f32 {
        if self.has_reached(self.fade) { 1.0 } else { (self.time / self.fade) as f32 }
    }

    fn time_in_clip(&self) -> f32 {
        let (clip, length) = (self.playback.clip(), f64::from(self.playback.clip().length()));
        match self.has_reached(length) {
            false => self.time as f32,
            true if clip.is_looping() && length > 0.0 => (self.time % length) as f32,
            true => clip.length(),
        }
    }

    fn is_finished(&self) -> bool {
        let clip = self.playback.clip();
        !clip.is_looping() && self.has_reached(self.fade.max(clip.length().into()))
    }
}

/// What plays on one object.
pub(super) struct Animator {
    pub(super) object: ObjectId,
    current: Layer,
    /// Interrupted, and not yet hidden by a later layer. Oldest first.
    beneath: Vec<Layer>,
}

impl Animator {
    pub(super) fn new(object: ObjectId, current: Layer, previous: Option<Self>) -> Self {
        let mut beneath = Vec::new();
        if let Some(previous) = previous {
            previous.playback().end(Outcome::Interrupted);
            if current.weight() < 1.0 {
                beneath = previous.beneath;
                beneath.extend(Some(previous.current).filter(|layer| layer.weight() > 0.0));
            }
        }
        Self { object, current, beneath }
    }

    pub(super) fn playback(&self) -> &Playback {
        &self.current.playback
    }

    pub(super) fn skip_fade(&mut self) {
        self.current.fade = 0.0;
        self.beneath.clear();
    }

    /// Moves on by a frame, and writes the pose.
    pub(super) fn advance<G: 'static>(&mut self, scene: &mut Scene<G>) {
        let delta = f64::from(scene.delta_of(self.object).min(f32::MAX));
        let mut written = (!self.beneath.is_empty()).then(HashSet::new);
        for layer in self.beneath.iter_mut().chain([&mut self.current]) {
            if layer.first_frame != scene.time.frame {
                layer.time += delta;
            }
            let (time, weight) = (layer.time_in_clip(), layer.weight());
            for (track, (target, from)) in
                layer.playback.clip().tracks().iter().zip(&mut layer.bindings)
            {
                if !scene.exists(*target)
                    || !scene.objects.lineage(*target).any(|it| it == self.object)
                {
                    continue;
                }
                let local = scene.objects.local(*target);
                if written.as_mut().is_some_and(|written| !written.insert((*target, from.part()))) {
                    *from = from.read(local);
                }
                let local = from.mix(track.sample(time), weight).write(local);
                scene.place_for(layer.site, *target, local);
            }
        }
        if self.current.weight() >= 1.0 {
            self.beneath.clear();
        } else if let Some(hidden) = self.beneath.iter().rposition(|layer| layer.weight() >= 1.0) {
            self.beneath.drain(..hidden);
        }
        if self.current.is_finished() {
            self.playback().end(Outcome::Finished);
        }
    }
}
