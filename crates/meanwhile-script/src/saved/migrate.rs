//! Brings a CPU that was saved in an earlier format, and has been checked, up to date.

use std::mem;

use crate::memory::{Heap, Object};

pub(super) fn from(format: u16, heap: &mut Heap) {
    if format < 2 {
        refile_keys(heap);
    }
}

/// Format 1 hashed vectors and times by their place in the heap.
fn refile_keys(heap: &mut Heap) {
    for place in 0..heap.lexicons.items.len() {
        let mut lexicon = mem::take(&mut heap.lexicons.items[place]);
        lexicon.refile_by_value(heap);
        heap.lexicons.items[place] = lexicon;
    }
    for place in 0..heap.objects.items.len() {
        let mut object = mem::take(&mut heap.objects.items[place]);
        if let Object::UniqueSet(set) = &mut object {
            set.refile_by_value(heap);
        }
        heap.objects.items[place] = object;
    }
}
