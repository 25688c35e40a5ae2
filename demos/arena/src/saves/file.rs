//! A save on disk. Errors are sentences for the player.

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use meanwhile_scene::durable::SceneSave;

use crate::game::PlayerLoop;

pub(crate) fn save(game: &PlayerLoop, path: &Path) -> Result<(), String> {
    let save = game.save().map_err(|why| why.to_string())?;
    replace(path, save.as_bytes()).map_err(|why| format!("cannot write {}: {why}", path.display()))
}

/// Gives the save that it has loaded. If it fails, the game is as it was.
pub(crate) fn load(game: &mut PlayerLoop, path: &Path) -> Result<SceneSave, String> {
    let mut load = || -> Result<_, Box<dyn Error>> {
        let save = SceneSave::from_bytes(fs::read(path)?)?;
        game.load(&save)?;
        Ok(save)
    };
    load().map_err(|why| format!("cannot load {}: {why}", path.display()))
}

/// Writes a new file and renames it, so that a crash leaves either the old save or the new one.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let draft = path.with_added_extension(format!("{}.new", std::process::id()));
    let mut file = File::create_new(&draft)?;
    let written = file.write_all(bytes).and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| _ = fs::remove_file(&draft))
}
