//! Where a CPU is, for errors and for inspection.

use super::{Awaited, Core, Frame, Status, Stop, TO_LEVEL};
use crate::compiler::{Code, Function};
use crate::error::Error;
use crate::source::Offset;

/// How many callers an error lists.
const CALLERS_SHOWN: usize = 12;

impl Core {
    /// A frame's code and function, and the instruction that it last began.
    fn whereabouts(&self, frame: &Frame) -> (&Code, &Function, Offset) {
        let code = &*self.units[frame.unit].code;
        let function = &code.functions[self.heap.closures[frame.closure].function as usize];
        let last = frame.pc.checked_sub(1).filter(|_| frame.pc != function.entry);
        let at = last.and_then(|pc| code.offsets.get(pc as usize));
        (code, function, at.copied().unwrap_or(function.parameters_at))
    }

    pub(super) fn locate(&self, stop: Stop) -> Error {
        let (message, help) = match stop {
            Stop::Fault(fault) => (fault.message, fault.help),
            Stop::Failed(error) => return self.add_callers(error, &self.frames),
            _ => {
                ("that cannot be done in a function that the host is waiting for".to_owned(), None)
            }
        };
        let Some((last, callers)) = self.frames.split_last() else {
            return Error::plain(message).with_help(help);
        };
        let (code, _, at) = self.whereabouts(last);
        let error = Error::at(&code.source, at, message).with_help(help);
        if last.result == TO_LEVEL { error } else { self.add_callers(error, callers) }
    }

    /// Goes as far as the start of the level, as what a trigger has interrupted did not call it.
    fn add_callers(&self, mut error: Error, frames: &[Frame]) -> Error {
        let first = frames.iter().rposition(|frame| frame.result == TO_LEVEL).unwrap_or(0);
        for frame in frames[first..].iter().rev().take(CALLERS_SHOWN) {
            let (code, function, at) = self.whereabouts(frame);
            error = error.called_from(function.title.to_string(), &code.source, at);
        }
        error.with_omitted_calls(frames[first..].len().saturating_sub(CALLERS_SHOWN))
    }

    /// Its line, and what it waits for.
    pub(crate) fn describe(&self) -> String {
        let Some(frame) = self.frames.last() else {
            let what = match self.status() {
                Status::Running => "about to start",
                Status::Idle => "waiting for its triggers",
                _ => "ended",
            };
            return what.to_owned();
        };
        let (code, _, at) = self.whereabouts(frame);
        let wait = self.waits.last().filter(|wait| wait.priority >= self.priority());
        let what = match wait.map(|wait| wait.awaited) {
            None => "running".to_owned(),
            Some(Awaited::Time(deadline)) if deadline <= self.system.now => {
                "waiting for the next tick".to_owned()
            }
            Some(Awaited::Time(deadline)) => format!("waiting until {} s", deadline.as_secs_f32()),
            Some(Awaited::Key) => "waiting for a key".to_owned(),
            Some(Awaited::Host(_)) => "waiting for the host".to_owned(),
        };
        format!("{}:{}: {what}", code.source.name, code.source.line(at))
    }
}
