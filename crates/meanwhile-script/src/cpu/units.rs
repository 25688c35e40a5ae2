//! The programs that a CPU has loaded.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use super::globals::Globals;
use crate::compiler::Code;
use crate::memory::Value;
use crate::program::Program;

/// A program, as one CPU has linked it.
#[derive(Clone)]
pub(crate) struct Unit {
    pub(crate) code: Rc<Code>,
    /// The CPU's place for each of the code's globals.
    pub(crate) globals: Vec<u32>,
    /// The code's texts that have been put on the heap. It grows as they are used.
    pub(crate) texts: Vec<Value>,
    /// RUN compiled it in this program, and will not compile that file again.
    pub(crate) is_cached: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Units {
    pub(crate) loaded: Vec<Option<Unit>>,
}

impl Units {
    pub(super) fn load(&mut self, program: &Program, globals: &mut Globals) -> u32 {
        let code = program.0.clone();
        let unit = Unit {
            globals: globals.link(&code.globals),
            code,
            texts: Vec::new(),
            is_cached: false,
        };
        let free = self.loaded.iter().position(Option::is_none);
        let place = free.unwrap_or(self.loaded.len());
        if free.is_none() {
            self.loaded.reserve_exact(place / 2 + 1);
            self.loaded.push(None);
        }
        self.loaded[place] = Some(unit);
        place as u32
    }

    /// Those that RUN has compiled in this program, with their places.
    pub(super) fn cached(&self) -> impl Iterator<Item = (u32, &Code)> {
        let units = (0..).zip(&self.loaded);
        units.filter_map(|(place, unit)| {
            Some((place, &*unit.as_ref().filter(|it| it.is_cached)?.code))
        })
    }

    pub(super) fn find_cached(&self, name: &str) -> Option<u32> {
        self.cached().find(|(_, code)| *code.source.name == *name).map(|(place, _)| place)
    }

    /// From here on, RUN compiles each file afresh.
    pub(super) fn forget_files(&mut self) {
        self.loaded.iter_mut().flatten().for_each(|unit| unit.is_cached = false);
    }

    pub(super) fn bytes(&self) -> usize {
        self.loaded.iter().flatten().map(|unit| unit.code.bytes()).sum()
    }
}

impl Index<u32> for Units {
    type Output = Unit;
    #[inline(always)]
    fn index(&self, unit: u32) -> &Unit {
        self.loaded[unit as usize].as_ref().expect("a unit stays while a closure of it does")
    }
}

impl IndexMut<u32> for Units {
    #[inline]
    fn index_mut(&mut self, unit: u32) -> &mut Unit {
        self.loaded[unit as usize].as_mut().expect("a unit stays while a closure of it does")
    }
}
