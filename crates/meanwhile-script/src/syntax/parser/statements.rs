//! Which statement comes next, and the statements that hold others or have no keyword.

use super::{Parsed, Parser};
use crate::syntax::ast::{Expression, ExpressionKind, Reach, Statement, StatementKind};
use crate::syntax::scanner::Kind;

/// Parses what follows a statement's keyword.
type Rule<P> = fn(&mut P) -> Parsed<StatementKind>;

impl Parser<'_> {
    pub(super) fn statement_into(&mut self, statements: &mut Vec<Statement>) -> Parsed<()> {
        let first = self.token;
        match self.statement() {
            Ok(statement) => statements.push(statement),
            Err(mistake) => self.recover(first, mistake)?,
        }
        Ok(())
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let at = self.at();
        let rule: Rule<Self> = if let Some(rule) = self.keyword_rule() {
            self.advance();
            rule
        } else if self.is("{") {
            |parser| parser.block().map(StatementKind::Block)
        } else if self.begins_operand() {
            Self::chain_statement
        } else if self.eat(".") {
            |_| Ok(StatementKind::Empty)
        } else {
            return Err(self.not_a_statement());
        };
        rule(self).map(|kind| Statement { at, kind })
    }

    pub(super) fn keyword_rule(&self) -> Option<Rule<Self>> {
        if self.token.kind != Kind::Word {
            return None;
        }
        let then = |mark| self.text(self.second()) == mark;
        Some(match self.text(self.token).to_ascii_lowercase().as_str() {
            "set" => Self::set,
            "toggle" => Self::toggle,
            "declare" => Self::declare,
            "local" => |parser| parser.declaration(Reach::Local),
            "global" => |parser| parser.declaration(Reach::Global),
            "parameter" => Self::parameters,
            "function" => |parser| parser.function(Reach::Unstated),
            "lock" => |parser| parser.lock(Reach::Unstated),
            "unlock" => |parser| parser.name_or_all().map(StatementKind::Unlock),
            "unset" => |parser| parser.name_or_all().map(StatementKind::Unset),
            "if" => Self::branches,
            "until" => Self::until_loop,
            "from" => Self::stepped_loop,
            "for" => Self::for_loop,
            "break" => |parser| parser.finish(StatementKind::Break),
            "return" => Self::return_value,
            "wait" => Self::wait,
            "when" => Self::when,
            "on" => Self::on,
            "preserve" => |parser| parser.finish(StatementKind::Preserve),
            "print" => Self::print,
            "log" => Self::log,
            "list" if !then("(") => Self::list,
            "run" => Self::run,
            "runpath" => |parser| parser.run_path(false),
            "runoncepath" => |parser| parser.run_path(true),
            "compile" => Self::compile,
            "switch" => Self::switch,
            "edit" => Self::edit,
            "copy" => Self::copy,
            "rename" => Self::rename,
            "delete" => Self::delete,
            "add" => |parser| parser.command_with_value("add"),
            "remove" => |parser| parser.command_with_value("remove"),
            "stage" if !then(":") => |parser| parser.command_alone("stage"),
            "clearscreen" => |parser| parser.command_alone("clearscreen"),
            "reboot" => |parser| parser.command_alone("reboot"),
            "shutdown" => |parser| parser.command_alone("shutdown"),
            _ => return None,
        })
    }

    pub(super) fn finish(&mut self, statement: StatementKind) -> Parsed<StatementKind> {
        self.full_stop().map(|()| statement)
    }

    pub(super) fn block(&mut self) -> Parsed<Vec<Statement>> {
        self.nested(|parser| {
            let opening = parser.at();
            parser.expect("{")?;
            let mut statements = Vec::new();
            while !parser.eat("}") {
                if parser.token.kind == Kind::End {
                    return parser.note(parser.unclosed_block(opening)).map(|()| statements);
                }
                parser.statement_into(&mut statements)?;
            }
            Ok(statements)
        })
    }

    /// What a branch, a loop or a trigger runs. One spare full stop may follow it.
    pub(super) fn body(&mut self) -> Parsed<Statement> {
        // A block counts its own level.
        let body = if self.is("{") { self.statement() } else { self.nested(Self::statement) };
        self.eat(".");
        body
    }

    /// `f(x).`, `engine:activate.` or `lights on.`
    fn chain_statement(&mut self) -> Parsed<StatementKind> {
        let chain = self.chain()?;
        let at = self.at();
        // `on` after a line break more likely begins a trigger, after a statement left unfinished.
        let is_switch = !self.begins_line() || self.text(self.second()) == ".";
        match is_switch.then(|| self.on_or_off()).flatten() {
            Some(state) => {
                let state = Expression { at, kind: ExpressionKind::Boolean(state) };
                self.finish(StatementKind::Set(vec![(self.assignable(chain)?, state)]))
            }
            None if self.eat(".") => Ok(StatementKind::Expression(chain)),
            None => Err(self.unfinished_chain(&chain)),
        }
    }
}
