//! One pass over a file's tree, for all that can be told from that file alone.

use std::mem;

use super::diagnostic::{Finding, Rule};
use super::functions::Functions;
use super::reserved::{self, Taking};
use super::scopes::{self, Scopes};
use super::summary::{self, Run, Summary, Use};
use crate::source::{Offset, Source};
use crate::syntax::ast::{
    Expression, ExpressionKind, File, Name, Reach, Statement, StatementKind, Trailer,
};
use crate::vocabulary::{self, Access, Arity};

pub(super) fn walk(source: &Source, file: &File, is_partial: bool) -> (Summary, Vec<Finding>) {
    let arity = scopes::arity(&file.body).filter(|_| !is_partial);
    let mut walker = Walker {
        source,
        file,
        summary: Summary { is_strict: !file.lazy_global, is_partial, arity, ..Summary::default() },
        findings: Vec::new(),
        scopes: Scopes::default(),
        functions: Functions::default(),
        has_optional: false,
        read_locals: Vec::new(),
    };
    walker.scopes.open();
    walker.declare_all(&file.body);
    for statement in &file.body {
        walker.statement(statement);
        if let StatementKind::Run { .. } = statement.kind
            && let Some(run) = walker.summary.runs.last_mut()
        {
            run.is_sure = true;
        }
    }
    let Walker { mut summary, mut findings, functions, read_locals, .. } = walker;
    summary.uses.extend(functions.into_reads());
    let is_hidden =
        |it: &&Name| summary.functions.contains_key(&it.text) || summary.locks.contains(&it.text);
    findings.extend(read_locals.iter().filter(is_hidden).map(hidden));
    (summary, findings)
}

fn hidden(Name { text, at }: &Name) -> Finding {
    let message = format!("kOS reads the lock or function `{text}` in place of this variable");
    Rule::HiddenVariable.at(*at, message).help("give one of them another name")
}

pub(super) fn defined_lock(Name { text, at }: &Name) -> Finding {
    Rule::DefinedLock.at(*at, format!("in kOS, `defined {text}` is False, as `{text}` is a lock"))
}

pub(super) fn wrong_count(name: &Name, arity: Option<Arity>, given: usize) -> Option<Finding> {
    let arity = arity.filter(|it| !it.allows(given))?;
    Some(Rule::ArgumentCount.at(name.at, arity.complaint(&name.text, given)))
}

struct Walker<'a> {
    source: &'a Source,
    file: &'a File,
    summary: Summary,
    findings: Vec<Finding>,
    scopes: Scopes,
    functions: Functions,
    /// The current function has had a parameter with a default.
    has_optional: bool,
    /// The declaration of each local variable, for each time that it is read.
    read_locals: Vec<Name>,
}

