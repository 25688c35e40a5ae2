//! A host's closures with their types erased, as CPUs look them up.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::function::{Arguments, Pending};
use super::{FromValue, HostFunction, Object, Reply, Suspension, Value};

/// Each is given the id of its object, or else that of the CPU.
type Getter<W> = Rc<dyn Fn(&mut W, u64) -> Result<Value, String>>;
type Setter<W, T = Value> = Rc<dyn Fn(&mut W, u64, T) -> Result<Value, String>>;
type Body<W> = dyn Fn(&mut W, Arguments) -> Result<Answer<W>, String>;

pub(super) struct Variable<W> {
    pub(super) get: Getter<W>,
    pub(super) set: Option<Setter<W>>,
    /// Was it made for a path that leads through it?
    is_group: bool,
}

pub(crate) struct Function<W> {
    pub(super) takes: (usize, usize),
    pub(super) body: Box<Body<W>>,
    /// If its detectors can be saved.
    #[cfg(feature = "serde")]
    pub(crate) codec: Option<Codec<W>>,
}

/// How one function's detectors become bytes, and come back.
#[cfg(feature = "serde")]
pub(crate) struct Codec<W> {
    pub(crate) save: fn(&dyn std::any::Any) -> Result<Vec<u8>, String>,
    pub(crate) load: fn(&[u8]) -> Option<AnyDetector<W>>,
}

#[cfg(feature = "serde")]
type AnyDetector<W> = Box<dyn Pending<W>>;

pub(crate) enum Answer<W> {
    Now(Value),
    Later(Box<dyn Pending<W>>),
}

/// The global names, or the suffixes of a class.
pub(crate) struct Members<W> {
    pub(super) variables: BTreeMap<Rc<str>, Rc<Variable<W>>>,
    pub(crate) functions: BTreeMap<Rc<str>, Rc<Function<W>>>,
}

pub(crate) struct Tables<W> {
    pub(crate) globals: Members<W>,
    pub(crate) classes: BTreeMap<Arc<str>, Members<W>>,
    pub(crate) control_names: Vec<Rc<str>>,
    pub(super) controls: BTreeMap<Rc<str>, Setter<W, Option<Value>>>,
}

impl<W: 'static> Tables<W> {
    fn members(&mut self, class: Option<Arc<str>>) -> &mut Members<W> {
        match class {
            Some(class) => self.classes.entry(class).or_default(),
            None => &mut self.globals,
        }
    }

    /// Where the last name of `path` belongs. Each name before it becomes an object that passes on
    /// the id that it was reached with.
    #[track_caller]
    pub(super) fn place(&mut self, class: Option<&str>, path: &str) -> (&mut Members<W>, Rc<str>) {
        let (mut class, mut rest) = (class.map(Arc::<str>::from), path);
        while let Some((first, others)) = rest.split_once(':') {
            let name = identifier(first);
            let group: Arc<str> =
                class.as_ref().map_or(Arc::from(&*name), |it| format!("{it}:{name}").into());
            let made = group.clone();
            let get = move |_: &mut W, id| Object::new(made.clone(), id);
            let new = || Rc::new(Variable { is_group: true, ..Variable::new(get, None) });
            assert!(
                self.members(class).variables.entry(name).or_insert_with(new).is_group,
                "`{path}` leads through the variable `{first}`: have that give an `Object`, and add \
                 a `suffix` to its class",
            );
            (class, rest) = (Some(group), others);
        }
        (self.members(class), identifier(rest))
    }
}

#[track_caller]
pub(super) fn identifier(name: &str) -> Rc<str> {
    let is_valid = name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && name.chars().all(|it| it.is_alphanumeric() || it == '_');
    assert!(is_valid, "no script could write the name `{name}`: use letters, digits and `_`");
    name.to_lowercase().into()
}

pub(super) fn setter<W, T: FromValue, R: Reply>(
    set: impl Fn(&mut W, u64, T) -> R + 'static,
) -> Setter<W> {
    Rc::new(move |world, id, value| set(world, id, T::from_value(value)?).into_result())
}

pub(super) fn answer_now<W>(reply: impl Reply) -> Result<Answer<W>, String> {
    reply.into_result().map(Answer::Now)
}

pub(crate) fn answer_later<W, Kind>(
    suspension: impl Suspension<W, Kind>,
) -> Result<Answer<W>, String> {
    suspension.into_pending().map(Answer::Later)
}

impl<W> Variable<W> {
    pub(super) fn new<R: Reply>(
        get: impl Fn(&mut W, u64) -> R + 'static,
        set: Option<Setter<W>>,
    ) -> Self {
        Self { get: Rc::new(move |world, id| get(world, id).into_result()), set, is_group: false }
    }
}

impl<W> Function<W> {
    pub(crate) fn new<Args, R, F: HostFunction<W, Args, R>>(
        function: F,
        answer: fn(R) -> Result<Answer<W>, String>,
    ) -> Self
    where
        W: 'static,
        R: 'static,
    {
        let body = move |world: &mut W, arguments| answer(function.invoke(world, arguments)?);
        Self {
            takes: F::TAKES,
            body: Box::new(body),
            #[cfg(feature = "serde")]
            codec: None,
        }
    }
}

impl<W> Members<W> {
    pub(super) fn names(&self) -> impl Iterator<Item = &Rc<str>> {
        self.variables.keys().chain(self.functions.keys())
    }
}

impl<W> Default for Members<W> {
    fn default() -> Self {
        Self { variables: BTreeMap::new(), functions: BTreeMap::new() }
    }
}

impl<W> Clone for Members<W> {
    fn clone(&self) -> Self {
        Self { variables: self.variables.clone(), functions: self.functions.clone() }
    }
}

impl<W> Clone for Tables<W> {
    fn clone(&self) -> Self {
        Self {
            globals: self.globals.clone(),
            classes: self.classes.clone(),
            control_names: self.control_names.clone(),
            controls: self.controls.clone(),
        }
    }
}
