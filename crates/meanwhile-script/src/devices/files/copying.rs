//! `copypath` and `movepath`. All is read before anything is written, and written before anything
//! is deleted.

use std::io::ErrorKind;

use super::disk::{Found, Place, failed};
use super::{Disk, Path};
use crate::cpu::{Context, Outcome, fault};
use crate::library::arguments;
use crate::memory::Value;
use crate::ports::MOST_ENTRIES;

/// A failure is an error, so neither ever gives False.
const DONE: Value = Value::Boolean(true);

/// Where each file or folder is and where it goes, parents first.
type Plan = Vec<(Place, Path)>;
/// Where each goes, with the bytes of a file.
type Load = Vec<(Path, Option<Vec<u8>>)>;

pub(in crate::devices) fn copy(cx: &mut Context<'_>, values: &[Value]) -> Outcome {
    let (from, to) = ends(cx, "copypath", values)?;
    if from.path != to.path {
        let plan = plan(cx, from, to.path)?;
        let load = load(cx, plan)?;
        store(cx, &load)?;
    }
    Ok(DONE)
}

pub(in crate::devices) fn rename(cx: &mut Context<'_>, values: &[Value]) -> Outcome {
    let (from, to) = ends(cx, "movepath", values)?;
    let source = from.path.clone();
    if source.is_root() {
        return Err(fault(format!("`{source}` is the root of its volume, and cannot be moved")));
    }
    if source == to.path {
        return Ok(DONE);
    }
    // Even a plain rename must not make a path that is too long to reach.
    let plan = plan(cx, from, to.path.clone())?;
    if source.volume() == to.path.volume() && !to.exists() {
        cx.make_folders(&to.path.parent()?)?;
        match cx.try_on(&source, |volume, path| volume.rename(path, to.path.within())) {
            Err(error) if error.kind() == ErrorKind::Unsupported => {}
            renamed => {
                return renamed.map(|()| DONE).map_err(|error| failed("move", &source, &error));
            }
        }
    }
    let mut load = load(cx, plan)?;
    store(cx, &load)?;
    cx.on("delete", &source, |volume, path| volume.delete(path))?;
    // Through a link, or a volume that was added twice, the copy may have been the original.
    load.retain(|(path, _)| !cx.locate(path).is_ok_and(|place| place.exists()));
    store(cx, &load).map(|()| DONE)
}

fn ends(cx: &mut Context<'_>, name: &str, values: &[Value]) -> Outcome<(Place, Place)> {
    arguments::count(name, values, 2, 2)?;
    let (from, to) = (Path::of(cx, values[0])?, Path::of(cx, values[1])?);
    let (from, mut to) = (cx.search(&from, Place::exists)?, cx.locate(&to)?);
    if to.found == Found::Folder && !from.path.is_root() && to.path != from.path {
        to = cx.locate(&to.path.child(from.path.name())?)?;
    }
    match from.found {
        Found::Nothing => Err(from.is_not("file or folder")),
        Found::Folder if to.is_file() => Err(to.is_not("folder")),
        Found::Folder if from.path.contains(&to.path) => {
            Err(fault(format!("the folder `{}` cannot go inside itself", from.path)))
        }
        _ => Ok((from, to)),
    }
}

fn plan(cx: &mut Context<'_>, from: Place, to: Path) -> Outcome<Plan> {
    let (mut plan, mut next) = (vec![(from, to)], 0);
    while let Some((from, to)) = plan.get(next) {
        next += 1;
        if from.found != Found::Folder {
            continue;
        }
        let (from, to) = (from.path.clone(), to.clone());
        for entry in cx.list(&from)? {
            if plan.len() > MOST_ENTRIES {
                let top = &plan[0].0.path;
                return Err(fault(format!(
                    "`{top}` has too much in it: the limit is {MOST_ENTRIES} files and folders"
                )));
            }
            let place = Place { path: from.child(entry.name())?, found: Found::of(&entry) };
            plan.push((place, to.child(entry.name())?));
        }
    }
    Ok(plan)
}

fn load(cx: &mut Context<'_>, plan: Plan) -> Outcome<Load> {
    let (mut load, mut total) = (Load::new(), 0);
    for (from, to) in plan {
        let bytes = from.is_file().then(|| cx.read(&from)).transpose()?;
        total += bytes.as_ref().map_or(0, Vec::len);
        cx.check_room(total)?;
        load.push((to, bytes));
    }
    Ok(load)
}

fn store(cx: &mut Context<'_>, load: &Load) -> Outcome<()> {
    for (path, bytes) in load {
        // Names are taken as they are spelled, so that two that differ in case alone stay two.
        match bytes {
            Some(bytes) => {
                cx.write(&Place { path: path.clone(), found: Found::Nothing }, bytes)??
            }
            None => cx.make_folders(path)?,
        }
    }
    Ok(())
}
