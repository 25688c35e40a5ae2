//! Every value names an object that is there, and every object is one that the library could make.

use super::{system, table};
use crate::cpu::Core;
use crate::error::Error;
use crate::memory::{Arena, Closure, Collectable, DeviceObject, Heap, Id, Object, Value};
use crate::saved::require;

/// Which places of each arena are in use.
pub(super) struct Live {
    texts: Vec<bool>,
    lists: Vec<bool>,
    lexicons: Vec<bool>,
    objects: Vec<bool>,
    closures: Vec<bool>,
    cells: Vec<bool>,
}

fn in_use<T: Collectable>(arena: &Arena<T>) -> Result<Vec<bool>, Error> {
    let mut in_use = vec![true; arena.items.len()];
    for &id in &arena.free {
        let was_in_use = in_use.get_mut(id as usize).is_some_and(std::mem::take);
        require(was_in_use && arena[id].bytes() == 0, "a free place in its heap is not free")?;
    }
    Ok(in_use)
}

fn used<'a, T>(arena: &'a Arena<T>, in_use: &'a [bool]) -> impl Iterator<Item = &'a T> {
    arena.items.iter().zip(in_use).filter_map(|(item, &is_used)| is_used.then_some(item))
}

impl Live {
    pub(super) fn of(heap: &Heap) -> Result<Self, Error> {
        Ok(Self {
            texts: in_use(&heap.texts)?,
            lists: in_use(&heap.lists)?,
            lexicons: in_use(&heap.lexicons)?,
            objects: in_use(&heap.objects)?,
            closures: in_use(&heap.closures)?,
            cells: in_use(&heap.cells)?,
        })
    }

    fn has(&self, value: Value) -> bool {
        let is_in = |arena: &[bool], id: Id| arena.get(id as usize) == Some(&true);
        match value {
            Value::Number(number) => number.is_finite(),
            Value::Boolean(_) | Value::Unset => true,
            Value::Text(id) | Value::Builtin(id) => is_in(&self.texts, id),
            Value::List(id) | Value::Bound(id) | Value::Method(id) => is_in(&self.lists, id),
            Value::Lexicon(id) => is_in(&self.lexicons, id),
            Value::Object(id) => is_in(&self.objects, id),
            Value::Closure(id) | Value::Lock(id) => is_in(&self.closures, id),
            Value::Cell(id) => is_in(&self.cells, id),
        }
    }

    pub(super) fn check(&self, values: impl IntoIterator<Item = Value>) -> Result<(), Error> {
        let are_there = values.into_iter().all(|value| self.has(value));
        require(are_there, "a value is missing from its heap, or is not finite")
    }
}

pub(super) fn contents(core: &Core, live: &Live, volumes: u32) -> Result<(), Error> {
    let heap = &core.heap;
    live.check(core.stack.iter().copied())?;
    live.check(used(&heap.cells, &live.cells).copied())?;
    live.check(used(&heap.lists, &live.lists).flat_map(|list| &list.items).copied())?;
    for closure in used(&heap.closures, &live.closures) {
        require(fits_its_function(core, closure), "a delegate does not fit its function")?;
        live.check(closure.cells.iter().copied().map(Value::Cell))?;
    }
    let mut held = Vec::new();
    for lexicon in used(&heap.lexicons, &live.lexicons) {
        require(table::is_sound(lexicon), "a Lexicon's table is broken")?;
        lexicon.trace(&mut |value| held.push(value));
        live.check(held.drain(..))?;
    }
    for it in used(&heap.objects, &live.objects) {
        object(it, volumes)?;
        it.trace(&mut |value| held.push(value));
        live.check(held.drain(..))?;
    }
    Ok(())
}

fn fits_its_function(core: &Core, closure: &Closure) -> bool {
    let unit = core.units.loaded.get(closure.unit as usize).and_then(Option::as_ref);
    let function = unit.and_then(|unit| unit.code.functions.get(closure.function as usize));
    function.is_some_and(|function| function.captures.len() == closure.cells.len())
}

fn object(object: &Object, volumes: u32) -> Result<(), Error> {
    let are_finite = |numbers: &[f64]| numbers.iter().all(|number| number.is_finite());
    let is_sound = match object {
        Object::UniqueSet(set) => table::is_sound(set),
        Object::Range(it) => are_finite(&[it.stop - it.start, it.step]) && it.step >= 1.0,
        Object::Iterator(cursor) => cursor.steps < u64::MAX / 2,
        Object::Vector(vector) => are_finite(vector),
        Object::Direction(direction) => are_finite(&direction.angles()),
        Object::TimeStamp(seconds) | Object::TimeSpan(seconds) => seconds.is_finite(),
        Object::Device(DeviceObject::Volume(number)) => return system::volume(*number, volumes),
        Object::Device(
            DeviceObject::Path(path) | DeviceObject::File(path) | DeviceObject::Folder(path),
        ) => return system::path(path, volumes),
        Object::Device(DeviceObject::Terminal | DeviceObject::Input | DeviceObject::Content(_))
        | Object::Constant
        | Object::Config
        | Object::Version
        | Object::Queue(_)
        | Object::Stack(_)
        | Object::Pid(_)
        | Object::Host(_) => true,
    };
    require(is_sound, "a structure holds what none can")
}
