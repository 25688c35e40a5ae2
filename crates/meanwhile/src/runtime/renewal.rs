//! Awaiting the same pass again, without a look at the [`State`].
//!
//! Most resumes touch the world and then await the same pass again. Closing that wait and opening
//! another would cost more than the resume itself. So a pass leaves the record open and *offers* it
//! through a thread-local, where the new future *renews* it.
//!
//! The state is out of date for that long. Whatever asks for it first calls
//! [`Runtime::withdraw_offer`], which makes it what it would have been without this shortcut.

use std::cell::Cell;
use std::hint::cold_path;
use std::panic::Location;

use super::wait::{Kind, WaitKey};
use super::{Pass, Runtime, State};
use crate::ids::Site;

/// The values of [`Offer::stage`] that are not keys.
const IDLE: WaitKey = WaitKey::marker(1);
const RENEWED: WaitKey = WaitKey::marker(2);

/// The served wait's future is gone, so its record can be renewed for the same pass.
const fn released(pass: Pass) -> WaitKey {
    WaitKey::marker(3 + pass as u8)
}

#[repr(align(32))]
struct Offer {
    /// Goes from the served wait's key, to `released`, to `RENEWED`.
    stage: Cell<WaitKey>,
    key: Cell<WaitKey>,
    renewed_at: Cell<Site>,
}

thread_local! {
    static OFFER: Offer = const {
        Offer {
            stage: Cell::new(IDLE),
            key: Cell::new(IDLE),
            renewed_at: Cell::new(Location::caller()),
        }
    };
}

/// Says which wait is being served. [`Runtime::offering`] must name its pass.
#[inline(always)]
pub(super) fn offer(key: WaitKey) {
    OFFER.with(|offer| {
        offer.stage.set(key);
        offer.key.set(key);
    });
}

/// Is `key` the wait being served?
#[inline(always)]
pub(crate) fn is_offered(key: WaitKey) -> bool {
    OFFER.with(|offer| offer.stage.get()) == key
}

/// Notes that the future of the offered wait, which was for `pass`, is gone.
#[inline(always)]
pub(crate) fn release(pass: Pass) {
    OFFER.with(|offer| offer.stage.set(released(pass)));
}

/// Opens a wait for `pass` in the record that was just released, if there is one.
#[inline(always)]
pub(crate) fn renew(pass: Pass, at: Site) -> Option<WaitKey> {
    if OFFER.with(|offer| offer.stage.get()) != released(pass) {
        cold_path();
        return None;
    }
    OFFER.with(|offer| offer.stage.set(RENEWED));
    OFFER.with(|offer| offer.renewed_at.set(at));
    Some(OFFER.with(|offer| offer.key.get()))
}

/// The line that has renewed the offered wait.
#[inline(always)]
pub(super) fn renewed_at() -> Option<Site> {
    if OFFER.with(|offer| offer.stage.get()) != RENEWED {
        return None;
    }
    Some(OFFER.with(|offer| offer.renewed_at.get()))
}

#[inline(always)]
pub(super) fn reset() {
    OFFER.with(|offer| offer.stage.set(IDLE));
}

impl State {
    /// Closes or renews the offered wait of the coroutine at `index`. Returns whether it was renewed.
    #[inline(always)]
    pub(super) fn settle_offer(&mut self, index: u32, pass: Pass) -> bool {
        let renewed_at = renewed_at();
        reset();
        let Some(at) = renewed_at else {
            self.tasks[index].wait.kind = Kind::Closed;
            return false;
        };
        let order = self.tasks.take_order();
        let wait = &mut self.tasks[index].wait;
        (wait.at, wait.order) = (at, order);
        self.queues.lanes[pass as usize].waiting.push(WaitKey::new(index, wait));
        true
    }
}

impl Runtime {
    /// Brings the state up to date with the poll under way, if a wait is on offer to that.
    #[inline(always)]
    pub(crate) fn withdraw_offer(&self) {
        #[inline(never)]
        fn withdraw(runtime: &Runtime, pass: Pass) {
            let (index, state) = (runtime.current().index(), &mut *runtime.state.borrow_mut());
            state.tasks.give_up_seat(index, pass);
            state.settle_offer(index, pass);
        }
        if let Some(pass) = self.offering.get() {
            cold_path();
            self.offering.set(None);
            withdraw(self, pass);
        }
    }
}
