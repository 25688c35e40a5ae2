//! Names that are written once, and after that as a number.
//!
//! The number counts from 1, and 0 is no name. One that has not come before is followed by its text.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::rc::Rc;

use super::{Error, Reader, Writer, damaged};

/// For names that the game has chosen. The standard hash would be a third of saving a machine.
pub(crate) type ByName<K, V> = HashMap<K, V, BuildHasherDefault<Fnv>>;

#[derive(Default)]
pub(crate) struct Fnv(u64);

impl Hasher for Fnv {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        bytes
            .iter()
            .for_each(|&byte| self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3));
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

#[derive(Default)]
pub(crate) struct WrittenNames(ByName<Rc<str>, usize>);

impl WrittenNames {
    pub(crate) fn write(&mut self, out: &mut Writer, name: Option<&str>) {
        let Some(name) = name else { return out.byte(0) };
        if let Some(&number) = self.0.get(name) {
            return out.count(number);
        }
        self.0.insert(name.into(), self.0.len() + 1);
        out.count(self.0.len());
        out.bytes(name.as_bytes());
    }
}

#[derive(Default)]
pub(crate) struct ReadNames(Vec<Rc<str>>);

impl ReadNames {
    pub(crate) fn optional(&mut self, saved: &mut Reader<'_>) -> Result<Option<Rc<str>>, Error> {
        let Some(place) = saved.number::<usize>()?.checked_sub(1) else { return Ok(None) };
        if place == self.0.len() {
            self.0.push(saved.text()?.into());
        }
        self.0.get(place).cloned().map(Some).ok_or_else(|| damaged("a name is out of order"))
    }

    pub(crate) fn read(&mut self, saved: &mut Reader<'_>) -> Result<Rc<str>, Error> {
        self.optional(saved)?.ok_or_else(|| damaged("a name is missing"))
    }
}
