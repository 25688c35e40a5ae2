//! Finding the one reading that fits a journal, by trying them.

use crate::save::Error;

/// What a trial has found.
#[derive(Clone, Copy)]
pub(in crate::durable) struct Outcome {
    /// `None` if the bodies strayed. Readings with the same course leave them in the same state.
    pub(super) course: Option<u64>,
    /// How many forks it met.
    pub(super) forks: u32,
    pub(super) cost: usize,
}

pub(in crate::durable) enum Verdict {
    /// The forks to decline. If no reading fits there are none, and the replay will say what is wrong.
    Read(Vec<u32>),
    Ambiguous,
}

/// The bytes that one load's trials may still read, beyond the free trials of each coroutine. Readings
/// double with each fork, and a load must end.
pub(in crate::durable) struct Budget {
    /// For journals that fit when no wait declines, to look for a rival reading.
    to_confirm: usize,
    /// For those that do not.
    to_find: usize,
}

const FREE_TRIALS: u32 = 64;
/// What a trial costs besides its bytes.
const OVERHEAD: usize = 256;
/// How many readings are tried against one that fits, besides those that differ from it at a single fork.
const RIVALS: u32 = 1024;

impl Default for Budget {
    fn default() -> Self {
        Self { to_confirm: 64 << 20, to_find: 64 << 20 }
    }
}

impl Budget {
    /// `try_reading` replays a coroutine and its branches, declining the given forks.
    pub(in crate::durable) fn search(
        &mut self,
        mut try_reading: impl FnMut(&[u32]) -> Result<Outcome, Error>,
    ) -> Result<Verdict, Error> {
        let eager = try_reading(&[])?;
        let funds = if eager.course.is_some() { &mut self.to_confirm } else { &mut self.to_find };
        let mut trials = 0;
        let mut try_if_able = |declined: &[u32]| {
            trials += 1;
            if trials > FREE_TRIALS && *funds == 0 {
                return Ok(None);
            }
            let outcome = try_reading(declined)?;
            if trials > FREE_TRIALS {
                *funds = funds.saturating_sub(outcome.cost + OVERHEAD);
            }
            Ok(Some(outcome))
        };

        let mut found = eager.course.map(|course| (course, Vec::new()));
        let is_rival = |outcome: Outcome, course| outcome.course.is_some_and(|it| it != course);
        let (mut declined, mut forks, mut tried) = (Vec::new(), eager.forks, 0);
        while advance(&mut declined, forks) {
            tried += 1;
            if let Some(course) = eager.course.filter(|_| tried > RIVALS) {
                // The walk goes from the last fork back, and has not reached the early ones.
                for fork in 0..declined[0] + 1 {
                    match try_if_able(&[fork])? {
                        Some(outcome) if is_rival(outcome, course) => {
                            return Ok(Verdict::Ambiguous);
                        }
                        Some(_) => {}
                        None => break,
                    }
                }
                break;
            }
            let Some(outcome) = try_if_able(&declined)? else {
                // What format 1's own reader accepted must go on loading.
                return Ok(eager.course.map_or(Verdict::Ambiguous, |_| Verdict::Read(Vec::new())));
            };
            match &found {
                Some((course, _)) if is_rival(outcome, *course) => return Ok(Verdict::Ambiguous),
                Some(_) => {}
                None => found = outcome.course.map(|course| (course, declined.clone())),
            }
            forks = outcome.forks;
        }
        Ok(Verdict::Read(found.map(|(_, declined)| declined).unwrap_or_default()))
    }
}

/// Goes to the next reading, depth first, from one that met `forks` forks. Returns whether there is one.
fn advance(declined: &mut Vec<u32>, mut forks: u32) -> bool {
    while let Some(last) = forks.checked_sub(1) {
        if declined.pop_if(|fork| *fork == last).is_none() {
            declined.push(last);
            return true;
        }
        forks = last;
    }
    false
}
