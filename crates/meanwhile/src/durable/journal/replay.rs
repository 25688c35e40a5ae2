//! Running a body against the journal that it once recorded.

use std::ops::Range;
use std::rc::Rc;

use super::entry::Head;
use super::{Holds, Journal, Moment, Open};
use crate::durable::Data;
use crate::durable::encoding::Reader;
use crate::durable::encoding::codes::Op;
use crate::durable::format_1;
use crate::durable::loading::Source;
use crate::ids::Site;
use crate::log;
use crate::runtime::RUNAWAY_LIMIT;

/// A replay under way.
pub(in crate::durable) struct Replay {
    source: Rc<Source>,
    /// The entries yet to be taken, among the source's bytes.
    unread: Range<usize>,
    /// Where the resume being replayed began.
    resume: usize,
    /// How many gates that resume has passed.
    gates: u16,
    /// How many ordinals had been taken when it was saved.
    ordinals: u32,
    /// What was open then, and has yet to be reached: newest first, each with its cargo's bytes.
    saved: Vec<(Open, Range<usize>)>,
}

/// Why a replay was given up. It unwinds the body.
pub(in crate::durable) struct Stray(pub(in crate::durable) String);

#[cold]
pub(crate) fn stray(why: String) -> ! {
    if cfg!(panic = "abort") {
        log::warn(format_args!(
            "a durable body has changed since it was saved, with no new version, or else the save is one \
             of format 1 that only a build which unwinds can read: {why}"
        ));
    }
    std::panic::resume_unwind(Box::new(Stray(why)))
}

#[cold]
pub(in crate::durable) fn something_else_was_open(at: Site) -> ! {
    stray(format!("it had something else open where it now comes to {at}"))
}

impl Replay {
    /// `None` if the next entry is a later resume's.
    #[inline]
    fn entries(&self) -> Option<Reader<'_>> {
        let entries = &self.source.bytes[self.unread.clone()];
        let is_later = Head::begins_resume(*entries.first()?) && self.unread.start != self.resume;
        (!is_later).then_some(Reader(entries))
    }
}

impl Journal {
    /// Has the body's first poll replay `entries`, which are among the source's bytes.
    pub(in crate::durable) fn prepare_replay(
        &self,
        source: &Rc<Source>,
        entries: Range<usize>,
        ordinals: u32,
        saved: Vec<(Open, Range<usize>)>,
    ) {
        // Those of format 1 are written again as they are taken.
        if source.reading.is_none() {
            self.entries.borrow_mut().0.extend_from_slice(&source.bytes[entries.clone()]);
        }
        let (source, resume) = (source.clone(), usize::MAX);
        let replay = Replay { source, unread: entries, resume, gates: 0, ordinals, saved };
        self.replay.replace(Some(replay));
        self.is_replaying.set(true);
    }

    /// In a replay: where it reads from.
    pub(in crate::durable) fn source(&self) -> Option<Rc<Source>> {
        self.replay.borrow().as_ref().map(|replay| replay.source.clone())
    }

    /// Is this a replay that must leave the scheduler as it is, since it will be thrown away?
    #[inline]
    pub(in crate::durable) fn is_trial(&self) -> bool {
        self.is_replaying.get()
            && self.replay.borrow().as_ref().is_none_or(|replay| replay.source.is_trial())
    }

    pub(super) fn check_ordinal(&self, ordinal: u32, at: Site) {
        let replay = self.replay.borrow();
        let Some(replay) = replay.as_ref() else { return };
        if ordinal >= replay.ordinals && !std::thread::panicking() {
            stray("it begins more waits than it did".to_owned());
        }
        if let Some(reading) = &replay.source.reading {
            reading.borrow_mut().note((ordinal, replay.resume, at));
        }
    }

    /// A race has ended, which tells readings apart.
    #[inline]
    pub(in crate::durable) fn note_winner(&self, arm: usize) {
        if let Some(replay) = &*self.replay.borrow()
            && let Some(reading) = &replay.source.reading
        {
            reading.borrow_mut().note((self.ordinals.get(), replay.unread.start, arm));
        }
    }

