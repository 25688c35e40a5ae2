//! In a hash table, each slot is on exactly one chain: that of its bucket, or the free one.

use crate::memory::{Lexicon, Value};

pub(super) fn is_sound(table: &Lexicon) -> bool {
    let has_buckets = match table.buckets.len() {
        0 => table.slots.is_empty(),
        count => count.is_power_of_two(),
    };
    let mut is_unseen = vec![true; table.slots.len()];
    let chains = table.buckets.iter().enumerate().map(|(bucket, &link)| (Some(bucket), link));
    for (bucket, mut link) in chains.chain([(None, table.free)]) {
        while let Some(place) = (link as usize).checked_sub(1) {
            if !is_unseen.get_mut(place).is_some_and(std::mem::take) {
                return false;
            }
            let slot = &table.slots[place];
            if (slot.key != Value::Unset).then(|| table.bucket(slot.hash)) != bucket {
                return false;
            }
            link = slot.next;
        }
    }
    has_buckets && !is_unseen.contains(&true) && table.entries().count() == table.len()
}
