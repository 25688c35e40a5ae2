//! Lends values where they lie, which a `Cell` cannot, with no write to them, which a `RefCell` needs.

use std::cell::{Cell, UnsafeCell};
use std::ops::{ControlFlow, Range};
use std::pin::Pin;
use std::ptr;

/// How many places ahead a value is prefetched. In a heap that has seen some use, they lie anywhere.
const AHEAD: usize = 12;

struct Place<L, T: ?Sized> {
    label: L,
    value: UnsafeCell<Option<Pin<Box<T>>>>,
    /// Where the value that is [`AHEAD`] of this one was put.
    later: *const (),
}

/// A row of labelled values. While one is lent, any other can still be taken.
pub(crate) struct Shelf<L, T: ?Sized> {
    places: Vec<Place<L, T>>,
    /// The place that is lent, or was last.
    last_lent: Cell<usize>,
    is_lending: Cell<bool>,
}

impl<L, T: ?Sized> Default for Shelf<L, T> {
    fn default() -> Self {
        Self { places: Vec::new(), last_lent: Cell::new(0), is_lending: Cell::new(false) }
    }
}

impl<L, T: ?Sized> Shelf<L, T> {
    pub(crate) fn len(&self) -> usize {
        self.places.len()
    }

    pub(crate) fn push(&mut self, label: L, value: Pin<Box<T>>) {
        let address = ptr::from_ref::<T>(&value).cast();
        if let Some(earlier) = self.len().checked_sub(AHEAD) {
            self.places[earlier].later = address;
        }
        self.places.push(Place { label, value: UnsafeCell::new(Some(value)), later: address });
    }

    pub(crate) fn drain(&mut self) -> impl ExactSizeIterator<Item = (L, Option<Pin<Box<T>>>)> {
        self.places.drain(..).map(|place| (place.label, place.value.into_inner()))
    }

    pub(crate) fn label(&self, place: usize) -> &L {
        &self.places[place].label
    }

    pub(crate) fn last_lent(&self) -> usize {
        self.last_lent.get()
    }

    /// `None` if it has been taken, or is lent.
    pub(crate) fn take(&self, place: usize) -> Option<Pin<Box<T>>> {
        if self.is_lending.get() && self.last_lent.get() == place {
            return None;
        }
        // SAFETY: the only other reference to a value is that of a loan, and this one is not lent.
        unsafe { (*self.places[place].value.get()).take() }
    }

    /// Lends each of `places` to `f`, until that breaks.
    #[inline(always)]
    pub(crate) fn lend_each<B>(
        &self,
        places: Range<usize>,
        mut f: impl FnMut(&L, Option<Pin<&mut T>>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        struct Lending<'a>(&'a Cell<bool>);
        impl Drop for Lending<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                self.0.set(false);
            }
        }
        assert!(!self.is_lending.replace(true));
        let _lending = Lending(&self.is_lending);
        for (place, Place { label, value, later }) in (places.start..).zip(&self.places[places]) {
            super::prefetch(*later);
            self.last_lent.set(place);
            // SAFETY: no other loan is under way, `take` refuses this place until `f` has returned,
            // and `f` cannot keep the reference. All else that reaches a value needs `&mut self`.
            f(label, unsafe { (*value.get()).as_mut() }.map(Pin::as_mut))?;
        }
        ControlFlow::Continue(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::panic::catch;

    #[test]
    fn only_the_value_that_is_lent_cannot_be_taken() {
        let (mut shelf, mut seen) = (Shelf::default(), Vec::new());
        (0..3).for_each(|place| shelf.push(place, Box::pin(place * 10)));
        let _ = shelf.lend_each::<()>(0..2, |&place, value| {
            let take = |place| shelf.take(place).map(|it| *it);
            seen.push((value.map(|it| *it), take(place), take(place + 1)));
            ControlFlow::Continue(())
        });
        assert_eq!(seen, [(Some(0), None, Some(10)), (None, None, Some(20))]);
        assert_eq!(shelf.take(0), Some(Box::pin(0)));
    }

    #[test]
    fn loans_do_not_nest_and_a_panic_ends_one() {
        let mut shelf = Shelf::default();
        shelf.push((), Box::pin(1));
        let inner = || shelf.lend_each(0..1, |(), _| ControlFlow::Break(()));
        assert!(catch(|| shelf.lend_each(0..1, |(), _| inner())).is_err());
        assert_eq!(shelf.take(0), Some(Box::pin(1)));
    }
}
