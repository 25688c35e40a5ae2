//! Builds text whose size a script chooses, within the limits and at a charge.

use super::units;
use crate::cpu::{Context, Outcome, fault};
use crate::library::arguments;
use crate::library::numbers::digits;

pub(in crate::library) struct Writer<'a, 'b> {
    pub(in crate::library) cx: &'a Context<'b>,
    text: String,
    /// Items looked at. Gaps in a collection take time but print nothing, so these count as bytes.
    items: usize,
}

impl Writer<'_, '_> {
    pub(in crate::library) fn build(
        cx: &mut Context<'_>,
        write: impl FnOnce(&mut Writer<'_, '_>) -> Outcome<()>,
    ) -> Outcome<String> {
        let mut writer = Writer { cx, text: String::new(), items: 0 };
        let written = write(&mut writer);
        let Writer { text, items, .. } = writer;
        cx.charge_bytes(text.len());
        cx.charge_items(items);
        written.map(|()| text)
    }

    pub(in crate::library) fn build_value(
        cx: &mut Context<'_>,
        write: impl FnOnce(&mut Writer<'_, '_>) -> Outcome<()>,
    ) -> Outcome {
        let text = Self::build(cx, write)?;
        Ok(cx.heap.text(&text))
    }

    #[inline]
    fn check_room(&self, bytes: usize) -> Outcome<()> {
        self.cx.check_room(bytes.saturating_add(self.text.len() + self.items))
    }

    #[inline]
    pub(in crate::library) fn push(&mut self, text: &str) -> Outcome<()> {
        self.check_room(text.len())?;
        units::append(&mut self.text, text);
        Ok(())
    }

    pub(in crate::library) fn number(&mut self, number: f64) -> Outcome<()> {
        digits::write(&mut self.text, number);
        self.check_room(0)
    }

    pub(super) fn spaces(&mut self, count: usize) -> Outcome<()> {
        self.check_room(count)?;
        self.text.extend(std::iter::repeat_n(' ', count));
        Ok(())
    }

    /// Pads what `write` adds to `width` units, on the left unless `width` is negative.
    pub(super) fn aligned(
        &mut self,
        width: i64,
        write: impl FnOnce(&mut Self) -> Outcome<()>,
    ) -> Outcome<()> {
        let start = self.text.len();
        write(self)?;
        // Joining two halves replaces four bytes with four, so `start` is still a boundary.
        let missing = arguments::saturated(width.unsigned_abs())
            .saturating_sub(units::count(&self.text[start..]));
        let moved = self.text.split_off(if width > 0 { start } else { self.text.len() });
        self.spaces(missing)?;
        self.push(&moved)
    }

    pub(in crate::library) fn new_line(&mut self, indent: usize) -> Outcome<()> {
        self.push("\n")?;
        self.spaces(indent)
    }

    /// Counts work that may add no text.
    pub(super) fn count_items(&mut self, items: usize) -> Outcome<()> {
        self.items += items;
        self.check_room(0)
    }

    /// To be called before writing a collection that has `depth` others around it.
    pub(in crate::library) fn enter(&mut self, depth: usize, items: usize) -> Outcome<()> {
        let limit = self.cx.system.limits.nesting;
        if depth >= limit {
            return Err(fault(format!(
                "collections are nested more than {limit} deep, or one contains itself"
            )));
        }
        self.count_items(items)
    }
}
