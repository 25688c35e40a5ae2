//! The game's types, under the names that saves know them by.

use std::any::{Any, TypeId, type_name};
use std::collections::HashMap;
use std::rc::Rc;

use meanwhile::durable::Data;

use super::values;
use crate::animation::ClipRegistry;
use crate::behaviours::Unattached;
use crate::render::Appearance;
use crate::{Behaviour, PlayerLoop};

type Read<T> = fn(&[u8]) -> Result<T, String>;
type CarryOver<G> = Box<dyn Fn(&mut G, &mut G)>;

/// What a save does with a value of some type.
#[derive(Clone, Copy)]
pub(super) enum Writer {
    Named { name: &'static str, write: fn(&dyn Any, &mut Vec<u8>) -> Result<(), String> },
    LeftOut,
}

/// What a load does with a value under some name.
pub(super) enum Reader<G> {
    Behaviour(Read<Unattached<G>>),
    Appearance(Read<Rc<dyn Appearance>>),
    Retired,
}

pub(crate) struct Registry<G> {
    pub(super) writers: HashMap<TypeId, Writer>,
    pub(super) readers: HashMap<&'static str, Reader<G>>,
    /// The behaviour that each routine is for, by the routine's name.
    pub(super) routines: HashMap<&'static str, (TypeId, &'static str)>,
    /// Each blueprint, by the type of the function that made it.
    pub(super) machines: HashMap<TypeId, Box<dyn Any>>,
    pub(super) carry_over: Vec<CarryOver<G>>,
    pub(crate) clips: Rc<ClipRegistry>,
}

impl<G> Default for Registry<G> {
    fn default() -> Self {
        Self {
            writers: HashMap::new(),
            readers: HashMap::new(),
            routines: HashMap::new(),
            machines: HashMap::new(),
            carry_over: Vec::new(),
            clips: Rc::default(),
        }
    }
}

impl<G> Registry<G> {
    #[track_caller]
    fn add_writer<T: Any>(&mut self, writer: Writer) {
        assert!(
            !self.writers.contains_key(&TypeId::of::<T>()),
            "`{}` is registered already",
            type_name::<T>()
        );
        self.writers.insert(TypeId::of::<T>(), writer);
    }

    #[track_caller]
    fn add_reader(&mut self, name: &'static str, reader: Reader<G>) {
        assert!(
            !self.readers.contains_key(name),
            "a type is registered or retired as `{name}` already"
        );
        self.readers.insert(name, reader);
    }

    #[track_caller]
    fn add<T: Data + Any>(&mut self, name: &'static str, reader: Reader<G>) {
        let write = |value: &dyn Any, out: &mut Vec<u8>| {
            values::write(value.downcast_ref::<T>().expect("it was found by its type"), out)
        };
        self.add_writer::<T>(Writer::Named { name, write });
        self.add_reader(name, reader);
    }
}

impl<G: 'static> PlayerLoop<G> {
    /// Lets behaviours of this type be saved. Saves know it by `name`, which must stay the same from release to release.
    ///
    /// Its fields are saved by name too. So an old save still loads after one is removed, or one is added with
    /// `#[serde(default)]`.
    ///
    /// # Panics
    /// If the type or the name is registered already.
    #[track_caller]
    pub fn register_behaviour<B: Behaviour<G> + Data>(&mut self, name: &'static str) {
        let read = |bytes: &[u8]| values::read::<B>(bytes).map(|it| Unattached::new(it, true));
        self.scene.registry.add::<B>(name, Reader::Behaviour(read));
    }

    /// The same for a renderer's [appearance](crate::render::Renderer::with_appearance).
    #[track_caller]
    pub fn register_appearance<A: Data + Any>(&mut self, name: &'static str) {
        let read =
            |bytes: &[u8]| values::read::<A>(bytes).map(|it| Rc::new(it) as Rc<dyn Appearance>);
        self.scene.registry.add::<A>(name, Reader::Appearance(read));
    }

    /// Has saves leave out behaviours of this type, with their coroutines, or appearances of this type. Their objects
    /// are loaded without them, and another behaviour's [`on_load`](Behaviour::on_load) can put them back.
    ///
    /// # Panics
    /// If the type is registered already.
    #[track_caller]
    pub fn register_transient<T: Any>(&mut self) {
        self.scene.registry.add_writer::<T>(Writer::LeftOut);
    }

    /// Has loads leave out the behaviours or appearances that were saved under a name that the game no longer has.
    ///
    /// # Panics
    /// If the name is registered already.
    #[track_caller]
    pub fn retire_type(&mut self, name: &'static str) {
        self.scene.registry.add_reader(name, Reader::Retired);
    }

    /// Has each load call `carry` with the game's data that it replaces and the data that it has read, before any hook.
    /// Move across what is not saved, such as textures, sockets and settings.
    pub fn carry_over(&mut self, carry: impl Fn(&mut G, &mut G) + 'static) {
        self.scene.registry.carry_over.push(Box::new(carry));
    }
}
