use super::{Base, Nanos, gain, horizon};

/// A clock's reading, and its last advance.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hand {
    pub(crate) now: Nanos,
    pub(crate) delta: Nanos,
}

impl Hand {
    fn advance(&mut self, delta: Nanos) {
        *self = Self { now: self.now.saturating_add(delta), delta };
    }
}

/// The root's clocks. Every scope's time is a linear function of these.
pub(crate) struct Clock {
    pub(crate) frame: u64,
    pub(crate) real: Hand,
    pub(crate) game: Hand,
    /// Follows `game` in whole steps.
    pub(crate) fixed: Hand,
    pub(crate) skip: Hand,
    /// From the start of a fixed step to the end of its pass.
    pub(crate) in_fixed_step: bool,
    pub(crate) steps_this_frame: u16,
    pub(crate) fixed_step: Nanos,
    pub(crate) max_delta: Nanos,
    /// What is added to the frame's and the fixed step's readings for users, and to no deadline.
    pub(crate) shifts: [i64; 2],
}

impl Clock {
    pub(crate) fn new() -> Self {
        Self {
            frame: 0,
            real: Hand::default(),
            game: Hand::default(),
            fixed: Hand::default(),
            skip: Hand::default(),
            in_fixed_step: false,
            steps_this_frame: 0,
            fixed_step: 20_000_000,
            max_delta: 333_333_333,
            shifts: [0; 2],
        }
    }

    #[inline]
    pub(crate) fn hand(&self, base: Base) -> Hand {
        match base {
            Base::Game => self.game,
            Base::Real => self.real,
            Base::Fixed => self.fixed,
            Base::Skip => self.skip,
        }
    }

    pub(crate) fn game_delta(&self, real_delta: Nanos, root_scale: f64) -> Nanos {
        gain(self.game.now, real_delta.min(self.max_delta), root_scale)
    }

    pub(crate) fn advance(&mut self, real_delta: Nanos, game_delta: Nanos) {
        self.frame += 1;
        self.real.advance(real_delta);
        self.game.advance(game_delta);
        (self.in_fixed_step, self.steps_this_frame) = (false, 0);
    }

    /// For a frame that adds no time, and is not counted.
    pub(crate) fn stand_still(&mut self) {
        (self.real.delta, self.game.delta, self.in_fixed_step) = (0, 0, false);
    }

    pub(crate) fn set_now(&mut self, now: Nanos) {
        let hand = if self.in_fixed_step { self.fixed } else { self.game };
        let shift =
            (i128::from(now) - i128::from(hand.now)).clamp(i64::MIN.into(), i64::MAX.into());
        self.shifts[usize::from(self.in_fixed_step)] = shift as i64;
    }

    /// Is the game clock a whole fixed step ahead?
    #[inline]
    pub(crate) fn owes_fixed_step(&self) -> bool {
        self.game.delta > 0
            && self.fixed.now.saturating_add(self.fixed_step) <= horizon(self.game.now)
    }

    pub(crate) fn take_fixed_step(&mut self, step: Nanos) {
        self.fixed.advance(step);
        self.in_fixed_step = true;
    }
}
