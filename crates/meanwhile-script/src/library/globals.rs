//! The built-in functions and variables, by name.

use super::numbers::{constant, math, random};
use super::{collections, delegate, pid, space, system, time};
use crate::cpu::{Context, Outcome};
use crate::devices;
use crate::memory::Value;

pub(crate) type Native = fn(&mut Context<'_>, &[Value]) -> Outcome;
pub(super) type Getter = fn(&mut Context<'_>) -> Outcome;

static FUNCTIONS: &[&[(&str, Native)]] = &[
    math::FUNCTIONS,
    random::FUNCTIONS,
    constant::FUNCTIONS,
    collections::FUNCTIONS,
    pid::FUNCTIONS,
    space::vector::FUNCTIONS,
    space::direction::FUNCTIONS,
    time::FUNCTIONS,
    delegate::FUNCTIONS,
    system::FUNCTIONS,
];

static VARIABLES: &[&[(&str, Getter)]] =
    &[constant::VARIABLES, time::VARIABLES, delegate::VARIABLES, system::VARIABLES];

fn functions() -> impl Iterator<Item = &'static (&'static str, Native)> {
    FUNCTIONS.iter().copied().flatten().chain(devices::FUNCTIONS)
}

fn variables() -> impl Iterator<Item = &'static (&'static str, Getter)> {
    VARIABLES.iter().copied().flatten().chain(devices::VARIABLES)
}

/// Here and below, `name` is in lower case.
pub(crate) fn function(name: &str) -> Option<Native> {
    functions().find(|entry| entry.0 == name).map(|entry| entry.1)
}

pub(crate) fn variable(name: &str) -> Option<Getter> {
    variables().find(|entry| entry.0 == name).map(|entry| entry.1)
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    functions().map(|entry| entry.0).chain(variables().map(|entry| entry.0))
}

#[test]
fn the_vocabulary_lists_exactly_these_functions_and_knows_what_they_take() {
    use std::collections::BTreeSet;

    use crate::{Cpu, Host, Program, vocabulary};

    let names = BTreeSet::from_iter(functions().map(|entry| entry.0));
    assert_eq!(names, vocabulary::library_functions().collect());
    assert!(variables().all(|it| vocabulary::variable(it.0).is_some()));
    for (name, given) in names.iter().flat_map(|name| (0..8).map(move |given| (name, given))) {
        let source = format!("set x to {name}({}).", vec!["1"; given].join(", "));
        let mut cpu = Cpu::new(&Host::new());
        cpu.start(&mut (), &Program::compile("test.ks", &source).unwrap(), &[]).unwrap();
        let is_refused = cpu.tick(&mut (), 0.02).is_err_and(|it| it.message().contains("` takes "));
        let is_allowed = vocabulary::function(name).unwrap().arity.allows(given);
        assert_eq!(
            is_refused,
            !is_allowed || *name == "pidloop" && matches!(given, 2 | 4),
            "{source}"
        );
    }
}
