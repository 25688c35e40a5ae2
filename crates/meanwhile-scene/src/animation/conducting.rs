//! Clips on exact time, or in a skip.
//!
//! These go by their object's clock. Each has a *conductor*: a coroutine in the object's scope that sleeps until the
//! next event or the end, so that those come in order with all else that is timed.

use std::time::Duration;

use meanwhile::Co;

use super::{Outcome, Playback};
use crate::behaviours::Hook;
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
        let (playback, reached) = (animator.playback().clone(), animator.reached);
        let reached = match (self.objects[id].pace.times_clips(), reached) {
            (false, None) => return,
            (true, Some(_)) if self.remote.is_running(playback.conductor().get()) => return,
            (true, Some(_)) => reached,
            (true, None) => {
                let owed =
                    Duration::try_from_secs_f64(animator.owed_in(self)).unwrap_or(Duration::MAX);
                self.clock_of(id).map(|now| now.saturating_sub(owed))
            }
            (false, Some(_)) => None,
        };
        self.animations.get_mut(id).into_iter().for_each(|it| it.reached = reached);
        self.restart_conductor(id);
    }

    /// Brings a timed clip to the time of the running code, which is about to change it.
    pub(super) fn catch_clip_up(&mut self, id: ObjectId) {
        let reached = self.animations.get(id).and_then(|it| it.reached);
        if reached.is_some() && reached < self.clock_of(id) {
            self.advance_clip(id);
        }
    }

    pub(super) fn stop_conductor(&self, playback: &Playback) {
        self.remote.stop(playback.conductor().take());
    }

    pub(super) fn restart_conductor(&mut self, id: ObjectId) {
        let Some(animator) = self.animations.get(id) else { return };
        let (playback, is_timed) = (animator.playback().clone(), animator.reached.is_some());
        self.stop_conductor(&playback);
        if is_timed
            && !self.would_prolong_skip(id, &playback)
            && let Some(scope) = self.object_scope(id)
        {
            let own = playback.clone();
            let conductor = self.remote.start_in(scope, move |co| conduct(co, id, own));
            self.remote.set_name(conductor, format!("the clip `{}`", playback.clip().name()));
            playback.conductor().set(conductor);
        }
    }

    /// A skip lasts as long as any coroutine, so such a clip has none. It catches up in the frame's `animate`.
    fn would_prolong_skip(&self, id: ObjectId, playback: &Playback) -> bool {
        self.objects[id].pace.skip.is_some() && playback.is_endless()
    }
}

async fn conduct<G: 'static>(co: Co<Scene<G>>, id: ObjectId, playback: Playback) {
    let is_needed = |scene: &mut Scene<G>| {
        playback.outcome().is_none()
            && playback.conductor().get() == co.handle()
            && !scene.would_prolong_skip(id, &playback)
    };
    // A skip's frames have no `animate`, and code in it may look at the pose.
    let follow_frames = async || {
        while co.with(is_needed) {
            co.late_update().await;
            co.with(|scene| co.is_skipping() && scene.advance_clip(id));
        }
    };
    loop {
        let events = co.with(|scene| {
            (is_needed(scene) && !scene.objects[id].pace.paused).then(|| scene.advance_clip(id));
            scene.animations.events.extract_if(.., |it| it.0 == id).collect::<Vec<_>>()
        });
        for (_, name) in events {
            Scene::send_from(co, id, Hook::OnClipEvent, |it, cx| it.on_clip_event(cx, &name));
        }
        let next = co.with(|scene| {
            is_needed(scene).then(|| scene.animations.get(id))?.map(|it| it.time_to_next())
        });
        let Some(next) = next else { return };
        _ = co.timeout(next, follow_frames()).await;
    }
}

impl<B: Behaviour<G>, G: 'static> Me<B, G> {
    /// Waits for a clip to end, as [`wait`](Co::wait) does. But if the clip's object is on
    /// [exact time](crate::Object::set_exact_time), it resumes at the very end, so clips that follow each other never
    /// drift.
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn wait_for_clip(self, playback: Playback) -> impl Future<Output = Outcome> {
        let by_frames = self.wait(playback.clone());
        async move {
            while playback.outcome().is_none()
                && self.remote().is_running(playback.conductor().get())
            {
                playback.conductor().get().await;
            }
            match playback.outcome() {
                Some(outcome) => outcome,
                None => by_frames.await,
            }
        }
    }
}
