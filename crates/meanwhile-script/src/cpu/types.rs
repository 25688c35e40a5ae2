//! Types, as tables of suffixes.

use super::{Context, Outcome};
use crate::memory::Value;

type Get = fn(&mut Context<'_>, Value) -> Outcome;
type Set = fn(&mut Context<'_>, Value, Value) -> Outcome<()>;
type Call = fn(&mut Context<'_>, Value, &[Value]) -> Outcome;

pub(crate) struct Type {
    pub(crate) name: &'static str,
    pub(crate) parent: Option<&'static Type>,
    pub(crate) suffixes: &'static [Suffix],
}

impl Type {
    /// Itself, and then its ancestors.
    pub(crate) fn lineage(&'static self) -> impl Iterator<Item = &'static Type> {
        std::iter::successors(Some(self), |kind| kind.parent)
    }

    /// Under each of their names. Its own come before those it inherits.
    pub(crate) fn all_suffixes(
        &'static self,
    ) -> impl Iterator<Item = (&'static str, &'static Suffix)> {
        let suffixes = self.lineage().flat_map(|kind| kind.suffixes);
        suffixes.flat_map(|suffix| suffix.names.split('/').map(move |name| (name, suffix)))
    }
}

pub(crate) struct Suffix {
    /// In lower case, with `/` between aliases.
    names: &'static str,
    pub(crate) access: Access,
}

pub(crate) enum Access {
    Property(Get, Option<Set>),
    Method { min: usize, max: usize, call: Call },
}

impl Suffix {
    pub(crate) const fn get(names: &'static str, get: Get) -> Self {
        Self { names, access: Access::Property(get, None) }
    }

    pub(crate) const fn property(names: &'static str, get: Get, set: Set) -> Self {
        Self { names, access: Access::Property(get, Some(set)) }
    }

    /// `call` is given between `min` and `max` arguments.
    pub(crate) const fn method(names: &'static str, min: usize, max: usize, call: Call) -> Self {
        Self { names, access: Access::Method { min, max, call } }
    }
}
