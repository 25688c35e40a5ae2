//! Clips on exact time, or in a skip.
//!
//! These go by their object's clock. Each has a *conductor*: a coroutine in the object's scope that sleeps until the
//! next event or the end, so that those come in order with all else that is timed.

use std::time::Duration;

use meanwhile::{Co, Detector, Pass, WaitTime};

use super::animator::Animator;
use super::catching_up::send;
use super::{Outcome, Playback};
use crate::{Behaviour, Me, ObjectId, PlayerLoop, Scene};

impl<G: 'static> PlayerLoop<G> {
    /// Gives or takes the conductors of clips whose objects' pace has changed. It comes before the frame's `animate`.
    pub(crate) fn conduct_clips(&mut self) {
        if self.scene.animations.may_be_timed {
            self.scene.animations.objects().into_iter().for_each(|id| self.scene.follow_pace(id));
            self.flush();
        }
    }
}

impl<G: 'static> Scene<G> {
    pub(super) fn clock_of(&mut self, id: ObjectId) -> Option<Duration> {
        let scope = self.object_scope(id)?;
        Some(self.remote.time(scope)?.now)
    }

    fn follow_pace(&mut self, id: ObjectId) {
        let Some(animator) = self.animations.get(id) else { return };
        let (playback, pace) = (animator.playback().clone(), self.objects[id].pace);
        match (pace.times_clips(), animator.reached) {
            (false, None) => return,
            (false, Some(_)) => {
                let frame = self.time.frame;
                self.change_animator(id, |it| it.leave_clock(frame));
            }
            (true, None) => self.join_clock(id),
            (true, Some(_)) => {
                if playback.timeline().has_put_off() {
                    let now = self.clock_of(id);
                    self.change_animator(id, |it| it.put_off_until = it.put_off_until.or(now));
                }
                if self.remote.is_running(playback.conductor().get()) {
                    return;
                }
            }
        }
        self.restart_conductor(id);
    }

    fn join_clock(&mut self, id: ObjectId) {
        let Some(animator) = self.animations.get(id) else { return };
        let owed = Duration::try_from_secs_f64(animator.owed_in(self)).unwrap_or(Duration::MAX);
        if owed.is_zero() {
            // What it fades in from is still owed this frame.
            self.advance_and_send(id);
        }
        let reached = self.clock_of(id).map(|now| now.saturating_sub(owed));
        self.change_animator(id, |it| it.reached = reached);
    }

    pub(super) fn change_animator(&mut self, id: ObjectId, change: impl FnOnce(&mut Animator)) {
        if let Some(animator) = self.animations.get_mut(id) {
            change(animator);
        }
    }

    pub(super) fn stop_conductor(&self, playback: &Playback) {
        self.remote.stop(playback.conductor().take());
    }

    pub(super) fn restart_conductor(&mut self, id: ObjectId) {
        self.start_conductor(id, false);
    }

    pub(super) fn start_conductor(&mut self, id: ObjectId, is_first: bool) {
        let Some(animator) = self.animations.get(id) else { return };
        let (playback, is_timed) = (animator.playback().clone(), animator.reached.is_some());
        self.stop_conductor(&playback);
        if is_timed
            && !self.would_prolong_skip(id, &playback)
            && let Some(scope) = self.object_scope(id)
        {
            let own = playback.clone();
            let conductor = self.remote.start_in(scope, move |co| conduct(co, id, own, is_first));
            self.remote.set_name(conductor, format!("the clip `{}`", playback.clip().name()));
            playback.conductor().set(conductor);
        }
    }

    /// A skip lasts as long as any coroutine, so such a clip has none. It catches up when it is looked at, or after the pass.
    fn would_prolong_skip(&self, id: ObjectId, playback: &Playback) -> bool {
        self.objects[id].pace.skip.is_some()
            && playback.is_endless()
            && !playback.timeline().has_put_off()
    }
}

async fn conduct<G: 'static>(co: Co<Scene<G>>, id: ObjectId, playback: Playback, is_first: bool) {
    if is_first && playback.outcome().is_none() {
        // A scope that was made for this clip has only now been put on exact time.
        co.with(|scene| scene.change_animator(id, |it| it.reached = Some(co.now())));
    }
    let handle = co.handle();
    let changes = {
        let playback = playback.clone();
        move || playback.timeline().changes
    };
    let is_needed = move |scene: &mut Scene<G>| {
        playback.outcome().is_none()
            && playback.conductor().get() == handle
            && !scene.would_prolong_skip(id, &playback)
    };
    // Stopping all of an object's coroutines must leave its clip alone.
    let is_still_needed = is_needed.clone();
    let _successor = co.defer(move |scene| {
        if is_still_needed(scene) {
            scene.restart_conductor(id);
        }
    });
    let advance = || {
        let events = co.with(|scene| {
            // Writing the same pose again would undo what LateUpdate has done to it.
            let is_due = is_needed(scene)
                && scene.animations.get(id).is_some_and(|it| !it.is_settled_at(co.now()));
            is_due.then(|| scene.advance_unless_paused(id))
        });
        send(co, events.unwrap_or_default());
    };
    // A skip's frames have no `animate`, and code in it may look at the pose.
    // This returns once a change that was put off has been made, as that moves the deadline.
    let follow_frames = async || {
        let before = changes();
        while co.with(&is_needed) && changes() == before {
            co.late_update().await;
            if co.is_skipping() {
                advance();
            }
        }
    };
    loop {
        advance();
        let next = co.with(|scene| {
            is_needed(scene).then(|| scene.animations.get(id))?.map(|it| it.time_to_wake(co.now()))
        });
        let Some(next) = next else { return };
        _ = co.timeout(next, follow_frames()).await;
    }
}

/// Waits until a clip has ended, or has a conductor to wait for.
struct Unconducted(Playback);

impl<G: 'static> Detector<Scene<G>> for Unconducted {
    type Output = ();

    fn check(&mut self, scene: &mut Scene<G>, _: WaitTime) -> Option<()> {
        let is_conducted = scene.remote.is_running(self.0.conductor().get());
        (is_conducted || self.0.outcome().is_some()).then_some(())
    }

    fn pass(&self) -> Pass {
        Detector::<Scene<G>>::pass(&self.0)
    }

    fn describe(&self) -> String {
        Detector::<Scene<G>>::describe(&self.0)
    }
}

impl<B: Behaviour<G>, G: 'static> Me<B, G> {
    /// Waits for a clip to end, as [`wait`](Co::wait) does. But if the clip's object is on
    /// [exact time](crate::Object::set_exact_time), it resumes at the very end, so clips that follow each other never
    /// drift.
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn wait_for_clip(self, playback: Playback) -> impl Future<Output = Outcome> {
        // Made here, so that the dump has the caller's line.
        let mut by_frames = Some(self.wait(Unconducted(playback.clone())));
        async move {
            loop {
                let conductor = playback.conductor().get();
                if let Some(outcome) = playback.outcome() {
                    return outcome;
                } else if self.remote().is_running(conductor) {
                    conductor.await;
                } else {
                    let again = || self.wait(Unconducted(playback.clone()));
                    by_frames.take().unwrap_or_else(again).await;
                }
            }
        }
    }
}
