//! The names that kOS does not let a script take.

use super::diagnostic::{Finding, Rule};
use crate::syntax::ast::Name;
use crate::vocabulary::{self, Access, Owner};

/// How a script takes a name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Taking {
    /// As a variable, a parameter or a function.
    Declare,
    Lock,
    Set,
}

pub(super) fn refusal(name: &Name, taking: Taking) -> Option<Finding> {
    let is_function = vocabulary::function(&name.text).is_some_and(|it| it.owner != Owner::Ours);
    let what = match (vocabulary::variable(&name.text), taking) {
        _ if is_function => "function",
        (None | Some(Access::Optional), _)
        | (Some(Access::Control), Taking::Lock)
        | (Some(Access::Control | Access::Settable), Taking::Set) => return None,
        (_, Taking::Set) => "variable that cannot be set",
        _ => "variable",
    };
    let message = format!("kOS refuses this: `{}` is the name of a built-in {what}", name.text);
    Some(Rule::ReservedName.at(name.at, message).help(vocabulary::CLOBBER_HELP))
}
