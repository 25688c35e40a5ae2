//! Clocks in a save.

use crate::durable::encoding::codes::clock_bit;
use crate::durable::encoding::{Error, Reader, Writer, bit, damaged};
use crate::time::clock::Hand;
use crate::time::scope_clock::Anchor;
use crate::time::{Base, Clock, ScopeClock, horizon};

impl Clock {
    pub(crate) fn write(&self, out: &mut Writer) {
        let hands =
            [self.real, self.game, self.fixed].into_iter().flat_map(|it| [it.now, it.delta]);
        let is_shifted = self.shifts != [0; 2];
        let flags = bit(clock_bit::IN_FIXED_STEP, self.in_fixed_step)
            | bit(clock_bit::IS_SHIFTED, is_shifted);
        let rest = [self.frame, self.fixed_step, self.max_delta, flags];
        let shifts = self.shifts.into_iter().filter(|_| is_shifted).map(i64::cast_unsigned);
        hands.chain(rest).chain(shifts).for_each(|number| out.number(number));
    }

    pub(crate) fn read(saved: &mut Reader<'_>) -> Result<Self, Error> {
        let mut hand = || Ok::<_, Error>(Hand { now: saved.number()?, delta: saved.number()? });
        let (real, game, fixed) = (hand()?, hand()?, hand()?);
        let (frame, fixed_step, max_delta) = (saved.number()?, saved.number()?, saved.number()?);
        if frame > u64::MAX / 2 || fixed_step == 0 || max_delta == 0 {
            return Err(damaged("a clock is out of range"));
        }
        let (flags, mut shifts): (u64, _) = (saved.byte()?.into(), [0; 2]);
        if flags & !clock_bit::ALL != 0 {
            return Err(damaged("a clock has an unknown flag"));
        }
        if flags & clock_bit::IS_SHIFTED != 0 {
            shifts = [saved.number()?, saved.number()?].map(u64::cast_signed);
        }
        Ok(Self {
            shifts,
            frame,
            real,
            game,
            fixed,
            skip: Hand::default(),
            in_fixed_step: flags & clock_bit::IN_FIXED_STEP != 0,
            steps_this_frame: 0,
            fixed_step,
            max_delta,
        })
    }
}

impl ScopeClock {
    pub(crate) fn write(&self, out: &mut Writer) {
        out.byte(self.base as u8);
        out.float(self.rate);
        [self.frame, self.fixed]
            .into_iter()
            .flat_map(|it| [it.root, it.local])
            .for_each(|it| out.number(it));
    }

    pub(crate) fn read(saved: &mut Reader<'_>, clock: &Clock) -> Result<Self, Error> {
        let (base, rate) = (
            match saved.byte()? {
                0 => Base::Game,
                2 => Base::Fixed,
                _ => Base::Real,
            },
            saved.float()?,
        );
        let mut anchor =
            || Ok::<_, Error>(Anchor { root: saved.number()?, local: saved.number()? });
        let (frame, fixed) = (anchor()?, anchor()?);
        let is_past = frame.root <= horizon(clock.hand(base).now) && fixed.root <= clock.fixed.now;
        match is_past && rate.is_finite() && rate >= 0.0 {
            true => Ok(Self { base, rate, frame, fixed }),
            false => Err(damaged("a scope's clock is out of range")),
        }
    }
}
