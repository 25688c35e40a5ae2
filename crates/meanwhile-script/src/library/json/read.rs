//! JSON to values. Like kOS, it takes bare numbers, strings and booleans inside collections, and a
//! comma before a closing bracket.

use super::restore::Record;
use crate::cpu::{Context, Outcome, Stop, fault};
use crate::library::effort::Effort;
use crate::library::text::units;
use crate::memory::{Value, size};

pub(crate) fn read(cx: &mut Context<'_>, text: &str) -> Outcome {
    cx.charge_items(text.len());
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let mut reader = Reader { effort: Effort::begin(cx), cx, text, rest: text, pending: 0 };
    let value = reader.object(0, false)?;
    if reader.peek().is_some() { Err(reader.expected("the end of the file")) } else { Ok(value) }
}

struct Reader<'a, 'b> {
    cx: &'a mut Context<'b>,
    effort: Effort,
    text: &'a str,
    rest: &'a str,
    /// Values that have been read into collections that are not yet on the heap.
    pending: usize,
}

impl Reader<'_, '_> {
    #[cold]
    fn expected(&self, what: &str) -> Stop {
        let line = 1 + self.text[..self.text.len() - self.rest.len()].matches('\n').count();
        fault(format!("the JSON is not in kOS's format: expected {what} on its line {line}"))
    }

    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_ascii_start();
        self.rest.chars().next()
    }

    fn take(&mut self, token: &str) -> bool {
        self.peek();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Outcome<()> {
        if self.take(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    /// Calls `read` for each of the members up to `close`.
    fn members(
        &mut self,
        close: &str,
        mut read: impl FnMut(&mut Self) -> Outcome<()>,
    ) -> Outcome<()> {
        while !self.take(close) {
            read(self)?;
            self.cx.check_room(self.pending * size::VALUE)?;
            self.effort.check(self.cx)?;
            if !self.take(",") {
                return if self.take(close) {
                    Ok(())
                } else {
                    Err(self.expected(&format!("`,` or `{close}`")))
                };
            }
        }
        Ok(())
    }

    /// `depth` collections are around it. One that is a field wraps a primitive, and holds no more.
    fn object(&mut self, depth: usize, is_field: bool) -> Outcome {
        self.expect("{")?;
        let (mut record, pending) = (Record::default(), self.pending);
        self.members("}", |this| {
            let name = this.string()?;
            this.expect(":")?;
            if !is_field && this.take("[") {
                record.items = Some(this.array(depth)?);
            } else if !is_field && this.peek() == Some('{') {
                record.add(name, this.object(depth, true)?)?;
            } else {
                record.add(name, this.primitive()?)?;
            }
            Ok(())
        })?;
        self.pending = pending;
        record.restore(self.cx)
    }

    fn array(&mut self, depth: usize) -> Outcome<Vec<Value>> {
        let limit = self.cx.system.limits.nesting;
        if depth >= limit {
            return Err(fault(format!("the JSON has collections nested more than {limit} deep")));
        }
        let mut items = Vec::new();
        self.members("]", |this| {
            items.push(if this.peek() == Some('{') {
                this.object(depth + 1, false)?
            } else {
                this.primitive()?
            });
            this.pending += 1;
            Ok(())
        })?;
        Ok(items)
    }

    fn primitive(&mut self) -> Outcome {
        if self.peek() == Some('"') {
            let text = self.string()?;
            self.cx.check_room(text.len())?;
            return Ok(self.cx.heap.text(&text));
        }
        if let Some(truth) =
            [true, false].into_iter().find(|&truth| self.take(if truth { "true" } else { "false" }))
        {
            return Ok(Value::Boolean(truth));
        }
        let rest = self
            .rest
            .trim_start_matches(|letter: char| letter.is_ascii_digit() || "+-.eE".contains(letter));
        let number = self.rest[..self.rest.len() - rest.len()]
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite());
        let number = number.ok_or_else(|| self.expected("a number, a string or a boolean"))?;
        self.rest = rest;
        Ok(Value::Number(number))
    }

    fn string(&mut self) -> Outcome<String> {
        self.expect("\"")?;
        let mut text = String::new();
        loop {
            let end =
                self.rest.find(['"', '\\']).ok_or_else(|| self.expected("the end of a string"))?;
            text.push_str(&self.rest[..end]);
            let is_closed = self.rest[end..].starts_with('"');
            self.rest = &self.rest[end + 1..];
            if is_closed {
                return Ok(text);
            }
            let (unit, length) =
                escape(self.rest).ok_or_else(|| self.expected("an escape such as `\\n`"))?;
            units::append_unit(&mut text, unit);
            self.rest = &self.rest[length..];
        }
    }
}

/// The UTF-16 unit that a backslash before `text` stands for, and how many bytes spell it.
fn escape(text: &str) -> Option<(u16, usize)> {
    let byte = match text.bytes().next()? {
        b'u' => return Some((u16::from_str_radix(text.get(1..5)?, 16).ok()?, 5)),
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'b' => 8,
        b'f' => 12,
        itself @ (b'"' | b'\\' | b'/') => itself,
        _ => return None,
    };
    Some((byte.into(), 1))
}
