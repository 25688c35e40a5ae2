//! The local names at a point in a file.

use std::collections::HashMap;
use std::rc::Rc;

use crate::source::Offset;
use crate::syntax::ast::{Name, Statement, StatementKind};
use crate::vocabulary::Arity;

/// What one scope means by a name. It can be all three.
#[derive(Clone, Copy, Default)]
pub(super) struct Binding {
    /// Where it is first declared.
    pub(super) variable: Option<Offset>,
    pub(super) function: Option<Option<Arity>>,
    pub(super) is_lock: bool,
}

struct Scope {
    /// How many functions, locks and triggers it is inside.
    depth: usize,
    names: HashMap<Rc<str>, Binding>,
}

#[derive(Default)]
pub(super) struct Scopes {
    open: Vec<Scope>,
    /// Of the statement being walked.
    pub(super) depth: usize,
}

impl Scopes {
    pub(super) fn open(&mut self) {
        self.open.push(Scope { depth: self.depth, names: HashMap::new() });
    }

    pub(super) fn close(&mut self) {
        self.open.pop();
    }

    pub(super) fn is_outermost(&self) -> bool {
        self.open.len() == 1
    }

    pub(super) fn bind(&mut self, name: &Name) -> &mut Binding {
        let scope = self.open.last_mut().expect("a file opens a scope first");
        scope.names.entry(name.text.clone()).or_default()
    }

    /// Innermost first. A variable that is declared further down counts only for code that runs later.
    pub(super) fn find(&self, name: &Name) -> impl Iterator<Item = Binding> {
        self.open.iter().rev().filter_map(|scope| {
            let mut binding = *scope.names.get(&name.text)?;
            binding.variable.take_if(|&mut at| at > name.at && scope.depth == self.depth);
            (binding.variable.is_some() || binding.function.is_some() || binding.is_lock)
                .then_some(binding)
        })
    }
}

/// The statements directly inside a branch, a loop or a block.
fn inner(statement: &Statement) -> Vec<&Statement> {
    match &statement.kind {
        StatementKind::Block(body) => body.iter().collect(),
        StatementKind::If(arms, otherwise) => {
            arms.iter().map(|(_, body)| body).chain(otherwise.as_deref()).collect()
        }
        StatementKind::Until(_, body) | StatementKind::For(_, _, body) => vec![body],
        StatementKind::From { start, step, body, .. } => {
            start.iter().chain(step).chain([&**body]).collect()
        }
        _ => Vec::new(),
    }
}

/// Calls `visit` with each statement that may declare in the scope that `statement` is in.
pub(super) fn for_each_in_scope(statement: &Statement, visit: &mut impl FnMut(&Statement)) {
    match statement.kind {
        StatementKind::If(..) | StatementKind::Until(..) => {
            inner(statement).into_iter().for_each(|body| for_each_in_scope(body, visit));
        }
        _ => visit(statement),
    }
}

/// `None` if a PARAMETER is in a branch or a loop, as it is in a function that takes any number.
pub(super) fn arity(body: &[Statement]) -> Option<Arity> {
    fn has_parameters(statement: &Statement) -> bool {
        matches!(statement.kind, StatementKind::Parameters(_))
            || inner(statement).into_iter().any(has_parameters)
    }
    let mut arity = Arity { least: 0, most: 0 };
    for statement in body {
        match &statement.kind {
            StatementKind::Parameters(all) => {
                arity.least += all.iter().filter(|(_, default)| default.is_none()).count();
                arity.most += all.len();
            }
            _ if has_parameters(statement) => return None,
            _ => {}
        }
    }
    Some(arity)
}
