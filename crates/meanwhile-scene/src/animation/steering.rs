//! Changing the speed, the time and the weights of the clip that is playing.

use super::animator::Animator;
use crate::Object;

impl<G: 'static> Object<'_, G> {
    /// Sets how fast its clip plays. Zero holds it, and below zero it runs backwards, to end at its start.
    /// Every clip begins at 1, and a fade takes its own time.
    ///
    /// If no clip is playing, or the speed is not finite, that is reported.
    #[track_caller]
    pub fn set_clip_speed(&mut self, speed: f32) {
        self.steer(|animator| {
            animator.playback().timeline_mut().speed = finite("a speed", speed)?;
            Ok(())
        });
    }

    /// Sets the time that its clip has in this frame, within its length. The pose follows before
    /// LateUpdate. Events at that very time come, and those that are skipped do not.
    ///
    /// If no clip is playing, or the time is not finite, that is reported.
    #[track_caller]
    pub fn seek_clip(&mut self, time: f32) {
        let frame = self.scene.time.frame;
        self.steer(|animator| finite("a time", time).map(|time| animator.seek(time, frame)));
    }

    /// Sets the weight of each clip in the [blend](super::Clip::blend) that it is playing. Only their
    /// proportions count.
    ///
    /// If no clip is playing, or there is not one weight for each, or they make no sense, that is reported.
    #[track_caller]
    pub fn set_clip_weights(&mut self, weights: &[f32]) {
        self.steer(|animator| {
            let shares = &mut animator.playback().timeline_mut().weights;
            let total: f64 = weights.iter().map(|&it| f64::from(it)).sum();
            if weights.len() != shares.len() {
                return Err(format!(
                    "the number of weights must be {}, not {}",
                    shares.len(),
                    weights.len()
                ));
            }
            if !(total.is_finite() && total > 0.0 && weights.iter().all(|&it| it >= 0.0)) {
                return Err(format!(
                    "weights must be finite, not negative and not all zero, not {weights:?}"
                ));
            }
            shares
                .iter_mut()
                .zip(weights)
                .for_each(|(share, &it)| *share = (f64::from(it) / total) as f32);
            Ok(())
        });
    }

    #[track_caller]
    fn steer(&mut self, change: impl FnOnce(&mut Animator) -> Result<(), String>) {
        let result = self.playback().ok_or_else(|| "none is playing".to_owned()).and_then(|_| {
            // That may bring it to its end.
            self.scene.catch_clip_up(self.id);
            self.scene.animations.get_mut(self.id).map_or(Ok(()), change)
        });
        match result {
            Ok(()) => self.scene.restart_conductor(self.id),
            Err(why) => self
                .scene
                .remote
                .report_error(format!("the clip on `{}` was not changed: {why}", self.name())),
        }
    }
}

fn finite(what: &str, value: f32) -> Result<f32, String> {
    if value.is_finite() { Ok(value) } else { Err(format!("{what} must be finite, not {value}")) }
}
