//! What a body's steps have come to, by name. Unlike a journal, it outlives a restart.

use std::cell::{RefCell, RefMut};
use std::collections::HashMap;
use std::rc::Rc;

use super::strands::{Point, Strands};
use crate::durable::encoding::codes::record_bit;
use crate::durable::encoding::{Error, Reader, Writer, bit, damaged};

/// How many steps, and checkpoints in them, may enclose each other.
const MAX_DEPTH: u32 = 128;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Step(Rc<str>),
    /// With the [path](Strands::path) of its strand. Only those inside a step are kept.
    Checkpoint(Rc<str>),
}

/// One use of a key.
pub(crate) struct Record {
    pub(super) key: Key,
    /// The body has come to it since it last began.
    is_reached: bool,
    pub(super) is_under_way: bool,
    pub(crate) is_finished: bool,
    /// Its result, or else the value of a checkpoint's turn.
    pub(crate) bytes: Option<Vec<u8>>,
    /// That of its body or turn, until it has finished.
    pub(crate) inner: Option<Rc<Ledger>>,
    /// Not saved. A replay brings it back.
    pub(super) point: Option<Point>,
}

/// The records of one key, and how many of them have been reached.
#[derive(Default)]
struct Uses {
    records: Vec<u32>,
    reached: usize,
}

/// The steps of a routine, a state's body, a step or a turn, with those of its branches.
#[derive(Default)]
pub(crate) struct Ledger {
    /// The innermost step that it is in.
    step: Option<Rc<str>>,
    depth: u32,
    records: RefCell<Vec<Record>>,
    uses: RefCell<HashMap<Key, Uses>>,
    pub(crate) strands: RefCell<Strands>,
}

#[derive(Clone, Default, PartialEq, Eq, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct StepNames {
    pub(crate) finished: Vec<String>,
    pub(crate) under_way: Vec<String>,
}

impl Ledger {
    pub(crate) fn outermost() -> Rc<Self> {
        Rc::default()
    }

    pub(super) fn inside(&self, key: &Key) -> Rc<Self> {
        let step = match key {
            Key::Step(name) => Some(name.clone()),
            Key::Checkpoint(_) => self.step.clone(),
        };
        Rc::new(Self { step, depth: self.depth + 1, ..Self::default() })
    }

    pub(crate) fn step(&self) -> Option<&str> {
        self.step.as_deref()
    }

    pub(crate) fn is_in_step(&self) -> bool {
        self.step.is_some()
    }

    /// Has it something to save that no other ledger does?
    pub(crate) fn stands_alone(&self) -> bool {
        self.depth == 0 && !self.records.borrow().is_empty()
    }

    pub(super) fn record(&self, index: u32) -> Option<RefMut<'_, Record>> {
        RefMut::filter_map(self.records.borrow_mut(), |it| it.get_mut(index as usize)).ok()
    }

    /// For a body that begins, perhaps again.
    pub(crate) fn rewind(&self) {
        for record in self.records.borrow_mut().iter_mut() {
            (record.is_reached, record.is_under_way, record.point) = (false, false, None);
        }
        self.uses.borrow_mut().values_mut().for_each(|uses| uses.reached = 0);
        self.strands.take();
    }

    /// Gives the record of the next use of `key`, or `None` if that could change places with the last.
    pub(super) fn reach(&self, key: &Key, point: &Point) -> Option<u32> {
        let (records, mut uses) = (&mut *self.records.borrow_mut(), self.uses.borrow_mut());
        let uses = uses.entry(key.clone()).or_default();
        let last =
            uses.records[..uses.reached].last().and_then(|&it| records[it as usize].point.as_ref());
        if matches!(key, Key::Step(_))
            && last.is_some_and(|it| !self.strands.borrow().is_ordered(it, point))
        {
            return None;
        }
        if uses.reached == uses.records.len() {
            uses.records.push(records.len() as u32);
            let (is_reached, is_under_way, is_finished, bytes, inner, point) = Default::default();
            records.push(Record {
                key: key.clone(),
                is_reached,
                is_under_way,
                is_finished,
                bytes,
                inner,
                point,
            });
        }
        let index = uses.records[uses.reached];
        uses.reached += 1;
        records[index as usize].is_reached = true;
        Some(index)
    }

    pub(crate) fn list(&self, names: &mut StepNames) {
        for record in self.records.borrow().iter() {
            match &record.key {
                Key::Step(name) if record.is_finished => names.finished.push(name.to_string()),
                Key::Step(name) if record.is_under_way => names.under_way.push(name.to_string()),
                _ => {}
            }
            record.inner.iter().for_each(|inner| inner.list(names));
        }
    }

    /// The error completes a sentence about the coroutine.
    pub(crate) fn write(&self, out: &mut Writer) -> Result<(), String> {
        if self.depth > MAX_DEPTH {
            return Err(format!("has steps nested more than {MAX_DEPTH} deep"));
        }
        out.count(self.records.borrow().len());
        for record in self.records.borrow().iter() {
            let (Key::Step(name) | Key::Checkpoint(name)) = &record.key;
            let inner = record.inner.as_ref().filter(|it| !it.records.borrow().is_empty());
            out.number(
                bit(record_bit::CHECKPOINT, matches!(record.key, Key::Checkpoint(_)))
                    | bit(record_bit::FINISHED, record.is_finished)
                    | bit(record_bit::REACHED, record.is_reached)
                    | bit(record_bit::UNDER_WAY, record.is_under_way)
                    | bit(record_bit::HAS_BYTES, record.bytes.is_some())
                    | bit(record_bit::HAS_LEDGER, inner.is_some()),
            );
            out.bytes(name.as_bytes());
            record.bytes.iter().for_each(|bytes| out.bytes(bytes));
            inner.map_or(Ok(()), |inner| inner.write(out))?;
        }
        Ok(())
    }

    pub(crate) fn read(saved: &mut Reader<'_>) -> Result<Rc<Self>, Error> {
        Self::outermost().fill(saved)
    }

    fn fill(self: Rc<Self>, saved: &mut Reader<'_>) -> Result<Rc<Self>, Error> {
        if self.depth > MAX_DEPTH {
            return Err(damaged("steps are nested too deep"));
        }
        for index in 0..saved.count()? as u32 {
            let (flags, name) = (saved.flags(record_bit::ALL)?, saved.text()?.into());
            let key = if flags.has(record_bit::CHECKPOINT) {
                Key::Checkpoint(name)
            } else {
                Key::Step(name)
            };
            let record = Record {
                is_reached: flags.has(record_bit::REACHED),
                is_under_way: flags.has(record_bit::UNDER_WAY),
                is_finished: flags.has(record_bit::FINISHED),
                bytes: flags
                    .has(record_bit::HAS_BYTES)
                    .then(|| saved.sized())
                    .transpose()?
                    .map(<[u8]>::to_vec),
                inner: flags
                    .has(record_bit::HAS_LEDGER)
                    .then(|| self.inside(&key).fill(saved))
                    .transpose()?,
                point: None,
                key,
            };
            let mut uses = self.uses.borrow_mut();
            let uses = uses.entry(record.key.clone()).or_default();
            uses.records.push(index);
            uses.reached += usize::from(record.is_reached);
            let records = &mut *self.records.borrow_mut();
            // Most ledgers are short, and a first push would make room for four.
            records.reserve_exact(usize::from(records.is_empty()));
            records.push(record);
        }
        Ok(self)
    }
}
