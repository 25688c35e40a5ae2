//! RUN: another file, as a call.

use std::rc::Rc;

use super::{Awaited, Core, Env, Outcome, Stop};
use crate::compiler::{self, Purpose, Register};
use crate::program::Program;
use crate::source::Source;
use crate::syntax;

impl Core {
    pub(super) fn run_file(&mut self, path: Register, once: bool, env: &Env<'_>) -> Outcome<()> {
        let target = self.get(path);
        let arguments = self.heap.lists[self.list_in(path.wrapping_add(1))?].items.clone();
        let peripherals = self.system.builtins.peripherals;
        let (name, bytes) = peripherals.load_script(&mut self.context(env.devices), target)?;
        self.system.fuel -= (self.units.loaded.len() / 8) as i64;
        let unit = match self.units.find_cached(&name) {
            Some(_) if once => return Ok(()),
            // As in kOS, even if the file has changed.
            Some(unit) => unit,
            None => {
                let limits = &self.system.limits;
                let source = syntax::decode(&name, &bytes, limits).map_err(Stop::Failed)?;
                if once && self.has_run_as_another(&source, env) {
                    return Ok(());
                }
                self.compile(source, bytes.len())?
            }
        };
        let closure = self.heap.closure(unit, self.units[unit].code.main(), 0);
        self.enter(closure, &arguments, self.slot(path))
    }

    /// Whether the file has been run under another name, as through a link.
    fn has_run_as_another(&mut self, source: &Source, env: &Env<'_>) -> bool {
        let alike =
            self.units.cached().map(|(_, it)| &it.source).filter(|it| it.text == source.text);
        let names = Vec::from_iter(alike.map(|it| it.name.clone()));
        let mut cx = self.context(env.devices);
        names
            .iter()
            .any(|name| cx.system.builtins.peripherals.is_same_file(&mut cx, name, &source.name))
    }

    fn compile(&mut self, source: Rc<Source>, size: usize) -> Outcome<u32> {
        let code = compiler::compile(source, &self.system.limits, Purpose::Program)
            .map_err(Stop::Failed)?;
        let unit = self.load(&Program(code));
        self.units[unit].is_cached = true;
        // The tick that compiling takes pays for a file of any usual size.
        self.system.fuel -=
            (size.saturating_sub(64 << 10) / 16 + self.globals.slots.len() / 64) as i64;
        self.wait(Awaited::Time(self.system.now), None);
        Ok(unit)
    }
}
