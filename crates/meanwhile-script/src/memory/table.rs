//! The hash table behind Lexicon and UniqueSet.
//!
//! Entries stay in their slots, and a new one takes the slot freed last, which gives kOS's order.
//! The chains are plain data too, so a search costs the same on every platform, and a script that
//! makes its keys collide pays for it.

use super::{Collectable, Heap, Object, Value, case, size};

/// A slot's place plus one, or zero for none.
type Link = u32;

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Slot {
    /// `Unset` in a free slot.
    pub(crate) key: Value,
    pub(crate) value: Value,
    pub(crate) hash: u32,
    /// The next in its bucket, or the next free one.
    pub(crate) next: Link,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Lexicon {
    pub(crate) slots: Vec<Slot>,
    /// None, or a power of two of them.
    pub(crate) buckets: Vec<Link>,
    pub(crate) free: Link,
    length: u32,
    version: u32,
    pub(crate) is_case_sensitive: bool,
}

/// The result of a search.
pub(crate) struct Probe {
    pub(crate) place: Option<usize>,
    hash: u32,
    /// Bytes looked at.
    pub(crate) work: usize,
}

impl Lexicon {
    /// The memory that one entry takes, with its share of the buckets.
    pub(crate) const ENTRY_BYTES: usize = size::nominal::<Slot>(40) + 2 * size::nominal::<Link>(4);

    pub(crate) fn len(&self) -> usize {
        self.length as usize
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (Value, Value)> {
        (0..self.slots.len()).filter_map(|place| self.entry(place))
    }

    pub(crate) fn trace(&self, visit: &mut impl FnMut(Value)) {
        for slot in &self.slots {
            visit(slot.key);
            visit(slot.value);
        }
    }

    /// Free ones included.
    pub(crate) fn slot_count(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub(crate) fn entry(&self, place: usize) -> Option<(Value, Value)> {
        self.slots
            .get(place)
            .filter(|slot| !matches!(slot.key, Value::Unset))
            .map(|slot| (slot.key, slot.value))
    }

    pub(crate) fn version(&self) -> u32 {
        self.version
    }

    #[inline]
    pub(crate) fn value_mut(&mut self, place: usize) -> &mut Value {
        &mut self.slots[place].value
    }

    #[inline]
    pub(crate) fn find(&self, heap: &Heap, key: Value) -> Probe {
        match key {
            Value::Text(id) => self.find_text(heap, &heap.texts[id], heap.texts[id].is_ascii()),
            _ => self.find_other(heap, key),
        }
    }

    #[inline]
    pub(crate) fn find_text(&self, heap: &Heap, text: &str, is_ascii: bool) -> Probe {
        let hash = match (self.is_case_sensitive, is_ascii) {
            (true, _) => hash_bytes(text.as_bytes(), 0),
            (false, true) => hash_bytes(text.as_bytes(), u64::from_ne_bytes([0x20; 8])),
            (false, false) => {
                text.chars().fold(0, |hash, letter| mix(hash, case::upper(letter).into()))
            }
        };
        self.walk(hash, text.len(), |key| {
            let Value::Text(id) = key else { return false };
            let known = &*heap.texts[id];
            known == text || !self.is_case_sensitive && case::equal(known, text)
        })
    }

    fn find_other(&self, heap: &Heap, key: Value) -> Probe {
        let object = Object::of(heap, key);
        let bits = match (key, object) {
            // Adding zero makes the two zeros one.
            (Value::Number(number), _) => (number + 0.0).to_bits(),
            (Value::Boolean(truth), _) => truth.into(),
            (_, Some(Object::Vector(parts))) => {
                parts.iter().fold(0, |hash, part| mix(hash, (part + 0.0).to_bits()))
            }
            (_, Some(Object::TimeStamp(seconds) | Object::TimeSpan(seconds))) => {
                (seconds + 0.0).to_bits()
            }
            (_, Some(Object::Host(object))) => object.id(),
            (_, Some(Object::Device(device))) => {
                let (number, bytes) = device.identity();
                mix(number.into(), hash_bytes(bytes, 0))
            }
            (Value::List(id) | Value::Lexicon(id) | Value::Object(id) | Value::Closure(id), _) => {
                id.into()
            }
            (Value::Builtin(id) | Value::Bound(id) | Value::Method(id), _) => id.into(),
            _ => 0,
        };
        self.walk(mix(0, bits), object.map_or(0, Object::handle_bytes), |known| {
            known == key
                || object.zip(Object::of(heap, known)).is_some_and(|(a, b)| a.is_same_key(b))
        })
    }

    #[inline]
    fn walk(&self, hash: u64, key_bytes: usize, is_wanted: impl Fn(Value) -> bool) -> Probe {
        let hash = (hash ^ (hash >> 32)) as u32;
        let mut probe = Probe { place: None, hash, work: key_bytes };
        let mut link = self.buckets.get(self.bucket(hash)).copied().unwrap_or(0);
        while let Some(slot) = self.slots.get((link as usize).wrapping_sub(1)) {
            if slot.hash == hash {
                if is_wanted(slot.key) {
                    probe.place = Some(link as usize - 1);
                    break;
                }
                probe.work += key_bytes;
            }
            probe.work += size::VALUE;
            link = slot.next;
        }
        probe
    }

    #[inline]
    pub(crate) fn bucket(&self, hash: u32) -> usize {
        hash as usize & self.buckets.len().wrapping_sub(1)
    }

    /// Adds the key that `probe` did not find.
    pub(crate) fn insert(&mut self, probe: &Probe, key: Value, value: Value) {
        let slot = Slot { key, value, hash: probe.hash, next: 0 };
        let place = match (self.free as usize).checked_sub(1) {
            Some(place) => {
                self.free = std::mem::replace(&mut self.slots[place], slot).next;
                place
            }
            None => {
                if 2 * self.slots.len() >= self.buckets.len() {
                    self.buckets = vec![0; (2 * self.buckets.len()).max(8)];
                    (0..self.slots.len()).for_each(|place| self.link(place));
                }
                self.slots.push(slot);
                self.slots.len() - 1
            }
        };
        self.link(place);
        self.length += 1;
        self.version = self.version.wrapping_add(1);
    }

    fn link(&mut self, place: usize) {
        let bucket = self.bucket(self.slots[place].hash);
        self.slots[place].next = std::mem::replace(&mut self.buckets[bucket], place as Link + 1);
    }

    /// Files each vector and time under its value, which saves of format 1 did not.
    #[cfg(feature = "serde")]
    pub(crate) fn refile_by_value(&mut self, heap: &Heap) {
        for slot in &mut self.slots {
            if let Some(Object::Vector(_) | Object::TimeStamp(_) | Object::TimeSpan(_)) =
                Object::of(heap, slot.key)
            {
                slot.hash = Self::default().find(heap, slot.key).hash;
            }
        }
        self.buckets.fill(0);
        for place in 0..self.slots.len() {
            if self.entry(place).is_some() {
                self.link(place);
            }
        }
    }

    /// Removes what `probe` found, if anything.
    pub(crate) fn remove(&mut self, probe: &Probe) -> bool {
        let Some(place) = probe.place else { return false };
        let (removed, after) = (place as Link + 1, self.slots[place].next);
        let bucket = self.bucket(probe.hash);
        let mut link = &mut self.buckets[bucket];
        while *link != removed {
            let next = *link as usize - 1;
            link = &mut self.slots[next].next;
        }
        *link = after;
        self.slots[place] =
            Slot { key: Value::Unset, value: Value::Unset, hash: 0, next: self.free };
        self.free = removed;
        self.length -= 1;
        self.version = self.version.wrapping_add(1);
        true
    }

    pub(crate) fn clear(&mut self) {
        *self = Self { version: self.version.wrapping_add(1), ..Self::new(self.is_case_sensitive) };
    }

    pub(crate) fn new(is_case_sensitive: bool) -> Self {
        Self { is_case_sensitive, ..Self::default() }
    }

    /// The same entries in the same order, with no gaps.
    pub(crate) fn compacted(&self) -> Self {
        let mut copy = Self::new(self.is_case_sensitive);
        for slot in self.slots.iter().filter(|slot| !matches!(slot.key, Value::Unset)) {
            copy.insert(&Probe { place: None, hash: slot.hash, work: 0 }, slot.key, slot.value);
        }
        copy
    }
}

impl Collectable for Lexicon {
    const SIZE: usize = size::nominal::<Self>(64);

    fn bytes(&self) -> usize {
        self.slots.len() * Self::ENTRY_BYTES
    }
}

#[inline]
fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

/// `blur` is set in every word. With bit 5 of each byte set, ASCII letters lose their case.
#[inline]
fn hash_bytes(bytes: &[u8], blur: u64) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let hash = words
        .iter()
        .fold(bytes.len() as u64, |hash, &word| mix(hash, u64::from_le_bytes(word) | blur));
    let last = match (rest.first_chunk(), rest.last_chunk()) {
        (Some(&low), Some(&high)) => {
            u64::from(u32::from_le_bytes(low)) | u64::from(u32::from_le_bytes(high)) << 32
        }
        _ => rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    mix(hash, last | blur)
}
