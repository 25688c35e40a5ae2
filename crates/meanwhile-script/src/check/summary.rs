//! What is kept of a file once it has been walked: what it gives to others, and wants of them.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::source::Offset;
use crate::syntax::ast::Name;
use crate::vocabulary::Arity;

pub(super) type Names = HashSet<Rc<str>>;

#[derive(Default)]
pub(super) struct Summary {
    /// It has `@lazyglobal off`.
    pub(super) is_strict: bool,
    /// Statements are missing from it, as they did not parse.
    pub(super) is_partial: bool,
    /// Of the file as a program. `None`, here and below, if it cannot be told.
    pub(super) arity: Option<Arity>,

    /// Its global variables, functions and locks.
    pub(super) variables: Names,
    pub(super) functions: HashMap<Rc<str>, Option<Arity>>,
    pub(super) locks: Names,
    /// The names of all its local things.
    pub(super) locals: Names,
    /// Names that it tests with DEFINED or unlocks, and so expects another file to make.
    pub(super) expected: Names,

    /// Of the names that are no local's.
    pub(super) uses: Vec<(Name, Use)>,
    pub(super) runs: Vec<Run>,
    /// The stems of the strings that it passes to functions, which may make or look for such a file.
    pub(super) file_stems: HashSet<String>,
    /// It changes the current folder, or copies files whose names it computes.
    pub(super) moves_about: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    /// `is_for_others` in a function that the file itself is not known to call.
    Read {
        is_for_others: bool,
    },
    Set,
    Call {
        arguments: usize,
    },
    Defined,
    /// The statement `continue.`
    Continue,
}

pub(super) struct Run {
    pub(super) at: Offset,
    /// `None` if it is computed.
    pub(super) path: Option<Rc<str>>,
    pub(super) arguments: usize,
    /// It is one of the file's outermost statements.
    pub(super) is_sure: bool,
}

/// A file's name without its folder or extension, in lower case.
pub(super) fn stem(path: &str) -> String {
    let name = path.rsplit(['/', ':']).next().unwrap_or(path);
    name.split('.').next().unwrap_or(name).to_lowercase()
}
