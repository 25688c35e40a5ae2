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
    change_folder, compile, create, create_folder, delete, exists, log, open, path, read_json,
    script_path, write_json,
};
pub(crate) use functions::{is_same_file, load_script};
pub(super) use items::{CONTENT, FILE, FOLDER, ITEM, items, lines};
pub(super) use path::PATH;
pub(crate) use path::Path;
pub(super) use volumes::{ARCHIVE, LOCAL_VOLUME, path_text, switch, volume, volume_name};
