//! Paths, and what scripts do with them.

mod copying;
mod disk;
mod functions;
mod items;
mod path;
mod volumes;

pub(super) use copying::{copy, rename};
pub(super) use disk::Disk;
pub(super) use functions::{
    change_folder, compile, create, create_folder, delete, exists, is_same_file, log, open, path,
    read_file, read_json, script_path, write_json,
};
pub(super) use items::{CONTENT, FILE, FOLDER, items, lines};
pub(super) use path::PATH;
pub(super) use volumes::{ARCHIVE, LOCAL_VOLUME, path_text, switch, volume, volume_name};

use crate::memory::Path;
