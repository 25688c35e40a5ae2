//! The clips that saves know by name, and the types of the fields that clips fade from.

use std::any::{Any, TypeId, type_name};
use std::borrow::Cow;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use glam::{Quat, Vec2, Vec3, Vec4};
use meanwhile::durable::Data;

use crate::PlayerLoop;
use crate::animation::property::Property;
use crate::animation::value::Value;
use crate::animation::{Clip, Keyable};
use crate::durable::{read_value, write_value};
use crate::type_name::shorten;

#[derive(Clone)]
pub(crate) struct ClipRegistry {
    /// `None` for one that is retired.
    pub(super) clips: HashMap<String, Option<Clip>>,
    pub(super) keyables: Vec<KeyableType>,
}

#[derive(Clone, Copy)]
pub(super) struct KeyableType {
    pub(super) name: &'static str,
    pub(super) id: TypeId,
    pub(super) write: fn(&dyn Any, &mut Vec<u8>) -> Result<(), String>,
    pub(super) read: fn(&[u8]) -> Result<Value, String>,
}

impl KeyableType {
    fn of<T: Keyable + Data>(name: &'static str) -> Self {
        Self {
            name,
            id: TypeId::of::<T>(),
            write: |it, out| {
                write_value(it.downcast_ref::<T>().expect("it was found by its type"), out)
            },
            read: |bytes| read_value::<T>(bytes).map(Value::field),
        }
    }
}

impl Default for ClipRegistry {
    fn default() -> Self {
        macro_rules! named {
            ($($type:ty),*) => { vec![$(KeyableType::of::<$type>(stringify!($type))),*] };
        }
        let mut keyables = named!(f32, f64, Vec2, Vec3, Vec4, Quat, bool, char, String);
        keyables.extend(named!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize));
        keyables.push(KeyableType::of::<Cow<'static, str>>("Cow"));
        Self { clips: HashMap::new(), keyables }
    }
}

impl ClipRegistry {
    pub(super) fn has(&self, clip: &Clip) -> bool {
        self.named(clip.name()).is_some_and(|it| Arc::ptr_eq(&it.shared, &clip.shared))
    }

    fn named(&self, name: &str) -> Option<&Clip> {
        self.clips.get(name)?.as_ref()
    }

    /// Says why a save cannot hold the clip's tracks.
    pub(super) fn check(&self, clip: &Clip) -> Result<(), String> {
        let field = clip.channels().iter().find_map(|it| match &it.property {
            Property::Field(field) => Some((&it.property, field.owner_name)),
            _ => None,
        });
        let Some((field, owner)) = field.filter(|_| !self.has(clip)) else { return Ok(()) };
        let advice = match self.named(clip.name()) {
            Some(_) => "Another of that name is: play a clone of that one",
            None => "Call `register_clip`",
        };
        let (name, owner) = (clip.name(), shorten(owner));
        Err(format!(
            "the clip `{name}` keys `{field:?}` of `{owner}`, and is not registered. {advice}"
        ))
    }

    #[track_caller]
    fn add(&mut self, name: &str, clip: Option<Clip>) {
        assert!(
            !self.clips.contains_key(name),
            "a clip is registered or retired as `{name}` already"
        );
        self.clips.insert(name.to_owned(), clip);
    }
}

impl<G: 'static> PlayerLoop<G> {
    /// Has saves hold only the name of this clip and its clones, looping or not. A load finds the clip that is then
    /// registered under that name, which may have changed.
    ///
    /// A clip that is not registered is saved whole. That fails if it keys a field or an appearance.
    ///
    /// # Panics
    /// If the name is registered already.
    #[track_caller]
    pub fn register_clip(&mut self, clip: &Clip) {
        Rc::make_mut(&mut self.scene.registry.clips).add(clip.name(), Some(clip.clone()));
    }

    /// Has loads interrupt a clip that was registered once, and that the game no longer has.
    ///
    /// # Panics
    /// If the name is registered already.
    #[track_caller]
    pub fn retire_clip(&mut self, name: &str) {
        Rc::make_mut(&mut self.scene.registry.clips).add(name, None);
    }

    /// Lets a save hold a value of your own [`Keyable`] type, which it must while a clip fades in from one, or a blend
    /// mixes one in. Numbers, vectors, rotations, flags and owned text are registered already.
    ///
    /// # Panics
    /// If the type or the name is registered already.
    #[track_caller]
    pub fn register_keyable<T: Keyable + Data>(&mut self, name: &'static str) {
        let keyables = &mut Rc::make_mut(&mut self.scene.registry.clips).keyables;
        assert!(
            keyables.iter().all(|it| it.name != name && it.id != TypeId::of::<T>()),
            "`{}`, or another keyable as `{name}`, is registered already",
            type_name::<T>()
        );
        keyables.push(KeyableType::of::<T>(name));
    }
}
