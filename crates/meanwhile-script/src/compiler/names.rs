//! What a name means. It is tried against each binding that may be set, from the inside out, and last
//! against the globals.

use super::emit::{Draft, Jumps};
use super::scopes::{Place, Presence, Sort};
use super::{Capture, Compiled, Compiler, Op, Register};
use crate::syntax::ast::{Expression, Name};
use crate::vocabulary;

/// A binding that a name may mean.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) sort: Sort,
    pub(super) place: Place,
    pub(super) is_sure: bool,
    pub(super) scope: u32,
    is_of_for: bool,
}

/// For reading, within one scope.
const READ_ORDER: [Sort; 3] = [Sort::Lock, Sort::Variable, Sort::Function];

impl Compiler<'_> {
    /// Innermost first, up to the first that is sure to be set and is of a sort in `final_sorts`.
    fn candidates(&mut self, name: &Name, sorts: &[Sort], final_sorts: &[Sort]) -> Vec<Candidate> {
        let mut found = Vec::new();
        for level in (0..self.scopes.len()).rev() {
            let Some(&positions) = self.scopes[level].names.get(&name.text) else { continue };
            for &sort in sorts {
                let Some(position) = positions[sort as usize] else { continue };
                let scope = &self.scopes[level];
                let (presence, number) = (scope.bindings[position].presence, scope.number);
                let is_of_for = scope.is_for;
                // A closure may run after any later declaration.
                if presence == Presence::No && scope.depth == self.enclosing.len() {
                    continue;
                }
                let (place, is_sure) =
                    (self.reach(level, position, sort, name), presence == Presence::Yes);
                found.push(Candidate { sort, place, is_sure, scope: number, is_of_for });
                if is_sure && final_sorts.contains(&sort) {
                    return found;
                }
            }
        }
        found
    }

    /// Has each function between a binding and here capture it.
    fn reach(&mut self, level: usize, position: usize, sort: Sort, name: &Name) -> Place {
        let scope = &self.scopes[level];
        let place = scope.bindings[position].place;
        if scope.depth == self.enclosing.len() {
            return place;
        }
        let mut capture = match place {
            Place::Cell(capture) => capture,
            Place::Register(register) => {
                self.facts.captured.insert((scope.number, sort, name.text.clone()));
                Capture::Register(register)
            }
        };
        for draft in self.enclosing[scope.depth + 1..].iter_mut().chain([&mut self.draft]) {
            let Draft { captures, captured, .. } = draft;
            capture =
                Capture::Captured(*captured.entry((scope.number, position)).or_insert_with(|| {
                    self.size += 1;
                    captures.push(capture);
                    captures.len() as u32 - 1
                }));
        }
        Place::Cell(capture)
    }

    fn load(&mut self, place: Place, to: Register) {
        match place {
            Place::Register(from) => self.emit_move(to, from),
            Place::Cell(Capture::Register(cell)) => self.emit(Op::GetCell { to, cell }),
            Place::Cell(Capture::Far(cells, index)) => self.emit(Op::GetFar { to, cells, index }),
            Place::Cell(Capture::Captured(index)) => self.emit(Op::GetCaptured { to, index }),
        }
    }

    pub(super) fn store(&mut self, place: Place, from: Register) {
        match place {
            Place::Register(to) => self.emit_move(to, from),
            Place::Cell(Capture::Register(cell)) => self.emit(Op::SetCell { cell, from }),
            Place::Cell(Capture::Far(cells, index)) => self.emit(Op::SetFar { cells, index, from }),
            Place::Cell(Capture::Captured(index)) => self.emit(Op::SetCaptured { index, from }),
        }
    }

    /// The register that a name is sure to mean.
    pub(super) fn register_of(&mut self, name: &Name) -> Option<Register> {
        match self.candidates(name, &READ_ORDER, &READ_ORDER)[..] {
            [
                Candidate {
                    sort: Sort::Variable, place: Place::Register(it), is_sure: true, ..
                },
            ] => Some(it),
            _ => None,
        }
    }

    /// Runs `act` on the first candidate that is set, whose value is then in `probe`, or else `global`.
    fn on_first_set(
        &mut self,
        candidates: &[Candidate],
        probe: Register,
        mut act: impl FnMut(&mut Self, Candidate),
        global: impl FnOnce(&mut Self),
    ) -> Compiled {
        let mut done = Jumps::default();
        for &candidate in candidates {
            self.load(candidate.place, probe);
            if candidate.is_sure {
                act(self, candidate);
                self.land(done);
                return self.check_size();
            }
            let unset = self.emit_jump(Op::IfSet { a: probe, want: false, by: 0 });
            act(self, candidate);
            done.add(self.jump());
            self.land(unset);
        }
        global(self);
        self.land(done);
        self.check_size()
    }

    pub(super) fn read(&mut self, name: &Name, to: Register) -> Compiled {
        self.at = name.at;
        let candidates = self.candidates(name, &READ_ORDER, &READ_ORDER);
        if candidates.iter().all(|it| it.sort == Sort::Variable) {
            return self.read_variable(name, &candidates, to);
        }
        self.temporarily(|this| {
            let callee = this.register()?;
            let call = |this: &mut Self, candidate: Candidate| {
                if candidate.sort != Sort::Variable {
                    this.emit(Op::Call { callee, count: 0 });
                }
            };
            this.on_first_set(&candidates, callee, call, |this| this.read_global(name, callee))?;
            this.emit_move(to, callee);
            Ok(())
        })
    }

    fn read_variable(&mut self, name: &Name, candidates: &[Candidate], to: Register) -> Compiled {
        let mut done = Jumps::default();
        for candidate in candidates {
            self.load(candidate.place, to);
            if !candidate.is_sure {
                done.add(self.emit_jump(Op::IfSet { a: to, want: true, by: 0 }));
            }
        }
        if candidates.last().is_none_or(|last| !last.is_sure) {
            self.read_global(name, to);
        }
        self.land(done);
        self.check_size()
    }

    fn read_global(&mut self, name: &Name, to: Register) {
        let name = self.globals.place(&name.text);
        self.emit(Op::GetGlobal { to, name });
    }

    /// Loads what `name(..)` would call.
    pub(super) fn callee(&mut self, name: &Name, to: Register) -> Compiled {
        self.at = name.at;
        // A variable that holds no delegate does not hide a function.
        let mut candidates =
            self.candidates(name, &[Sort::Function, Sort::Lock, Sort::Variable], &[Sort::Function]);
        // Nor does any variable of a FOR hide a built-in one.
        candidates.retain(|it| !it.is_of_for || vocabulary::library_function(&name.text).is_none());
        let mut done = Jumps::default();
        for candidate in &candidates {
            self.load(candidate.place, to);
            if candidate.sort != Sort::Function {
                done.add(self.emit_jump(Op::IfDelegate { a: to, by: 0 }));
            }
        }
        if candidates.last().is_none_or(|last| last.sort != Sort::Function) {
            let name = self.globals.place(&name.text);
            self.emit(Op::GetCallee { to, name, has_local: !candidates.is_empty() });
        }
        self.land(done);
        self.check_size()
    }

    pub(super) fn assign_expression(&mut self, name: &Name, value: &Expression) -> Compiled {
        if let Some(register) = self.register_of(name) {
            return self.expression(value, register);
        }
        let from = self.operand(value)?;
        self.assign(name, from)
    }

    /// Setting a locked name unlocks it.
    pub(super) fn assign(&mut self, name: &Name, from: Register) -> Compiled {
        self.claim(name);
        self.at = name.at;
        let mut candidates =
            self.candidates(name, &[Sort::Lock, Sort::Variable], &[Sort::Variable]);
        let probe = self.register()?;
        for lock in candidates.extract_if(.., |it| it.sort == Sort::Lock) {
            self.emit(Op::Clear { to: probe });
            self.store(lock.place, probe);
        }
        if let [Candidate { place, is_sure: true, .. }] = candidates[..] {
            self.store(place, from);
            return Ok(());
        }
        let store = |this: &mut Self, candidate: Candidate| this.store(candidate.place, from);
        self.on_first_set(&candidates, probe, store, |this| {
            let (name, may_create) = (this.globals.place(&name.text), this.file.lazy_global);
            this.emit(Op::SetGlobal { name, from, may_create });
        })
    }

    pub(super) fn is_defined(&mut self, name: &Name, to: Register) -> Compiled {
        let candidates = self.candidates(name, &[Sort::Lock, Sort::Variable], &[Sort::Variable]);
        self.is_any_set(name, &candidates, to, |to, name| Op::IsDefined { to, name })
    }

    pub(super) fn bare_word(&mut self, name: &Name, to: Register) -> Compiled {
        let (candidates, a) = (self.candidates(name, &READ_ORDER, &READ_ORDER), self.register()?);
        self.is_any_set(name, &candidates, a, |to, name| Op::IsKnown { to, name })?;
        let unknown = self.emit_jump(Op::IfTrue { a, want: false, by: 0 });
        self.read(name, to)?;
        let done = self.jump();
        self.land(unknown);
        self.text(&name.text, to);
        self.land(done);
        Ok(())
    }

    fn is_any_set(
        &mut self,
        name: &Name,
        candidates: &[Candidate],
        to: Register,
        global: fn(Register, u32) -> Op,
    ) -> Compiled {
        self.temporarily(|this| {
            let probe = this.register()?;
            let found = |this: &mut Self, _| this.emit(Op::Boolean { to, value: true });
            this.on_first_set(candidates, probe, found, |this| {
                let name = this.globals.place(&name.text);
                this.emit(global(to, name));
            })
        })
    }

    /// UNSET or UNLOCK: clears the innermost binding of that sort that is set.
    pub(super) fn clear(&mut self, sort: Sort, name: &Name, global: fn(u32) -> Op) -> Compiled {
        let (candidates, probe) = (self.candidates(name, &[sort], &[sort]), self.register()?);
        let clear = |this: &mut Self, candidate: Candidate| {
            this.emit(Op::Clear { to: probe });
            this.store(candidate.place, probe);
        };
        self.on_first_set(&candidates, probe, clear, |this| {
            let name = this.globals.place(&name.text);
            this.emit(global(name));
        })
    }

    /// Clears the local locks that are in scope, and all the global ones.
    pub(super) fn unlock_all(&mut self) -> Compiled {
        let unset = self.register()?;
        self.emit(Op::Clear { to: unset });
        for level in 0..self.scopes.len() {
            for (position, text) in self.scopes[level].locks.clone() {
                let place = self.reach(level, position, Sort::Lock, &Name { text, at: self.at });
                self.store(place, unset);
            }
        }
        self.emit(Op::UnlockAll);
        Ok(())
    }

    /// Where a LOCK with no LOCAL or GLOBAL goes: onto the local of that name, if there is one.
    pub(super) fn local_lock(&mut self, name: &Name) -> Option<Place> {
        let nearest =
            *self.candidates(name, &[Sort::Lock, Sort::Variable], &[Sort::Variable]).first()?;
        if nearest.sort == Sort::Variable {
            self.facts.locked.insert((nearest.scope, name.text.clone()));
        }
        Some(nearest.place)
    }
}
