use std::any::Any;
use std::borrow::Cow;

use glam::{Quat, Vec3};

use super::Keyable;
use super::property::Property;
use super::value::Value;

/// A time in seconds, and the name of what happens then.
pub(super) type Event = (f32, Cow<'static, str>);

/// Keys for one thing on one object, each a time in seconds and a value. Or else a clip's events.
///
/// It moves evenly from key to key, and holds before the first and after the last.
#[derive(Clone, Debug)]
#[must_use = "a track does nothing until it is in a clip"]
pub struct Track {
    pub(super) descendant: Option<Cow<'static, str>>,
    pub(super) content: Content,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    Keys(Property, Curve),
    Events(Vec<Event>),
}

#[derive(Clone, Debug)]
pub(super) struct Curve {
    pub(super) keys: Vec<(f32, Value)>,
    pub(super) is_stepped: bool,
}

impl Track {
    /// Keys the local position.
    pub fn position(keys: impl IntoIterator<Item = (f32, Vec3)>) -> Self {
        Self::new(Property::Position, keys, Value::Position)
    }

    /// Keys the local rotation. It turns the short way, so a whole turn takes at least four keys.
    pub fn rotation(keys: impl IntoIterator<Item = (f32, Quat)>) -> Self {
        Self::new(Property::Rotation, keys, Value::Rotation)
    }

    /// Keys the local scale.
    pub fn scale(keys: impl IntoIterator<Item = (f32, Vec3)>) -> Self {
        Self::new(Property::Scale, keys, Value::Scale)
    }

    /// Keys a field of the object's first behaviour `B`. Tracks with the same `name` and types are for
    /// the same field, and blend.
    ///
    /// ```
    /// # use meanwhile_scene::animation::Track;
    /// struct Lamp { glow: f32 }
    /// let flicker = Track::field("glow", |lamp: &mut Lamp| &mut lamp.glow, [(0.0, 1.0), (0.3, 0.6)]);
    /// ```
    pub fn field<B: 'static, T: Keyable>(
        name: &'static str,
        field: fn(&mut B) -> &mut T,
        keys: impl IntoIterator<Item = (f32, T)>,
    ) -> Self {
        Self::new(Property::of_behaviour(name, field), keys, Value::field)
    }

    /// The same, for its renderer's appearance. A looping clip starts over at its last key, so repeat a
    /// sprite's last frame to give it its time.
    ///
    /// ```
    /// # use meanwhile_scene::animation::Track;
    /// #[derive(Clone)]
    /// struct Sprite { frame: u8 }
    /// let run = Track::appearance("frame", |it: &mut Sprite| &mut it.frame, [(0.0, 4), (0.1, 5), (0.2, 5)]);
    /// ```
    pub fn appearance<A: Any + Clone, T: Keyable>(
        name: &'static str,
        field: fn(&mut A) -> &mut T,
        keys: impl IntoIterator<Item = (f32, T)>,
    ) -> Self {
        Self::new(Property::of_appearance(name, field), keys, Value::field)
    }

    /// Names moments in the clip, in any order. As it passes each, the object that plays it hears
    /// [`on_clip_event`](crate::Behaviour::on_clip_event).
    pub fn events<N: Into<Cow<'static, str>>>(events: impl IntoIterator<Item = (f32, N)>) -> Self {
        let events = events.into_iter().map(|(time, name)| (time, name.into())).collect();
        Self { descendant: None, content: Content::Events(events) }
    }

    fn new<T>(
        property: Property,
        keys: impl IntoIterator<Item = (f32, T)>,
        value: fn(T) -> Value,
    ) -> Self {
        let keys = keys.into_iter().map(|(at, it)| (at, value(it))).collect();
        Self {
            descendant: None,
            content: Content::Keys(property, Curve { keys, is_stepped: false }),
        }
    }

    /// Moves a descendant instead: the first with this name, at any depth, when the clip begins. It is let
    /// go if it is destroyed or taken out from under the object.
    pub fn on(self, descendant: impl Into<Cow<'static, str>>) -> Self {
        Self { descendant: Some(descendant.into()), ..self }
    }

    /// Holds each key until the next.
    pub fn stepped(mut self) -> Self {
        if let Content::Keys(_, curve) = &mut self.content {
            curve.is_stepped = true;
        }
        self
    }

    /// Says what makes no sense, or else when it ends. Rotations are brought to unit length.
    pub(super) fn check(&mut self) -> Result<f32, String> {
        let end = match &mut self.content {
            Content::Keys(_, curve) => curve.check()?,
            Content::Events(_) if self.descendant.is_some() => {
                return Err("has events, which cannot be for a descendant".to_owned());
            }
            Content::Events(events) => {
                events.iter().try_for_each(|it| check_time(it.0))?;
                events.iter().map(|it| it.0).reduce(f32::max)
            }
        };
        end.ok_or_else(|| "has no keys".to_owned())
    }
}

fn check_time(time: f32) -> Result<(), String> {
    let why = || format!("has a key at {time} s: a time must be finite, and zero or more");
    (time.is_finite() && time >= 0.0).then_some(()).ok_or_else(why)
}

impl Curve {
    /// Returns the time of its last key.
    fn check(&mut self) -> Result<Option<f32>, String> {
        let mut previous = None;
        for (time, value) in &mut self.keys {
            check_time(*time)?;
            if let Some(previous) = previous.replace(*time).filter(|previous| previous >= time) {
                return Err(format!(
                    "has a key at {time} s after one at {previous} s: times must rise"
                ));
            }
            *value = value.checked().ok_or_else(|| {
                format!(
                    "has {value:?} at {time} s: a value must be finite, and a rotation not zero"
                )
            })?;
        }
        Ok(previous)
    }

    /// It must have been checked.
    pub(super) fn sample(&self, time: f32) -> Value {
        let reached = |time| self.keys.partition_point(|&(at, _)| at <= time);
        let next = reached(time);
        let (start, from) = &self.keys[next.saturating_sub(1)];
        let Some((end, to)) = self.keys.get(next).filter(|_| next > 0) else { return from.clone() };
        let mixed = (!self.is_stepped).then(|| from.mix(to, (time - start) / (end - start)));
        // Rounding must not show a step a frame late.
        mixed
            .flatten()
            .unwrap_or_else(|| self.keys[reached(time + super::TOLERANCE as f32) - 1].1.clone())
    }
}