    /// In a replay: consumes the next entry, if it is this operation's and belongs to this resume.
    /// `vain_polls` is how often it has asked since the last entry was taken.
    #[inline]
    pub(in crate::durable) fn take<T: Data>(
        &self,
        op: Op,
        owner: Option<u32>,
        vain_polls: u16,
        at: Site,
    ) -> Option<T> {
        let mut replay = self.replay.borrow_mut();
        let replay = replay.as_mut()?;
        let mut rest = replay.entries()?;
        let begins_resume = replay.unread.start == replay.resume;
        if let Some(reading) = &replay.source.reading {
            let asker = format_1::Asker { op, owner, ordinals: self.ordinals.get() };
            reading.borrow_mut().read_head(&mut rest, asker, begins_resume)?;
        } else {
            let head = Head::read(&mut rest).filter(|head| head.step == self.step_to(owner))?;
            if head.is(Op::NotYet) && owner.is_some() {
                replay.unread.start = replay.unread.end - rest.0.len();
                self.pass(owner);
                return None;
            }
            if !head.is(op) {
                return None;
            }
        }
        let bytes = rest.0;
        let Some(value) = rest.value() else {
            stray(format!(
                "what it recorded at {at} cannot be read as a `{}`",
                std::any::type_name::<T>()
            ))
        };
        if replay.source.reading.is_some() {
            self.write_head(op, owner, vain_polls, begins_resume);
            self.entries.borrow_mut().0.extend_from_slice(&bytes[..bytes.len() - rest.0.len()]);
        }
        replay.unread.start = replay.unread.end - rest.0.len();
        self.pass(owner);
        Some(value)
    }

    /// In a replay: the result of an operation that cannot wait.
    #[inline]
    pub(super) fn take_result<T: Data>(&self, op: Op, at: Site) -> T {
        self.take(op, None, 0, at).unwrap_or_else(|| self.lack_result(at))
    }

    #[cold]
    fn lack_result<T: Data>(&self, at: Site) -> T {
        // A body that is being given up drops its locals, and a second unwinding would abort.
        let is_given_up = std::thread::panicking() || self.replay.borrow().is_none();
        is_given_up.then(|| Reader(&[0; 256]).value()).flatten().unwrap_or_else(|| {
            stray(format!("its journal has something else where it now comes to {at}"))
        })
    }

    /// In a replay: was the gate with this ordinal shut?
    #[inline]
    pub(in crate::durable) fn take_held(&self, ordinal: u32, at: Site) -> bool {
        let was_held = self.take::<()>(Op::Held, Some(ordinal), 0, at).is_some();
        if let Some(replay) = self.replay.borrow_mut().as_mut().filter(|_| !was_held) {
            // An open gate has no entry, so nothing else would end a loop of them.
            replay.gates += 1;
            if replay.gates > RUNAWAY_LIMIT {
                stray(format!("it passes more waits at once, up to {at}, than a pass allows"));
            }
        }
        was_held
    }

    /// In a replay: what the operation held when it was saved, if it was open. `read` gets the bytes of
    /// its cargo.
    pub(in crate::durable) fn reclaim<T>(
        &self,
        ordinal: u32,
        read: impl FnOnce(Reader<'_>, &Rc<Source>) -> T,
    ) -> Option<(Holds, T)> {
        let (entry, cargo, source) = {
            let mut replay = self.replay.borrow_mut();
            let replay = replay.as_mut()?;
            let (entry, cargo) = replay.saved.pop_if(|(entry, _)| entry.ordinal == ordinal)?;
            (entry, cargo, replay.source.clone())
        };
        Some((entry.holds, read(Reader(&source.bytes[cargo]), &source)))
    }

    /// Is there a resume left to replay? If not, the body must have arrived, and the journal goes live.
    pub(in crate::durable) fn begin_next_resume(&self, at: Site) -> bool {
        let mut guard = self.replay.borrow_mut();
        let Some(replay) = guard.as_mut() else { return false };
        if replay.entries().is_some() {
            if replay.source.reading.as_ref().is_some_and(|it| it.borrow_mut().retries()) {
                return true;
            }
            stray("it waits where its journal goes on".to_owned());
        }
        if !replay.unread.is_empty() {
            (replay.resume, replay.gates) = (replay.unread.start, 0);
            drop(guard);
            Moment::advance(false);
            self.take::<()>(Op::Resume, None, 0, at);
            return true;
        }
        if let Some(reading) = &replay.source.reading {
            reading.borrow_mut().fell_short = self.ordinals.get() < replay.ordinals;
        }
        if replay.ordinals != self.ordinals.get() || !replay.saved.is_empty() {
            stray("it no longer begins the waits that were open".to_owned())
        }
        // A trial never goes live: with no replay left, it finds no entry.
        self.is_replaying.set(replay.source.is_trial());
        *guard = None;
        false
    }
}
