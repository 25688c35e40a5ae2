//! The scene's frame, and the coming and going of its objects.

mod growth;
mod passes;
mod physics;
mod queries;
mod saves;

use crate::table::Table;

pub fn run(table: &mut Table) {
    passes::run(table);
    physics::run(table);
    queries::run(table);
    growth::run(table);
    saves::run(table);
}
