//! Finds a name that is one slip away from another, in time that does not grow with their number.

use std::collections::HashMap;

/// A shorter name is near too many others, and nobody mistypes a longer one.
const LENGTHS: std::ops::RangeInclusive<usize> = 4..=32;

/// Names, each under itself and under all that it becomes with one letter dropped.
pub(super) struct Spelling<'a>(HashMap<String, &'a str>);

fn shortenings(name: &str) -> impl Iterator<Item = String> {
    let dropped =
        name.char_indices().map(|(at, it)| [&name[..at], &name[at + it.len_utf8()..]].concat());
    let all = std::iter::once(name.to_owned()).chain(dropped);
    LENGTHS.contains(&name.len()).then_some(all).into_iter().flatten()
}

impl<'a> Spelling<'a> {
    pub(super) fn new(names: impl Iterator<Item = &'a str>) -> Self {
        let mut index = HashMap::new();
        for name in names {
            for key in shortenings(name) {
                let known = index.entry(key).or_insert(name);
                *known = name.min(*known);
            }
        }
        Self(index)
    }

    pub(super) fn near(&self, name: &str) -> Option<&'a str> {
        let mut found = shortenings(name).filter_map(|key| self.0.get(&key).copied());
        found.find(|near| strsim::osa_distance(name, near) == 1)
    }
}
