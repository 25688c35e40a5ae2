//! What the library and the devices remember outside the heap.

use std::collections::BTreeMap;

use super::{Path, Value};

/// What the library remembers outside the heap.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct LibraryState {
    /// Made on first use, as most CPUs never need it.
    pub(crate) random: Option<Box<Random>>,
    /// The host's budget for a tick, once a script has put its own in the limits.
    pub(crate) host_ipu: Option<u32>,
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Random {
    pub(crate) unnamed: Generator,
    pub(crate) named: BTreeMap<String, Generator>,
    /// What the named ones take.
    pub(crate) bytes: usize,
}

/// Knuth's subtractive generator, seeded as in .NET, so a seed gives the numbers that it gives in kOS.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Generator {
    /// 55 numbers.
    pub(crate) ring: Vec<i32>,
    pub(crate) next: usize,
}

/// What a script has changed about its devices. Plain data.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct DeviceState {
    pub(crate) folder: Path,
    /// The names that the script has given to volumes, by number.
    pub(crate) names: Vec<Option<Box<str>>>,
    pub(crate) screen: Screen,
}

impl DeviceState {
    /// Has the script asked for the terminal's resize watchers?
    pub(crate) fn is_watched(&self) -> bool {
        self.screen.reported_size.is_some()
    }

    pub(crate) fn after_reboot(self) -> Self {
        Self { names: self.names, ..Self::default() }
    }
}

/// What a script has set. Apart from the size, it is only remembered.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Screen {
    pub(crate) size: (u16, u16),
    pub(crate) is_reversed: bool,
    pub(crate) beeps_visibly: bool,
    pub(crate) brightness: f64,
    pub(crate) character_height: u8,
    /// Taken from the terminal by `haschar`.
    pub(crate) next_key: Option<char>,
    /// A UniqueSet of delegates. The collector keeps it once there is a `reported_size`.
    pub(crate) watchers: Option<Value>,
    /// The size that the watchers know of, once the script has asked for them.
    pub(crate) reported_size: Option<(u16, u16)>,
}

impl Screen {
    /// In columns or rows. A host may allocate a cell for each place.
    pub(crate) const LARGEST: u16 = 1_000;
}

impl Default for Screen {
    fn default() -> Self {
        Self {
            size: (50, 36),
            is_reversed: false,
            beeps_visibly: false,
            brightness: 0.7,
            character_height: 12,
            next_key: None,
            watchers: None,
            reported_size: None,
        }
    }
}
