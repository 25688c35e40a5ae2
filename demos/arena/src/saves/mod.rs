//! What the host does with saves: a file, and a rewind.

pub(crate) mod file;
mod history;
mod timeline;

pub(crate) use history::History;
pub(crate) use timeline::{Notice, Timeline};
