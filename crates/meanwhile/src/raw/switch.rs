//! A call through one of several methods, with the function at hand rather than in a vtable.
//!
//! Where the choice cannot be guessed, the processor learns it one load sooner than from a `dyn`.

use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;

type Erased<A, B, R> = unsafe fn(*const (), &A, &mut B) -> R;

/// A function, and the value to give it first, whose type is forgotten.
pub(crate) struct Method<A, B, R> {
    /// The function, and the address of `receiver`'s value.
    parts: (Erased<A, B, R>, *const ()),
    receiver: Rc<dyn Any>,
}

impl<A, B, R> Method<A, B, R> {
    pub(crate) fn new<T: 'static>(receiver: Rc<T>, function: fn(&T, &A, &mut B) -> R) -> Self {
        // SAFETY: `&T` and `*const ()` are passed alike, and it is only ever given `receiver`.
        let function =
            unsafe { std::mem::transmute::<fn(&T, &A, &mut B) -> R, Erased<A, B, R>>(function) };
        Self { parts: (function, Rc::as_ptr(&receiver).cast()), receiver }
    }
}

impl<A, B, R> Clone for Method<A, B, R> {
    fn clone(&self) -> Self {
        Self { parts: self.parts, receiver: self.receiver.clone() }
    }
}

pub(crate) struct Switch<A, B, R> {
    /// The parts of one of `methods`.
    chosen: Cell<(Erased<A, B, R>, *const ())>,
    methods: Rc<[Method<A, B, R>]>,
}

impl<A, B, R> Switch<A, B, R> {
    /// Chooses the first.
    pub(crate) fn new(methods: Rc<[Method<A, B, R>]>) -> Self {
        Self { chosen: Cell::new(methods[0].parts), methods }
    }

    /// The method that is running may do this too.
    #[inline(always)]
    pub(crate) fn choose(&self, index: usize) {
        self.chosen.set(self.methods[index].parts);
    }

    #[inline(always)]
    pub(crate) fn call(&self, first: &A, second: &mut B) -> R {
        let (function, receiver) = self.chosen.get();
        // SAFETY: both are of one method, so the types agree. `self.methods` keeps the receiver
        // alive, and shared, for as long as `self` is borrowed.
        unsafe { function(receiver, first, second) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Owner(Switch<Self, Vec<String>, ()>);

    #[test]
    fn a_method_keeps_its_receiver_while_it_chooses_another() {
        let word =
            Method::new(Rc::new("one".to_owned()), |word, owner: &Owner, log: &mut Vec<_>| {
                owner.0.choose(1);
                log.push(word.clone());
            });
        let number =
            Method::new(Rc::new(2_u128), |it, _, log: &mut Vec<_>| log.push(it.to_string()));
        let (owner, mut log) = (Owner(Switch::new(Rc::new([word, number]))), vec![]);
        (0..3).for_each(|_| owner.0.call(&owner, &mut log));
        assert_eq!(log, ["one", "2", "2"]);
    }
}