impl Walker<'_> {
    fn block(&mut self, body: &[Statement]) {
        self.scopes.open();
        self.declare_all(body);
        body.iter().for_each(|statement| self.statement(statement));
        self.scopes.close();
    }

    /// Walks code that runs when it is called, and not where it stands.
    fn deferred(&mut self, walk: impl FnOnce(&mut Self)) {
        let has_optional = mem::take(&mut self.has_optional);
        self.scopes.depth += 1;
        walk(self);
        self.scopes.depth -= 1;
        self.has_optional = has_optional;
    }

    /// The same, for code that other files may run too.
    fn callable(&mut self, name: Option<&Name>, walk: impl FnOnce(&mut Self)) {
        let outer = self.functions.enter();
        self.deferred(walk);
        self.functions.leave(name, outer);
    }

    fn take(&mut self, name: &Name, taking: Taking) {
        if !self.file.clobber_builtins {
            self.findings.extend(reserved::refusal(name, taking));
        }
    }

    fn declare_all(&mut self, body: &[Statement]) {
        for statement in body {
            scopes::for_each_in_scope(statement, &mut |it| self.declare(it));
        }
    }

    fn declare(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Declare(reach, all) => {
                all.iter().for_each(|(name, _)| self.declare_variable(*reach, name));
            }
            StatementKind::Parameters(all) => {
                all.iter().for_each(|(name, _)| self.declare_variable(Reach::Local, name));
            }
            StatementKind::Lock(Reach::Local, name, _) => {
                self.summary.locals.insert(name.text.clone());
                self.scopes.bind(name).is_lock = true;
            }
            StatementKind::Function(reach, name, body) => self.declare_function(*reach, name, body),
            _ => {}
        }
    }

    fn declare_variable(&mut self, reach: Reach, name: &Name) {
        self.take(name, Taking::Declare);
        if reach == Reach::Global {
            self.summary.variables.insert(name.text.clone());
        } else {
            self.bind_variable(name);
        }
    }

    fn bind_variable(&mut self, name: &Name) {
        self.summary.locals.insert(name.text.clone());
        self.scopes.bind(name).variable.get_or_insert(name.at);
    }

    fn declare_function(&mut self, reach: Reach, name: &Name, body: &[Statement]) {
        self.take(name, Taking::Declare);
        let is_global =
            reach == Reach::Global || reach == Reach::Unstated && self.scopes.is_outermost();
        let earlier = match is_global {
            true => self.summary.functions.get(&name.text).copied(),
            false => self.scopes.bind(name).function,
        };
        let arity = scopes::arity(body).filter(|_| earlier.is_none() && !self.summary.is_partial);
        if is_global {
            self.summary.functions.insert(name.text.clone(), arity);
        } else {
            self.summary.locals.insert(name.text.clone());
            self.scopes.bind(name).function = Some(arity);
        }
        if earlier.is_some() {
            let message = format!("`{}` is defined twice, and kOS keeps the first", name.text);
            self.findings.push(Rule::DuplicateFunction.at(name.at, message));
        }
    }

    fn statement(&mut self, statement: &Statement) {
        use StatementKind as Kind;
        let at = statement.at;
        match &statement.kind {
            Kind::Empty
            | Kind::Break
            | Kind::Preserve
            | Kind::Unlock(None)
            | Kind::Unset(Some(_)) => {}
            Kind::Block(body) => self.block(body),
            Kind::Expression(Expression { kind: ExpressionKind::Name(name), .. })
                if &*name.text == "continue" && self.scopes.find(name).next().is_none() =>
            {
                self.summary.uses.push((name.clone(), Use::Continue));
            }
            Kind::Expression(it) | Kind::Wait(it) | Kind::WaitUntil(it) => self.expression(it),
            Kind::Set(all) => all.iter().for_each(|(target, value)| {
                self.target(target);
                self.expression(value);
            }),
            Kind::Toggle(target) => self.toggle(target),
            Kind::Declare(_, all) => all.iter().for_each(|(_, value)| self.expression(value)),
            Kind::Parameters(all) => self.parameters(all),
            Kind::Function(_, name, body) => self.callable(Some(name), |this| this.block(body)),
            Kind::Lock(reach, name, value) => self.lock(*reach, name, value),
            Kind::Unlock(Some(name)) => _ = self.summary.expected.insert(name.text.clone()),
            Kind::Unset(None) => self.removed(at, "unset all", "unset name"),
            Kind::If(arms, otherwise) => {
                for (condition, body) in arms {
                    self.expression(condition);
                    self.statement(body);
                }
                otherwise.iter().for_each(|body| self.statement(body));
            }
            Kind::Until(condition, body) => {
                self.expression(condition);
                self.statement(body);
            }
            Kind::From { start, until, step, body } => {
                self.scopes.open();
                self.declare_all(start);
                start.iter().for_each(|statement| self.statement(statement));
                self.expression(until);
                self.block(step);
                self.block(std::slice::from_ref(body));
                self.scopes.close();
            }
            Kind::For(name, collection, body) => {
                self.expression(collection);
                self.scopes.open();
                self.bind_variable(name);
                self.block(std::slice::from_ref(body));
                self.scopes.close();
            }
            Kind::Return(value) => self.give(at, value.as_ref()),
            Kind::When(value, body) | Kind::On(value, body) => self.deferred(|this| {
                this.expression(value);
                this.block(std::slice::from_ref(body));
            }),
            Kind::Run { path, arguments, .. } => self.run(path, arguments),
            Kind::Command(name, arguments) => self.command(at, name, arguments),
            Kind::ListInto(_, name) => self.set(name),
        }
    }

    fn parameters(&mut self, all: &[(Name, Option<Expression>)]) {
        for (name, default) in all {
            if default.is_none() && self.has_optional {
                let message =
                    "kOS refuses this: a parameter with no default follows one that has one";
                self.findings.push(Rule::ParameterOrder.at(name.at, message));
            }
            self.has_optional |= default.is_some();
            default.iter().for_each(|default| self.expression(default));
        }
    }

    fn give(&mut self, at: Offset, value: Option<&Expression>) {
        if self.scopes.depth == 0 {
            let message = "kOS refuses this: RETURN is not inside a function or a trigger";
            let help = "put the code in a function, or the rest of it under an `if`";
            self.findings.push(Rule::StrayReturn.at(at, message).help(help));
        }
        value.into_iter().for_each(|value| self.expression(value));
    }

    fn lock(&mut self, reach: Reach, name: &Name, value: &Expression) {
        self.take(name, Taking::Lock);
        let is_local = reach == Reach::Local
            || reach == Reach::Unstated && self.scopes.find(name).any(|it| it.function.is_none());
        if !is_local && vocabulary::variable(&name.text).is_none() {
            self.summary.locks.insert(name.text.clone());
        }
        match vocabulary::variable(&name.text) {
            // The game reads a control at once, so no later caller can declare what it needs.
            Some(Access::Control) => self.deferred(|this| this.expression(value)),
            _ => self.callable(None, |this| this.expression(value)),
        }
    }

    fn run(&mut self, path: &Expression, arguments: &[Expression]) {
        self.expression(path);
        self.arguments(arguments);
        let (at, arguments) = (path.at, arguments.len());
        let path =
            if let ExpressionKind::Text(text) = &path.kind { Some(text.clone()) } else { None };
        self.summary.runs.push(Run { at, path, arguments, is_sure: false });
    }

    fn command(&mut self, at: Offset, name: &str, arguments: &[Expression]) {
        match name {
            "copy_deprecated" => self.removed(at, "copy", "copypath(from, to)"),
            "rename_deprecated" => self.removed(at, "rename", "movepath(from, to)"),
            "delete_deprecated" => self.removed(at, "delete", "deletepath(path)"),
            "switch" => self.summary.moves_about = true,
            _ => {}
        }
        match name {
            "print" | "printat" => arguments.iter().for_each(|it| self.expression(it)),
            _ => self.arguments(arguments),
        }
    }

    fn removed(&mut self, at: Offset, command: &str, replacement: &str) {
        let message = format!("the `{command}` command was removed, and fails when it is reached");
        self.findings
            .push(Rule::RemovedCommand.at(at, message).help(format!("use `{replacement}`")));
    }

    fn toggle(&mut self, target: &Expression) {
        if let ExpressionKind::Chain(_, trailers) = &target.kind
            && let Some(Trailer::Index(at, _)) = trailers.last()
        {
            let finding = Rule::FailsInKos.at(*at, "in kOS, TOGGLE fails on an element");
            self.findings.push(finding.help("write `set items[key] to not items[key].`"));
        }
        self.target(target);
    }

    fn target(&mut self, target: &Expression) {
        match &target.kind {
            ExpressionKind::Name(name) => self.set(name),
            _ => self.expression(target),
        }
    }

    fn set(&mut self, name: &Name) {
        self.take(name, Taking::Set);
        if self.scopes.find(name).next().is_some() {
            return;
        }
        if self.file.lazy_global {
            self.summary.variables.insert(name.text.clone());
        } else {
            self.summary.uses.push((name.clone(), Use::Set));
        }
    }

    fn expression(&mut self, expression: &Expression) {
        use ExpressionKind as Kind;
        match &expression.kind {
            Kind::Number(_) | Kind::Text(_) | Kind::Boolean(_) | Kind::Delegate(_) => {}
            _ if expression.as_bare_word().is_some() => {}
            Kind::Name(name) => self.read(name),
            Kind::Defined(name) => self.defined(name),
            Kind::Function(body) => self.callable(None, |this| this.block(body)),
            Kind::Choose(parts) => parts.iter().for_each(|it| self.expression(it)),
            Kind::Or(all) | Kind::And(all) => all.iter().for_each(|it| self.expression(it)),
            Kind::Negate(it) | Kind::Not(it) => self.expression(it),
            Kind::Operation(first, rest) => {
                self.expression(first);
                rest.iter().for_each(|(_, _, it)| self.expression(it));
            }
            Kind::Chain(first, trailers) => {
                match (&first.kind, trailers.first()) {
                    (Kind::Name(name), Some(Trailer::Call(_, given))) => self.call(name, given),
                    _ => self.expression(first),
                }
                trailers.iter().for_each(|trailer| self.trailer(trailer));
            }
        }
    }

    fn trailer(&mut self, trailer: &Trailer) {
        match trailer {
            Trailer::Suffix(_, None) | Trailer::SuffixDelegate(_) => {}
            Trailer::Suffix(_, Some(given)) | Trailer::Call(_, given) => self.arguments(given),
            Trailer::Index(at, key) => {
                if let ExpressionKind::Name(Name { text, .. }) = &key.kind
                    && self.source.text[*at as usize..].starts_with('#')
                {
                    let finding = Rule::FailsInKos.at(*at, "in kOS, `#` fails with a variable");
                    self.findings.push(finding.help(format!("write `[{text}]`")));
                }
                self.expression(key);
            }
        }
    }

    fn arguments(&mut self, arguments: &[Expression]) {
        for argument in arguments {
            let text = match &argument.kind {
                ExpressionKind::Text(text) => Some(text),
                _ => argument.as_bare_word().map(|word| &word.text),
            };
            self.summary.file_stems.extend(text.map(|text| summary::stem(text)));
            self.expression(argument);
        }
    }

    fn read(&mut self, name: &Name) {
        // Naming a function calls it.
        self.functions.current.called.push(name.text.clone());
        let mut bindings = self.scopes.find(name);
        let Some(nearest) = bindings.next() else {
            return self.functions.current.read.push(name.clone());
        };
        if nearest.is_lock {
            return;
        }
        let Some(at) = nearest.variable else {
            return self.findings.extend(wrong_count(name, nearest.function.flatten(), 0));
        };
        let declaration = Name { at, ..name.clone() };
        if nearest.function.is_some() || bindings.any(|it| it.function.is_some() || it.is_lock) {
            self.findings.push(hidden(&declaration));
        } else {
            self.read_locals.push(declaration);
        }
    }

    fn defined(&mut self, name: &Name) {
        self.summary.expected.insert(name.text.clone());
        match self.scopes.find(name).next() {
            None => self.summary.uses.push((name.clone(), Use::Defined)),
            Some(it) if it.is_lock && it.variable.is_none() => {
                self.findings.push(defined_lock(name))
            }
            Some(_) => {}
        }
    }

    fn call(&mut self, name: &Name, given: &[Expression]) {
        let is_computed =
            given.first().is_some_and(|it| !matches!(it.kind, ExpressionKind::Text(_)));
        self.summary.moves_about |= match &*name.text {
            "cd" | "chdir" => true,
            "copypath" | "movepath" => is_computed,
            _ => false,
        };
        self.functions.current.called.push(name.text.clone());
        let arguments = given.len();
        match self.scopes.find(name).next() {
            None => self.summary.uses.push((name.clone(), Use::Call { arguments })),
            // A variable may hold any delegate.
            Some(it) => self.findings.extend(wrong_count(name, it.function.flatten(), arguments)),
        }
    }
}
