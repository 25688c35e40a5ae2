//! The waits of a machine's driver.

use std::task::{Context, Poll, ready};

use super::Machine;
use crate::Pass;
use crate::ids::Site;
use crate::runtime::{Kind, Runtime};
use crate::time::Nanos;
use crate::waits::gate::Gate;
use crate::waits::ticket::Ticket;

/// What a driver keeps between polls. It is in the [`Link`](super::driver::Link), where a save can reach it.
pub(crate) struct Driving {
    pub(crate) has_begun: bool,
    /// Passed after each poll that made a transition, so that states cannot hang a frame.
    pub(crate) gate: Gate,
    pub(crate) is_gated: bool,
    /// The wait that the gate was in before a load.
    pub(crate) held: Ticket,
    pub(crate) turn: Ticket,
    pub(crate) timer: Ticket,
    pub(crate) deadline: Option<Nanos>,
    pub(crate) doorbell: Ticket,
    /// Not reported again until something else has been, as it would come every frame.
    pub(crate) last_error: Option<std::rc::Rc<str>>,
}

impl Driving {
    pub(crate) fn new(at: Site) -> Self {
        Self {
            has_begun: false,
            gate: Gate::passed(at),
            is_gated: false,
            held: Ticket::OVER,
            turn: Ticket::OVER,
            timer: Ticket::OVER,
            deadline: None,
            doorbell: Ticket::OVER,
            last_error: None,
        }
    }

    pub(crate) fn shut_gate(&mut self) {
        (self.gate, self.is_gated) = (Gate::new(self.gate.at), true);
    }

    pub(crate) fn poll_gate(&mut self, cx: &Context<'_>) -> Poll<()> {
        ready!(self.held.poll(cx));
        let poll = self.gate.poll_open(cx);
        self.is_gated = poll.is_pending();
        poll
    }

    /// Opens the waits that the current states need, and closes the others. After a cycle it waits
    /// for the next frame, as the states' own requests would otherwise set that going again at once.
    pub(crate) fn wait<K, W, S>(
        &mut self,
        machine: &Machine<K, W, S>,
        runtime: &Runtime,
        cx: &Context<'_>,
        has_cycled: bool,
    ) {
        let at = self.gate.at;
        let (progress, now) = (machine.progress(), machine.now.get());
        let agenda = machine.agenda.borrow();
        let mut polls = has_cycled || machine.is_stirred.get() || agenda.first_stayer.is_some();
        let mut deadline: Option<Nanos> = None;
        for way in agenda.ways.iter().filter(|way| way.event.is_none()) {
            match way.deadline(&progress, now) {
                Some(due) => deadline = Some(deadline.map_or(due, |first| first.min(due))),
                None => polls |= way.guard.is_some(),
            }
        }
        let is_open = |ticket: &Ticket| runtime.peek().tasks.is_open(ticket.key());
        let ticket = |key| Ticket::new(runtime, key, cx);
        if polls != is_open(&self.turn) {
            let turn = polls.then(|| runtime.open_repeating(Kind::Until, Pass::Update, at));
            self.turn = turn.map_or(Ticket::OVER, ticket);
        }
        runtime.set_wants_frames(self.turn.key(), agenda.first_stayer.is_some());
        if deadline != self.deadline || !is_open(&self.timer) {
            let timer = deadline
                .map(|due| runtime.open_timer(Kind::Timeout, due - runtime.frame_time(), at));
            (self.timer, self.deadline) = (timer.map_or(Ticket::OVER, ticket), deadline);
        }
        if has_cycled {
            self.doorbell = Ticket::OVER;
            // So that its next poll looks, and opens that again.
            machine.calm.end();
        } else if !is_open(&self.doorbell) {
            self.doorbell = ticket(runtime.open_event(Kind::Signal, at));
            machine.link().doorbell.set(self.doorbell.key());
        }
    }
}
