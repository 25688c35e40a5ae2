//! Calling `stay` down the path.

use super::Machine;
use super::acting::Acting;
use super::engine::{Engine, Host};
use crate::machine::definition::ROOT;
use crate::machine::definition::agenda::Stayer;
use crate::machine::{Key, Next};

impl<K: Key, W: 'static, S: 'static> Machine<K, W, S> {
    /// The machine must have settled.
    #[inline(always)]
    pub(super) fn stay(&self, host: &mut impl Host<W>) {
        let agenda = self.agenda.borrow();
        for (place, stayer) in agenda.stayers.iter().enumerate() {
            if let Some(next) = self.stay_in(host, stayer) {
                drop(agenda);
                return self.follow(host, place, next);
            }
        }
    }

    /// Gives what it returned, if the machine must now settle.
    #[inline(always)]
    fn stay_in(
        &self,
        host: &mut impl Host<W>,
        (state, hooks): &Stayer<K, W, S>,
    ) -> Option<Next<K>> {
        match self.call(
            host,
            Acting::Stay(*state),
            0,
            #[inline(always)]
            |world| hooks.stay(world, self),
        ) {
            Some(Next::Stay) if !self.is_stirred.get() && !host.is_dismissed() => None,
            next => Some(next.unwrap_or(Next::Stay)),
        }
    }

    /// Acts on what a `stay` has returned. Then goes on down the path, but for the regions that have moved since.
    #[inline(never)]
    fn follow(&self, host: &mut impl Host<W>, mut place: usize, mut next: Next<K>) {
        let (agenda, mut engine) = (self.agenda(), Engine::new(self, host));
        loop {
            if let Err(error) = self.note_wish(agenda.stayers[place].0, next, false) {
                engine.host.report(error);
            }
            engine.settle(None);
            if engine.moved.has(ROOT) || self.has_ended() {
                return;
            }
            let others = agenda.stayers.iter().enumerate().skip(place + 1);
            let mut unmoved = others
                .filter(|(_, it)| !self.graph.regions_around(it.0).any(|it| engine.moved.has(it)));
            let Some(found) =
                unmoved.find_map(|(place, it)| Some((place, self.stay_in(engine.host, it)?)))
            else {
                return;
            };
            (place, next) = found;
            engine.fired = Default::default();
        }
    }
}
