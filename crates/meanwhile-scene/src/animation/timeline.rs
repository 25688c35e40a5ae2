//! Where one playing of a clip has got to, and the events on its way.

use std::borrow::Cow;
use std::mem::discriminant;

use smallvec::SmallVec;

use super::{Clip, TOLERANCE};

/// The most laps of a loop whose events are sent in one frame.
const MOST_LAPS: f64 = 100.0;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Change {
    Speed(f32),
    Time(f32),
    Weights(SmallVec<[f32; 4]>),
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Timeline {
    /// Within the clip. A lap begins up to the tolerance before zero.
    pub(super) time: f64,
    pub(super) speed: f32,
    /// For each part of the clip. They add up to 1.
    pub(super) weights: Vec<f32>,
    /// It has just been put at its time, so the events of that moment are still to come.
    pub(super) is_fresh: bool,
    /// How many changes have been made to it.
    pub(super) changes: u64,
    /// Made at the frame's time, which a clip on exact time has yet to reach.
    pub(super) put_off: Vec<Change>,
}

impl Timeline {
    pub(super) fn new(clip: &Clip) -> Self {
        let weights = (0..clip.parts().len()).map(|part| f32::from(part == 0)).collect();
        Self { time: 0.0, speed: 1.0, weights, is_fresh: true, changes: 0, put_off: Vec::new() }
    }

    pub(super) fn change(&mut self, clip: &Clip, change: Change) {
        self.changes = self.changes.wrapping_add(1);
        match change {
            Change::Speed(speed) => self.speed = speed,
            Change::Time(time) => (self.time, self.is_fresh) = (within(clip, time.into()), true),
            Change::Weights(weights) => self.weights.copy_from_slice(&weights),
        }
    }

    pub(super) fn put_off(&mut self, change: Change) {
        self.put_off.retain(|it| discriminant(it) != discriminant(&change));
        self.put_off.push(change);
    }

    pub(super) fn has_put_off(&self) -> bool {
        !self.put_off.is_empty()
    }

    pub(super) fn take_put_off(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.put_off)
    }

    /// Its time and its speed, counting the changes that have been put off.
    pub(super) fn as_last_set(&self, clip: &Clip) -> (f32, f32) {
        self.put_off.iter().fold((self.time_in(clip), self.speed), |(time, speed), it| match *it {
            Change::Speed(speed) => (time, speed),
            Change::Time(time) => (within(clip, time.into()).max(0.0) as f32, speed),
            Change::Weights(_) => (time, speed),
        })
    }

    /// From zero to the clip's length.
    pub(super) fn time_in(&self, clip: &Clip) -> f32 {
        if !clip.is_looping() && self.time + TOLERANCE >= clip.length().into() {
            clip.length()
        } else {
            self.time.max(0.0) as f32
        }
    }

    /// Has it got to the end that it is heading for?
    pub(super) fn is_over(&self, clip: &Clip) -> bool {
        let is_at_end = self.speed > 0.0 && self.time + TOLERANCE >= clip.length().into();
        !clip.is_looping() && (is_at_end || (self.speed < 0.0 && self.time <= TOLERANCE))
    }

    /// Moves on by `delta` seconds of its object's time, and tells of each event that it passes.
    pub(super) fn advance(
        &mut self,
        clip: &Clip,
        delta: f64,
        mut tell: impl FnMut(&Cow<'static, str>),
    ) {
        let (length, events) = (f64::from(clip.length()), self.events(clip));
        let from = self.time;
        if std::mem::take(&mut self.is_fresh) {
            events.clone().filter(|it| (it.0 - from).abs() <= TOLERANCE).for_each(|it| tell(it.1));
        }

        let to = from + delta * f64::from(self.speed) * self.rate(clip);
        self.time = within(clip, to);
        let is_lapped = clip.is_looping() && length > 0.0;
        let to = if is_lapped { to } else { self.time };
        if events.len() == 0 || to == from {
            return;
        }
        // From the start of the lap that it was in, and in the direction of travel.
        let (way, travel) = ((to - from).signum(), (to - from).abs().min(MOST_LAPS * length));
        let laps = if is_lapped { (travel / length) as i32 + 2 } else { 1 };
        for lap in -i32::from(is_lapped)..laps {
            let mut visit = |(time, name): (f64, _)| {
                let ahead = (time - from) * way + f64::from(lap) * length;
                if ahead > TOLERANCE && ahead <= travel + TOLERANCE {
                    tell(name);
                }
            };
            match way > 0.0 {
                true => events.clone().for_each(&mut visit),
                false => events.clone().rev().for_each(&mut visit),
            }
        }
    }

    /// The seconds of its object's time until its next event or its end, which may be infinite.
    pub(super) fn time_to_next(&self, clip: &Clip) -> f64 {
        let (length, pace) = (f64::from(clip.length()), f64::from(self.speed) * self.rate(clip));
        let is_lapped = clip.is_looping() && length > 0.0;
        let end = (!clip.is_looping()).then_some(if pace > 0.0 { length } else { 0.0 });
        let marks =
            self.events(clip).map(|it| it.0).chain(end).map(|it| (it - self.time) * pace.signum());
        let in_each_lap = |ahead: f64| {
            [-1.0, 0.0, 1.0, 2.0].map(|lap| ahead + if is_lapped { lap * length } else { 0.0 })
        };
        marks.flat_map(in_each_lap).filter(|&it| it > TOLERANCE).fold(f64::INFINITY, f64::min)
            / pace.abs()
    }

    /// Those of the heaviest part, at their times in the whole.
    fn events<'c>(
        &self,
        clip: &'c Clip,
    ) -> impl DoubleEndedIterator<Item = (f64, &'c Cow<'static, str>)>
    + ExactSizeIterator
    + Clone
    + use<'c> {
        let parts = clip.parts();
        let heaviest =
            (0..parts.len()).rev().max_by(|&a, &b| self.weights[a].total_cmp(&self.weights[b]));
        let part = &parts[heaviest.unwrap_or(0)];
        let stretch =
            if part.length > 0.0 { f64::from(clip.length()) / f64::from(part.length) } else { 1.0 };
        part.events.iter().map(move |(time, name)| (f64::from(*time) * stretch, name))
    }

    /// A blend's time is that of its longest part, and runs fast enough to last their weighted mean.
    fn rate(&self, clip: &Clip) -> f64 {
        let timed = clip.parts().iter().zip(&self.weights).filter(|it| it.0.length > 0.0);
        let weight: f64 = timed.clone().map(|it| f64::from(*it.1)).sum();
        let total: f64 = timed.map(|it| f64::from(it.0.length) * f64::from(*it.1)).sum();
        if total > 0.0 { f64::from(clip.length()) * weight / total } else { 1.0 }
    }
}

/// Wraps a time round a loop, or holds it at either end of any other clip.
pub(super) fn within(clip: &Clip, time: f64) -> f64 {
    let length = f64::from(clip.length());
    if clip.is_looping() && length > 0.0 {
        let time = time.rem_euclid(length);
        if time + TOLERANCE >= length { time - length } else { time }
    } else {
        time.clamp(0.0, length)
    }
}
