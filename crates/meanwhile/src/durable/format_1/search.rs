//! Finding the one reading that fits a journal, by trying them.

use super::Reading;
use crate::durable::encoding::Error;

/// What a trial has found.
pub(in crate::durable) struct Outcome {
    /// `None` if the bodies strayed. Readings with the same course leave them in the same state.
    pub(super) course: Option<u64>,
    pub(super) declined: Vec<u32>,
    pub(super) fell_short: bool,
    pub(super) cost: usize,
}

pub(in crate::durable) enum Verdict {
    /// The forks to decline. If no reading fits there are none, and the replay will say what is wrong.
    Read(Vec<u32>),
    /// It fits with no fork declined, and is too long to look for rivals at every fork.
    Unconfirmed,
    Ambiguous,
}

/// The bytes that one load's trials may still read, beyond the free trials of each coroutine. Readings
/// double with each fork, and a load must end.
pub(in crate::durable) struct Budget {
    to_confirm: usize,
    to_find: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self { to_confirm: 64 << 20, to_find: 64 << 20 }
    }
}

const FREE_TRIALS: u32 = 64;
/// What a trial costs besides its bytes.
const OVERHEAD: usize = 256;

struct Trials<'a, F> {
    run: &'a mut F,
    funds: &'a mut usize,
    count: u32,
}

impl<F: FnMut(Reading) -> Result<Outcome, Error>> Trials<'_, F> {
    /// `None` once the funds have run out.
    fn run(&mut self, reading: Reading) -> Result<Option<Outcome>, Error> {
        self.count += 1;
        let is_free = self.count <= FREE_TRIALS;
        if !is_free && *self.funds == 0 {
            return Ok(None);
        }
        let outcome = (self.run)(reading)?;
        *self.funds = self.funds.saturating_sub(if is_free { 0 } else { outcome.cost + OVERHEAD });
        Ok(Some(outcome))
    }

    /// Tries every reading, depth first. Gives `None` if the funds run out.
    fn all(mut self, mut found: Option<(u64, Vec<u32>)>) -> Result<Option<Verdict>, Error> {
        let (mut declined, mut first) = (Vec::new(), 0);
        while let Some(outcome) = self.run(Reading::trial(declined, first, usize::MAX))? {
            declined = outcome.declined;
            match (&found, outcome.course) {
                (Some((known, _)), Some(course)) if course != *known => {
                    return Ok(Some(Verdict::Ambiguous));
                }
                (None, Some(course)) => found = Some((course, declined.clone())),
                _ => {}
            }
            let Some(last) = declined.pop() else {
                return Ok(Some(Verdict::Read(found.map(|it| it.1).unwrap_or_default())));
            };
            first = last + 1;
        }
        Ok(None)
    }
}

impl Budget {
    /// `run` replays a coroutine and its branches.
    pub(in crate::durable) fn search(
        &mut self,
        mut run: impl FnMut(Reading) -> Result<Outcome, Error>,
    ) -> Result<Verdict, Error> {
        let (eager, run) = (run(Reading::trial(Vec::new(), 0, 0))?.course, &mut run);
        let found = eager.map(|course| (course, Vec::new()));
        if let Some(course) = eager {
            let mut trials = Trials { run, funds: &mut self.to_confirm, count: 0 };
            let (mut first, mut any_fell_short) = (0, false);
            loop {
                let Some(outcome) = trials.run(Reading::trial(Vec::new(), first, 1))? else {
                    return Ok(Verdict::Unconfirmed);
                };
                if outcome.course.is_some_and(|it| it != course) {
                    return Ok(Verdict::Ambiguous);
                }
                any_fell_short |= outcome.fell_short;
                let Some(fork) = outcome.declined.first() else { break };
                first = fork + 1;
            }
            if first == 0 {
                return Ok(Verdict::Read(Vec::new()));
            }
            // A rival must begin as many waits in all. If no single decline makes fewer begin, several
            // together hardly will, and what format 1's own reader accepted must go on loading.
            if !any_fell_short {
                let verdict = Trials { run, funds: &mut (64 << 10), count: 0 }.all(found)?;
                return Ok(verdict.unwrap_or(Verdict::Read(Vec::new())));
            }
        }
        let verdict = Trials { run, funds: &mut self.to_find, count: 0 }.all(found)?;
        Ok(verdict.unwrap_or(Verdict::Ambiguous))
    }
}
