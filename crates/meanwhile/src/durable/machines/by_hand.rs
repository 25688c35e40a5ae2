//! Saving a machine that is ticked by hand.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::changed;
use super::saved_progress::SavedProgress;
use crate::durable::encoding::codes::MACHINE;
use crate::durable::encoding::{
    Error, ErrorKind, ReadNames, Reader, Writer, WrittenNames, damaged,
};
use crate::machine::running::acting::Acting;
use crate::machine::{Blueprint, Key, Machine};

/// Where a machine had got to: its states, history and timers, and the changes and events that waited.
/// It is a serde value, to keep in the game's own save. A load checks its checksum.
///
/// ```
/// # use meanwhile::machine::Blueprint;
/// let door = Blueprint::<&str, ()>::build("door", |b| {
///     b.state("open", ());
///     b.state("shut", ());
///     b.default("open");
///     b.from("open").to("shut").after(3.0);
/// })?;
/// let mut machine = door.start(&mut (), ())?;
/// machine.tick(&mut (), 2.0)?;
/// let saved = machine.save()?;
///
/// let mut loaded = door.load(&saved, ())?;
/// loaded.tick(&mut (), 1.0)?;
/// assert_eq!(loaded.current(), Some(&"shut"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SavedMachine(#[serde(with = "serde_bytes")] Vec<u8>);

impl<K, W, S> Machine<K, W, S> {
    /// Saves a machine that is ticked by hand, between its ticks. Its subject is the game's to save.
    ///
    /// # Errors
    /// If it runs in a scope, where its scheduler saves it; if it is halfway through a transition; or if
    /// two of its states, or of its events, have the same name. Also if it has events or data of a type that
    /// [`saves`](crate::machine::Builder::saves) was not given.
    pub fn save(&self) -> Result<SavedMachine, Error> {
        let (graph, progress) = (self.graph(), self.progress());
        let obstacle = if self.link.is_some() {
            Some("it runs in a scope: use `register_machine`, and save the scheduler")
        } else if matches!(
            self.acting.get(),
            Acting::Enter(_) | Acting::Exit(_) | Acting::Effect(_)
        ) || progress.is_dispatching
            || progress.announced != self.innermost()
        {
            Some("it is halfway through a transition: save it between ticks")
        } else {
            graph.names().obstacle.as_deref()
        };
        if let Some(why) = obstacle {
            let message = format!("cannot save machine `{}`, as {why}", graph.name());
            return Err(Error::new(ErrorKind::Unsavable, message));
        }
        let mut out = Writer(MACHINE.begin(128));
        out.bytes(graph.name().as_bytes());
        self.write_progress(&mut out, &mut WrittenNames::default()).map_err(|why| {
            Error::new(
                ErrorKind::Unsavable,
                format!("cannot save machine `{}`, as it {why}", graph.name()),
            )
        })?;
        Ok(SavedMachine(MACHINE.seal(out.0).into_bytes()))
    }
}

impl<K: Key, W: 'static, S: 'static> Blueprint<K, W, S> {
    /// Makes a machine to tick by hand, which goes on from where `saved` had got to. No hook or observer
    /// is called.
    ///
    /// States and events are found by name, so they and the transitions may have been added to or
    /// reordered. An event that no transition waits for any more is dropped.
    ///
    /// # Errors
    /// If `saved` is damaged or another blueprint's, or is in a state that has gone or has moved.
    pub fn load(&self, saved: &SavedMachine, subject: S) -> Result<Machine<K, W, S>, Error> {
        let sealed;
        let contents = match saved.0.split_first() {
            // Format 1 had only its number for an envelope.
            Some((1, contents)) => contents,
            _ => {
                sealed = MACHINE
                    .open(saved.0.clone(), "this is not a saved machine")
                    .map_err(as_damage)?;
                sealed.contents()
            }
        };
        let (graph, mut saved) = (&self.graph, Reader(contents));
        let name = saved.text()?;
        if name != graph.name() {
            let message = format!("the saved machine is a `{name}`, not a `{}`", graph.name());
            return Err(Error::new(ErrorKind::Foreign, message));
        }
        if let Some(node) = graph.nodes.iter().find(|node| node.body.is_some()) {
            let what = format_args!("`{}` is a coroutine, which needs a scheduler", node.name);
            return Err(changed(name, what));
        }
        if let Some(obstacle) = &graph.names().obstacle {
            return Err(changed(name, obstacle));
        }
        let machine = Machine::new(self, subject, None);
        let progress = SavedProgress::read(&mut saved, &mut ReadNames::default())?;
        if progress.install(progress.fit(graph)?, &machine) {
            machine.stir();
        }
        if !saved.0.is_empty() {
            return Err(damaged("a machine goes on after its end"));
        }
        if machine.has_ended() != machine.current().is_none() {
            return Err(damaged("a machine has neither ended nor a state"));
        }
        Ok(machine)
    }
}

/// Serde has delivered the value whole and as a `SavedMachine`, so these can only be damage.
fn as_damage(error: Error) -> Error {
    match error.kind() {
        ErrorKind::Foreign | ErrorKind::Truncated => {
            Error::new(ErrorKind::Damaged, error.to_string())
        }
        _ => error,
    }
}

impl fmt::Debug for SavedMachine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SavedMachine({} bytes)", self.0.len())
    }
}
