//! The tree that the parser gives the compiler.
//!
//! Whatever can repeat without brackets (sums, suffix chains, `else if`) is a list and not a nest, so
//! the tree's depth is in proportion to the limit on nesting: each bracket adds at most one node for
//! each level of precedence.

use std::rc::Rc;

pub(crate) use crate::source::Offset;

#[derive(Clone, Debug)]
pub(crate) struct Name {
    /// In lower case.
    pub(crate) text: Rc<str>,
    pub(crate) at: Offset,
}

#[derive(Debug)]
pub(crate) struct File {
    pub(crate) lazy_global: bool,
    pub(crate) clobber_builtins: bool,
    pub(crate) body: Vec<Statement>,
}

impl Default for File {
    fn default() -> Self {
        Self { lazy_global: true, clobber_builtins: false, body: Vec::new() }
    }
}

#[derive(Debug)]
pub(crate) struct Statement {
    pub(crate) at: Offset,
    pub(crate) kind: StatementKind,
}

/// The word before a declaration.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Reach {
    Unstated,
    Local,
    Global,
}

#[derive(Debug)]
pub(crate) enum StatementKind {
    Empty,
    Block(Vec<Statement>),
    /// A call or suffix chain, for its effect.
    Expression(Expression),
    /// Each target is a name, or a chain that ends in a suffix or an index. `x ON` and `x OFF` are
    /// these too.
    Set(Vec<(Expression, Expression)>),
    Toggle(Expression),
    Declare(Reach, Vec<(Name, Expression)>),
    Parameters(Vec<(Name, Option<Expression>)>),
    Function(Reach, Name, Vec<Statement>),
    Lock(Reach, Name, Expression),
    /// `None` is ALL.
    Unlock(Option<Name>),
    Unset(Option<Name>),
    /// Each `if` or `else if` with its body, and the last `else`.
    If(Vec<(Expression, Statement)>, Option<Box<Statement>>),
    Until(Expression, Box<Statement>),
    From {
        start: Vec<Statement>,
        until: Expression,
        step: Vec<Statement>,
        body: Box<Statement>,
    },
    For(Name, Expression, Box<Statement>),
    Break,
    Return(Option<Expression>),
    Wait(Expression),
    WaitUntil(Expression),
    When(Expression, Box<Statement>),
    On(Expression, Box<Statement>),
    Preserve,
    /// RUN, RUNPATH and RUNONCEPATH. A bare file name is given as text.
    Run {
        once: bool,
        path: Expression,
        arguments: Vec<Expression>,
    },
    /// A statement that is a call of the library's or the host's function of this name.
    Command(&'static str, Vec<Expression>),
    /// `LIST what IN name`.
    ListInto(Name, Name),
}

#[derive(Debug)]
pub(crate) struct Expression {
    pub(crate) at: Offset,
    pub(crate) kind: ExpressionKind,
}

impl Expression {
    /// A word where a path belongs: `choose word if defined word else "word"`, except that a function
    /// counts as defined. Its parts share one offset, as those of no written CHOOSE can.
    pub(crate) fn bare_word(name: &Name) -> Self {
        use ExpressionKind::{Choose, Defined, Text};
        let at = name.at;
        let parts =
            [ExpressionKind::Name(name.clone()), Defined(name.clone()), Text(name.text.clone())];
        Self { at, kind: Choose(Box::new(parts.map(|kind| Self { at, kind }))) }
    }

    pub(crate) fn as_bare_word(&self) -> Option<&Name> {
        let ExpressionKind::Choose(parts) = &self.kind else { return None };
        match &parts[1].kind {
            ExpressionKind::Defined(name) if parts[0].at == parts[2].at => Some(name),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub(crate) enum ExpressionKind {
    Number(f64),
    Text(Rc<str>),
    Boolean(bool),
    Name(Name),
    /// `name@`.
    Delegate(Name),
    Defined(Name),
    Function(Vec<Statement>),
    /// The value if true, the condition, and the value if false.
    Choose(Box<[Expression; 3]>),
    /// Two or more operands.
    Or(Vec<Expression>),
    And(Vec<Expression>),
    Negate(Box<Expression>),
    Not(Box<Expression>),
    /// Operators of one level, applied from left to right, each with its own offset.
    Operation(Box<Expression>, Vec<(Operator, Offset, Expression)>),
    /// One or more trailers.
    Chain(Box<Expression>, Vec<Trailer>),
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Equal,
    Unequal,
    Less,
    Greater,
    AtMost,
    AtLeast,
}

#[derive(Debug)]
pub(crate) enum Trailer {
    /// `:name`, or `:name(arguments)`.
    Suffix(Name, Option<Vec<Expression>>),
    /// `:name@`.
    SuffixDelegate(Name),
    Call(Offset, Vec<Expression>),
    /// `[index]` and `#index`.
    Index(Offset, Expression),
}
