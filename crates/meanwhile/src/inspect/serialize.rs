//! What serde cannot derive for a dump or a history.

use serde::{Serialize, Serializer};

use crate::Pass;
use crate::ids::Site;

pub(super) fn line<S: Serializer>(at: &Site, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(at)
}

pub(super) fn maybe_line<S: Serializer>(
    at: &Option<Site>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    at.map(ToString::to_string).serialize(serializer)
}

impl Serialize for Pass {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let name = ["Fixed", "Update", "Late", "EndOfFrame"][*self as usize];
        serializer.serialize_unit_variant("Pass", *self as u32, name)
    }
}
