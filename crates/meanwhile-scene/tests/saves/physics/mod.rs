//! Bodies, contacts, joints, characters and the mouse, through a save.

mod damage;
mod exact;
mod mouse;
mod part;
mod upgrades;
mod yard;
