use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use super::Track;
use super::property::{Identity, Property};
use super::track::{Content, Curve, Event};
use crate::Error;

/// Tracks that play together. Clones share the keys, and any number of objects can play one at once.
///
/// With the `serde` feature, a behaviour or the game's data can keep one, and a scene's save holds it once. It cannot
/// be serialised anywhere else, so a durable body must not return one from `with`.
#[derive(Clone)]
pub struct Clip {
    pub(super) shared: Arc<Shared>,
    pub(super) loops: bool,
}

pub(super) struct Shared {
    name: Cow<'static, str>,
    channels: Vec<Channel>,
    parts: Vec<Part>,
    length: f32,
    /// Set if a load made it in place of a clip that the game may still have, and then holds that one once it is found.
    #[cfg(feature = "serde")]
    pub(super) original: Option<std::sync::OnceLock<std::sync::Weak<Shared>>>,
}

/// One of the clips in a blend. A plain clip has one, which is itself.
#[derive(Clone, Default)]
pub(super) struct Part {
    pub(super) length: f32,
    /// Earliest first.
    pub(super) events: Vec<Event>,
}

/// One thing that a clip moves.
pub(super) struct Channel {
    pub(super) descendant: Option<Cow<'static, str>>,
    pub(super) property: Property,
    /// Each with the index of its part.
    pub(super) curves: Vec<(usize, Curve)>,
}

#[derive(Default)]
struct Channels {
    all: Vec<Channel>,
    places: HashMap<(Option<Cow<'static, str>>, Identity), usize>,
}

impl Channels {
    fn curves_of(
        &mut self,
        descendant: Option<Cow<'static, str>>,
        property: Property,
    ) -> &mut Vec<(usize, Curve)> {
        let place =
            *self.places.entry((descendant.clone(), property.identity())).or_insert_with(|| {
                self.all.push(Channel { descendant, property, curves: Vec::new() });
                self.all.len() - 1
            });
        &mut self.all[place].curves
    }
}

impl Clip {
    /// A clip that ends at its last key or event.
    ///
    /// # Errors
    /// If it has no tracks, or two for the same thing, or a track has no keys, keys out of order, or a
    /// time or value that makes no sense.
    pub fn new(
        name: impl Into<Cow<'static, str>>,
        tracks: impl IntoIterator<Item = Track>,
    ) -> Result<Self, Error> {
        let (name, mut tracks) = (name.into(), tracks.into_iter().peekable());
        if tracks.peek().is_none() {
            return Err(Error::Invalid(format!("the clip `{name}` has no tracks")));
        }
        let (mut channels, mut part) = (Channels::default(), Part::default());
        for (number, mut track) in (1..).zip(tracks) {
            let refuse = |why| Error::Invalid(format!("track {number} of the clip `{name}` {why}"));
            part.length = part.length.max(track.check().map_err(refuse)?);
            match track.content {
                Content::Events(events) => part.events.extend(events),
                Content::Keys(property, curve) => {
                    let curves = channels.curves_of(track.descendant, property.clone());
                    if !curves.is_empty() {
                        return Err(refuse(format!(
                            "keys the same {property:?} as an earlier one"
                        )));
                    }
                    curves.push((0, curve));
                }
            }
        }
        part.events.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(Self::assemble(name, channels, vec![part], false))
    }

    /// Clips that play as one, mixed by [weights](crate::Object::set_clip_weights). At first, the first
    /// has all the weight. It loops if they all do.
    ///
    /// They keep in step, as a walk and a run must: each is stretched to the weighted mean of their
    /// lengths. Events, and values that step, come from the heaviest. What only some of them key is mixed
    /// with the value that it had when the blend began.
    ///
    /// # Errors
    /// If there are no clips, or one is a blend itself.
    pub fn blend<'a>(
        name: impl Into<Cow<'static, str>>,
        clips: impl IntoIterator<Item = &'a Clip>,
    ) -> Result<Self, Error> {
        let (name, mut channels, mut parts, mut loops) =
            (name.into(), Channels::default(), Vec::new(), true);
        for (index, clip) in clips.into_iter().enumerate() {
            let [part] = clip.parts() else {
                return Err(Error::Invalid(format!(
                    "the blend `{name}` cannot hold another, `{}`",
                    clip.name()
                )));
            };
            for Channel { descendant, property, curves } in clip.channels() {
                channels
                    .curves_of(descendant.clone(), property.clone())
                    .push((index, curves[0].1.clone()));
            }
            parts.push(part.clone());
            loops &= clip.loops;
        }
        if parts.is_empty() {
            return Err(Error::Invalid(format!("the blend `{name}` has no clips")));
        }
        Ok(Self::assemble(name, channels, parts, loops))
    }

    fn assemble(
        name: Cow<'static, str>,
        channels: Channels,
        parts: Vec<Part>,
        loops: bool,
    ) -> Self {
        let length = parts.iter().map(|it| it.length).fold(0.0, f32::max);
        let shared = Shared {
            name,
            channels: channels.all,
            parts,
            length,
            #[cfg(feature = "serde")]
            original: None,
        };
        Self { shared: Arc::new(shared), loops }
    }

    /// What a load has of a clip whose tracks are lost.
    #[cfg(feature = "serde")]
    pub(super) fn hollow(name: String, lengths: &[f32]) -> Self {
        let parts = lengths.iter().map(|&length| Part { length, events: Vec::new() });
        Self::assemble(name.into(), Channels::default(), parts.collect(), false)
    }

    pub(super) fn is_hollow(&self) -> bool {
        self.channels().is_empty() && self.parts().iter().all(|it| it.events.is_empty())
    }

    /// Would playing `other` be playing this one again?
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        #[cfg(feature = "serde")]
        if self.stands_in_for(other) || other.stands_in_for(self) {
            return true;
        }
        self == other
    }

    /// The same clip, but starting over at its last key.
    #[must_use]
    pub fn looping(self) -> Self {
        Self { loops: true, ..self }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.shared.name
    }

    /// The time of its last key or event, in seconds. A blend's is that of its longest clip.
    pub fn length(&self) -> f32 {
        self.shared.length
    }

    /// Does it start over?
    pub fn is_looping(&self) -> bool {
        self.loops
    }

    pub(super) fn channels(&self) -> &[Channel] {
        &self.shared.channels
    }

    pub(super) fn parts(&self) -> &[Part] {
        &self.shared.parts
    }
}

/// A clip equals its clones, and no other.
impl PartialEq for Clip {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared) && self.loops == other.loops
    }
}

impl Eq for Clip {}

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = f.debug_struct("Clip");
        out.field("name", &self.name()).field("length", &self.length());
        out.field("loops", &self.loops).finish()
    }
}
