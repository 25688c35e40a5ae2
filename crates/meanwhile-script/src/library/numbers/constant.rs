//! CONSTANT.

use std::f64::consts::{E, PI};

use crate::cpu::Getter;
use crate::library::{Native, Object, STRUCTURE, Suffix, Type, arguments};
use crate::memory::Value;

pub(in crate::library) static FUNCTIONS: &[(&str, Native)] = &[("constant", |cx, given| {
    arguments::count("constant", given, 0, 0)?;
    Ok(cx.heap.object(Object::Constant))
})];

pub(in crate::library) static VARIABLES: &[(&str, Getter)] =
    &[("constant", |cx| Ok(cx.heap.object(Object::Constant)))];

macro_rules! constants {
    ($($name:literal = $number:expr,)*) => {
        &[$(Suffix::get($name, |_, _| Ok(Value::Number($number))),)*]
    };
}

pub(in crate::library) static CONSTANT: Type = Type {
    name: "Constant",
    parent: Some(&STRUCTURE),
    suffixes: constants! {
        "g" = 6.673_84e-11,
        "g0" = 9.806_65,
        "e" = E,
        "pi" = PI,
        "c" = 299_792_458.0,
        "atmtokpa" = 101.325,
        "kpatoatm" = 1.0 / 101.325,
        "degtorad" = PI / 180.0,
        "radtodeg" = 180.0 / PI,
        "avogadro" = 6.022_140_76e23,
        "boltzmann" = 1.380_649e-23,
        "idealgas" = 8.314_462_153_24,
    },
};
