//! What the library and the host are given, and what they can ask of the CPU.

use std::rc::Rc;
use std::time::Duration;

use meanwhile::WaitTime;

use super::Builtins;
use crate::error::Error;
use crate::limits::Limits;
use crate::memory::{DeviceObject, DeviceState, Heap, LibraryState, Object, Value};
use crate::ports::Devices;

/// Why a call gave no value.
#[derive(Debug)]
pub(crate) enum Stop {
    /// A script error, as a sentence with no full stop. The CPU adds the place.
    Fault(Box<Fault>),
    /// An error that has its place already, in a file that was to be run.
    Failed(Error),
    /// Call this delegate instead, with the same arguments.
    Forward(Value),
    /// Suspend the caller. What ends the wait gives the result.
    Wait(Awaited),
    DropPriority,
    Shutdown,
    Reboot,
}

#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) message: String,
    pub(crate) help: Option<String>,
    /// A script's function of the same name may stand in for the one that failed.
    pub(crate) needs_a_game: bool,
}

pub(crate) type Outcome<T = Value> = Result<T, Stop>;

/// A wait that gives a value.
#[derive(Clone, Copy, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Awaited {
    /// The first later tick that reaches this time.
    Time(Duration),
    /// A key from the terminal.
    Key,
    /// One of the host's detectors, by the number that it gave it.
    Host(u32),
}

#[cold]
pub(crate) fn fault(message: impl Into<String>) -> Stop {
    Stop::Fault(Box::new(Fault { message: message.into(), help: None, needs_a_game: false }))
}

#[cold]
pub(crate) fn needs_a_game(name: &str) -> Stop {
    unsupplied(format!("`{name}` needs a spacecraft or a game, and this host supplies none"))
}

/// A fault about something that only a game could do.
#[cold]
pub(crate) fn unsupplied(message: String) -> Stop {
    Stop::Fault(Box::new(Fault { message, help: None, needs_a_game: true }))
}

/// A fault about a name that is not there, which suggests one of `known`.
#[cold]
pub(crate) fn unknown<T: AsRef<str>>(
    message: String,
    name: &str,
    known: impl IntoIterator<Item = T>,
) -> Stop {
    // Nobody mistypes a longer name, and comparing one would take long.
    const LONGEST: usize = 64;
    let known = known.into_iter().filter(|known| name.len().max(known.as_ref().len()) <= LONGEST);
    let length = name.chars().count();
    let help = known
        .map(|known| (strsim::osa_distance(name, known.as_ref()), known.as_ref().to_owned()))
        .filter(|&(distance, _)| (1..=(length / 3).max(1)).contains(&distance))
        // A match keeps something of the name: `y` is no slip for `f`.
        .filter(|(distance, near)| *distance < length.max(near.chars().count()))
        .min()
        .map(|(_, near)| format!("did you mean `{near}`?"));
    Stop::Fault(Box::new(Fault { message, help, needs_a_game: false }))
}

/// The part of a CPU that is neither the heap nor its control flow. Plain data.
#[derive(Clone)]
pub(crate) struct System {
    pub(crate) builtins: &'static Builtins,
    pub(crate) limits: Limits,
    /// This tick's time.
    pub(crate) now: Duration,
    /// What is left of the budget. Below zero, a debt.
    pub(crate) fuel: i64,
    pub(crate) library: LibraryState,
    pub(crate) devices: DeviceState,
}

pub(crate) struct Context<'a> {
    pub(crate) heap: &'a mut Heap,
    pub(crate) system: &'a mut System,
    pub(crate) devices: &'a Devices,
    /// The name of the file whose code is running.
    pub(crate) script: &'a str,
}

impl Context<'_> {
    /// Pays for work on so many elements of a collection.
    #[inline]
    pub(crate) fn charge_items(&mut self, count: usize) {
        self.system.fuel -= (count / 8) as i64;
    }

    /// Pays for work on so many bytes of text.
    #[inline]
    pub(crate) fn charge_bytes(&mut self, count: usize) {
        self.system.fuel -= (count / 64) as i64;
    }

    /// To be asked before making anything whose size a script chooses.
    #[inline]
    pub(crate) fn check_room(&self, bytes: usize) -> Outcome<()> {
        let limit = self.system.limits.memory;
        // Up to as much again may be garbage, which cannot be collected in the middle of a call.
        let fits = bytes <= limit && self.heap.bytes.saturating_add(bytes) / 2 <= limit;
        if fits { Ok(()) } else { Err(out_of_memory(limit)) }
    }

    /// Gives a number that is finite, and otherwise a fault.
    #[inline]
    pub(crate) fn number(&self, number: f64) -> Outcome {
        match number {
            _ if number.is_finite() => Ok(Value::Number(number)),
            _ if number.is_nan() => Err(fault("the result is not a number")),
            _ => Err(fault("the result is infinite: a division by zero, or a number too large")),
        }
    }
}

impl DeviceObject {
    pub(crate) fn into_value(self, cx: &mut Context<'_>) -> Outcome {
        cx.check_room(self.bytes())?;
        Ok(cx.heap.object(Object::Device(self)))
    }
}

#[cold]
pub(crate) fn out_of_memory(limit: usize) -> Stop {
    fault(format!("out of memory: the limit is {limit} bytes"))
}

/// The host, with its world. Everything is known by its name, in lower case. `None` means that the
/// host has no such thing.
pub(crate) trait Bridge {
    fn has_variable(&self, name: &str) -> bool;
    fn has_function(&self, name: &str) -> bool;
    /// For suggestions.
    fn names(&self) -> Vec<Rc<str>>;

    fn get(&mut self, cx: &mut Context<'_>, name: &str) -> Option<Outcome>;
    fn set(&mut self, cx: &mut Context<'_>, name: &str, value: Value) -> Option<Outcome<()>>;
    fn call(&mut self, cx: &mut Context<'_>, name: &str, arguments: &[Value]) -> Option<Outcome>;

    /// `this` is an [`Object::Host`]. It answers for every suffix of one.
    fn suffix(
        &mut self,
        cx: &mut Context<'_>,
        this: Value,
        name: &str,
        arguments: Option<&[Value]>,
    ) -> Outcome;
    fn set_suffix(
        &mut self,
        cx: &mut Context<'_>,
        this: Value,
        name: &str,
        value: Value,
    ) -> Outcome<()>;

    /// The locks that are evaluated every tick.
    fn controls(&self) -> &[Rc<str>];
    /// Gives a control its lock's value, or tells it that it is locked no more.
    fn steer(&mut self, cx: &mut Context<'_>, name: &str, value: Option<Value>) -> Outcome<()>;

    /// Checks a detector, and forgets it once it has given its result.
    fn check(&mut self, cx: &mut Context<'_>, wait: u32, time: WaitTime) -> Option<Outcome>;
    fn cancel(&mut self, wait: u32);
}
