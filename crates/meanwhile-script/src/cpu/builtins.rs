//! All that the CPU needs of the layers above it, which the host puts together and hands down.

use std::collections::BTreeSet;

use super::{Context, Core, Outcome, Stop, Suffix, Type};
use crate::compiler::{Code, Op};
use crate::memory::{DeviceObject, Kind, Value};
use crate::ports::Devices;

pub(crate) type Native = fn(&mut Context<'_>, &[Value]) -> Outcome;
pub(crate) type Getter = fn(&mut Context<'_>) -> Outcome;

/// A suffix's place among the names of all suffixes, or their number if no type has it.
pub(crate) type SuffixId = u16;

/// What the instructions mean for values other than numbers. The library supplies it.
pub(crate) trait Semantics: Sync {
    fn add(&self, cx: &mut Context<'_>, a: Value, b: Value) -> Outcome;
    fn subtract(&self, cx: &mut Context<'_>, a: Value, b: Value) -> Outcome;
    fn multiply(&self, cx: &mut Context<'_>, a: Value, b: Value) -> Outcome;
    fn divide(&self, cx: &mut Context<'_>, a: Value, b: Value) -> Outcome;
    fn power(&self, cx: &mut Context<'_>, a: Value, b: Value) -> Outcome;
    fn negate(&self, cx: &mut Context<'_>, a: Value) -> Outcome;
    fn equal(&self, cx: &mut Context<'_>, a: Value, b: Value) -> Outcome<bool>;
    fn less(&self, cx: &mut Context<'_>, a: Value, b: Value) -> Outcome<bool>;
    fn truth(&self, cx: &mut Context<'_>, a: Value) -> Outcome<bool>;
    fn number(&self, cx: &Context<'_>, a: Value) -> Outcome<f64>;

    fn get_index(&self, cx: &mut Context<'_>, of: Value, key: Value) -> Outcome;
    fn set_index(&self, cx: &mut Context<'_>, of: Value, key: Value, value: Value) -> Outcome<()>;
    /// `arguments` is `None` where the script has no brackets.
    fn get_suffix(
        &self,
        cx: &mut Context<'_>,
        of: Value,
        id: SuffixId,
        name: &str,
        arguments: Option<&[Value]>,
    ) -> Outcome;
    fn set_suffix(
        &self,
        cx: &mut Context<'_>,
        of: Value,
        id: SuffixId,
        name: &str,
        value: Value,
    ) -> Outcome<()>;

    fn iterate(&self, cx: &mut Context<'_>, collection: Value) -> Outcome;
    fn next_item(&self, cx: &mut Context<'_>, iterator: Value) -> Outcome<Option<Value>>;

    /// The inner loop. It is compiled with the implementation, so that its calls to that are direct.
    fn dispatch(&self, core: &mut Core, devices: &Devices, stop: &mut Option<Stop>) -> Option<Op> {
        core.dispatch(self, devices, stop)
    }
}

/// What the CPU and the library need of the terminal and the volumes. The devices supply it.
pub(crate) trait Peripherals: Sync {
    /// A program's full name and its bytes.
    fn load_script(&self, cx: &mut Context<'_>, path: Value) -> Outcome<(String, Vec<u8>)>;
    /// Whether two such names are of one file, as through a link.
    fn is_same_file(&self, cx: &mut Context<'_>, a: &str, b: &str) -> bool;
    fn take_key(&self, cx: &mut Context<'_>) -> Option<Outcome>;

    /// Makes a Path of a string.
    fn path(&self, cx: &mut Context<'_>, text: Value) -> Outcome;
    /// What PRINT shows.
    fn text(&self, cx: &Context<'_>, object: &DeviceObject) -> String;
    /// What FOR walks over.
    fn items(&self, cx: &mut Context<'_>, object: &DeviceObject) -> Option<Outcome<Vec<Value>>>;
}

/// What one layer gives to scripts, in tables. Names are in lower case.
pub(crate) struct Offer {
    pub(crate) functions: &'static [&'static [(&'static str, Native)]],
    pub(crate) variables: &'static [&'static [(&'static str, Getter)]],
    pub(crate) types: &'static [&'static Type],
}

pub(crate) struct Builtins {
    pub(crate) semantics: &'static dyn Semantics,
    pub(crate) peripherals: &'static dyn Peripherals,
    functions: Vec<(&'static str, Native)>,
    variables: Vec<(&'static str, Getter)>,
    /// By kind.
    types: Vec<&'static Type>,
    /// Sorted.
    suffix_names: Vec<&'static str>,
    /// A row for each kind, and a column for each id.
    suffixes: Vec<Option<&'static Suffix>>,
}

impl Builtins {
    pub(crate) fn new(
        semantics: &'static dyn Semantics,
        peripherals: &'static dyn Peripherals,
        offers: &[&Offer],
    ) -> Self {
        let type_named = |&name| {
            let found = offers.iter().flat_map(|it| it.types).find(|it| it.name == name);
            *found.expect("every kind has a type")
        };
        let types: Vec<&Type> = Kind::NAMES.iter().map(type_named).collect();
        let names = types.iter().flat_map(|kind| kind.all_suffixes()).map(|(name, _)| name);
        let suffix_names = Vec::from_iter(BTreeSet::from_iter(names));
        let mut suffixes = Vec::new();
        for kind in &types {
            let mut row = vec![None; suffix_names.len() + 1];
            for (name, suffix) in kind.all_suffixes() {
                row[suffix_names.partition_point(|&known| known < name)].get_or_insert(suffix);
            }
            suffixes.append(&mut row);
        }
        let functions = offers.iter().flat_map(|it| it.functions.concat()).collect();
        let variables = offers.iter().flat_map(|it| it.variables.concat()).collect();
        Self { semantics, peripherals, functions, variables, types, suffix_names, suffixes }
    }

    pub(crate) fn function(&self, name: &str) -> Option<Native> {
        self.function_at(self.function_place(name))
    }

    /// With none, only a host can supply it.
    #[inline]
    pub(super) fn function_at(&self, place: u16) -> Option<Native> {
        self.functions.get(usize::from(place)).map(|entry| entry.1)
    }

    fn function_place(&self, name: &str) -> u16 {
        self.functions.iter().take_while(|entry| entry.0 != name).count() as u16
    }

    pub(crate) fn variable(&self, name: &str) -> Option<Getter> {
        self.variables.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    /// Of its functions and variables.
    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.functions.iter().map(|it| it.0).chain(self.variables.iter().map(|it| it.0))
    }

    /// `name` may be in any case.
    pub(crate) fn suffix_id(&self, name: &str) -> SuffixId {
        let lower = name.bytes().map(|byte| byte.to_ascii_lowercase());
        let found = self.suffix_names.binary_search_by(|known| known.bytes().cmp(lower.clone()));
        found.unwrap_or(self.suffix_names.len()) as SuffixId
    }

    pub(crate) fn link(&self, code: &Code) {
        if !code.is_linked.get() {
            code.suffixes.iter().for_each(|it| it.place.set(self.suffix_id(&it.name)));
            code.natives.iter().for_each(|it| it.place.set(self.function_place(&it.name)));
            code.is_linked.set(true);
        }
    }
}

impl Context<'_> {
    pub(crate) fn type_of(&self, value: Value) -> &'static Type {
        self.system.builtins.types[Kind::of(self.heap, value) as usize]
    }

    #[inline]
    pub(crate) fn suffix(&self, value: Value, id: SuffixId) -> Option<&'static Suffix> {
        let Builtins { suffix_names, suffixes, .. } = self.system.builtins;
        suffixes[Kind::of(self.heap, value) as usize * (suffix_names.len() + 1) + usize::from(id)]
    }
}
