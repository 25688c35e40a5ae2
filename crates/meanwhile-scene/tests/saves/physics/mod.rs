//! Bodies, contacts, joints, characters and the mouse, through a save.

mod damage;
mod exact;
mod mouse;
pub(crate) mod part;
mod upgrades;
mod yard;
