//! Which of a file's functions it calls itself. The others are there for other files to call.

use std::collections::HashMap;
use std::mem;
use std::rc::Rc;

use super::summary::Use;
use crate::syntax::ast::Name;

/// What a piece of code does with names.
#[derive(Default)]
pub(super) struct Mentions {
    pub(super) called: Vec<Rc<str>>,
    /// Those that are no local's.
    pub(super) read: Vec<Name>,
}

#[derive(Default)]
pub(super) struct Functions {
    /// Of the code being walked: at first and at last, the file's outermost.
    pub(super) current: Mentions,
    named: HashMap<Rc<str>, Vec<Mentions>>,
    /// By locks and anonymous functions, which may be run from anywhere.
    read_elsewhere: Vec<Name>,
}

impl Functions {
    /// Begins a function or a lock, and gives what [`leave`](Self::leave) needs.
    pub(super) fn enter(&mut self) -> Mentions {
        mem::take(&mut self.current)
    }

    pub(super) fn leave(&mut self, name: Option<&Name>, outer: Mentions) {
        let inner = mem::replace(&mut self.current, outer);
        match name {
            Some(name) => self.named.entry(name.text.clone()).or_default().push(inner),
            None => self.read_elsewhere.extend(inner.read),
        }
    }

    pub(super) fn into_reads(mut self) -> impl Iterator<Item = (Name, Use)> {
        let (mut pending, mut own) = (vec![self.current], Vec::new());
        while let Some(Mentions { called, read }) = pending.pop() {
            pending.extend(called.iter().filter_map(|name| self.named.remove(name)).flatten());
            own.extend(read);
        }
        let uncalled = self.named.into_values().flatten().flat_map(|it| it.read);
        let for_others = uncalled.chain(self.read_elsewhere);
        let own = own.into_iter().map(|name| (name, Use::Read { is_for_others: false }));
        own.chain(for_others.map(|name| (name, Use::Read { is_for_others: true })))
    }
}
