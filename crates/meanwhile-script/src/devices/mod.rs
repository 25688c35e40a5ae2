//! The functions and structures by which scripts reach a terminal and volumes.

mod commands;
mod files;
mod terminal;

pub(crate) use terminal::take_resize;

use crate::cpu::{Context, Getter, Native, Offer, Outcome, Peripherals, Type};
use crate::memory::{DeviceObject, Path, Value};

/// What a function gives when it has nothing to give.
const NOTHING: Value = Value::Number(0.0);

pub(crate) static OFFER: Offer =
    Offer { functions: &[FUNCTIONS], variables: &[VARIABLES], types: TYPES };

static FUNCTIONS: &[(&str, Native)] = &[
    ("print", commands::print),
    ("printat", commands::print_at),
    ("clearscreen", commands::clear_screen),
    ("printlist", commands::print_list),
    ("buildlist", commands::build_list),
    ("edit", commands::edit),
    ("copy_deprecated", |_, _| Err(commands::replaced("copy", "copypath(from, to)"))),
    ("rename_deprecated", |_, _| Err(commands::replaced("rename", "movepath(from, to)"))),
    ("delete_deprecated", |_, _| Err(commands::replaced("delete", "deletepath(path)"))),
    ("path", files::path),
    ("scriptpath", files::script_path),
    ("volume", files::volume),
    ("switch", files::switch),
    ("cd", files::change_folder),
    ("chdir", files::change_folder),
    ("exists", files::exists),
    ("open", files::open),
    ("create", files::create),
    ("createdir", files::create_folder),
    ("copypath", files::copy),
    ("movepath", files::rename),
    ("deletepath", files::delete),
    ("logfile", files::log),
    ("writejson", files::write_json),
    ("readjson", files::read_json),
    ("compile", files::compile),
];

static VARIABLES: &[(&str, Getter)] = &[
    ("terminal", |cx| DeviceObject::Terminal.into_value(cx)),
    ("archive", |cx| DeviceObject::Volume(0).into_value(cx)),
];

static TYPES: &[&Type] = &[
    &terminal::TERMINAL,
    &terminal::INPUT,
    &files::PATH,
    &files::ARCHIVE,
    &files::LOCAL_VOLUME,
    &files::FILE,
    &files::FOLDER,
    &files::CONTENT,
];

pub(crate) struct TerminalAndVolumes;

impl Peripherals for TerminalAndVolumes {
    fn load_script(&self, cx: &mut Context<'_>, path: Value) -> Outcome<(String, Vec<u8>)> {
        files::read_file(cx, path).map(|(path, bytes)| (path.to_string(), bytes))
    }

    fn is_same_file(&self, cx: &mut Context<'_>, a: &str, b: &str) -> bool {
        files::is_same_file(cx, a, b)
    }

    fn take_key(&self, cx: &mut Context<'_>) -> Option<Outcome> {
        terminal::take_key(cx)
    }

    fn path(&self, cx: &mut Context<'_>, text: Value) -> Outcome {
        DeviceObject::Path(Path::of(cx, text)?).into_value(cx)
    }

    fn text(&self, cx: &Context<'_>, object: &DeviceObject) -> String {
        match object {
            DeviceObject::Terminal => terminal::TERMINAL.name.to_owned(),
            DeviceObject::Input => terminal::INPUT.name.to_owned(),
            DeviceObject::Volume(number) => files::volume_name(cx, *number).to_owned(),
            DeviceObject::Path(path) => files::path_text(cx, path),
            DeviceObject::File(path) | DeviceObject::Folder(path) => path.name().to_owned(),
            DeviceObject::Content(_) => "File content".to_owned(),
        }
    }

    fn items(&self, cx: &mut Context<'_>, object: &DeviceObject) -> Option<Outcome<Vec<Value>>> {
        match object {
            DeviceObject::Folder(path) => Some(files::items(cx, path)),
            DeviceObject::Content(bytes) => Some(files::lines(cx, bytes)),
            _ => None,
        }
    }
}
