//! Code stays inside its own function, registers and tables.

use std::ops::Range;

use crate::compiler::{Capture, Code, Distance, Function, Op, Register, WINDOW};
use crate::error::Error;
use crate::saved::{damaged, instructions, require};

/// What a function's maker must have, for it to capture: so many registers, and so many captures.
#[derive(Clone, Copy, Default)]
struct Needs {
    registers: usize,
    captures: u64,
}

impl Needs {
    fn of(function: &Function) -> Self {
        function.captures.iter().fold(Self::default(), |needs, capture| match *capture {
            Capture::Register(register) | Capture::Far(register, _) => {
                Self { registers: needs.registers.max(usize::from(register) + 1), ..needs }
            }
            Capture::Captured(index) => {
                Self { captures: needs.captures.max(u64::from(index) + 1), ..needs }
            }
        })
    }
}

/// A function's instructions run up to the next one's.
pub(super) fn span(code: &Code, function: usize) -> Range<usize> {
    let next = code.functions.get(function + 1);
    code.functions[function].entry as usize..next.map_or(code.ops.len(), |it| it.entry as usize)
}

pub(in crate::saved) fn code(code: &Code) -> Result<(), Error> {
    let has_main = code.functions.last().is_some_and(|main| main.captures.is_empty());
    require(has_main && code.functions[0].entry == 0, "a program has no start")?;
    require(code.offsets.len() == code.ops.len(), "an instruction has no place in the source")?;
    let needs = Vec::from_iter(code.functions.iter().map(Needs::of));
    for (place, function) in code.functions.iter().enumerate() {
        let span = span(code, place);
        let ends = matches!(code.ops.get(span.clone()), Some([.., Op::Return { .. }]));
        require(ends, "a function has no end")?;
        let fewest = usize::from(function.arity.unwrap_or(1).max(1));
        let has_room = (fewest..WINDOW).contains(&function.registers.into());
        require(has_room, "a function has too few registers, or too many")?;
        for pc in span.clone() {
            let (op, span) = (code.ops[pc], span.clone());
            let operands = Operands { code, function, needs: &needs, span, pc };
            if !(instructions::has_sound_operands(op, &operands) && operands.has_room_for(op)) {
                return Err(damaged(&format!("instruction {pc}, {op:?}, is out of range")));
            }
        }
    }
    Ok(())
}

/// What one instruction may name. There is a method for each kind of operand.
pub(in crate::saved) struct Operands<'a> {
    code: &'a Code,
    function: &'a Function,
    needs: &'a [Needs],
    span: Range<usize>,
    pc: usize,
}

impl Operands<'_> {
    /// For those that use a run of registers.
    fn has_room_for(&self, op: Op) -> bool {
        let (first, count) = match op {
            Op::BeginFor { state } | Op::NextItem { state, .. } => (state, 3),
            Op::CallWithList { callee: first } | Op::Run { path: first, .. } => (first, 2),
            Op::Call { callee, count } => (callee, usize::from(count) + 1),
            Op::CallSuffix { first, count, .. } | Op::CallNative { first, count, .. } => {
                (first, count.into())
            }
            _ => return true,
        };
        usize::from(first) + count <= self.function.registers.into()
    }

    pub(in crate::saved) fn register(&self, register: Register) -> bool {
        u16::from(register) < self.function.registers
    }

    /// Where a run of arguments begins, which may be empty.
    pub(in crate::saved) fn first(&self, register: Register) -> bool {
        u16::from(register) <= self.function.registers
    }

    pub(in crate::saved) fn count(&self, count: u8) -> bool {
        u16::from(count) <= self.function.registers
    }

    pub(in crate::saved) fn flag(&self, _: bool) -> bool {
        true
    }

    pub(in crate::saved) fn number(&self, number: f64) -> bool {
        number.is_finite()
    }

    pub(in crate::saved) fn jump(&self, by: Distance) -> bool {
        (self.pc + 1).checked_add_signed(by as isize).is_some_and(|to| self.span.contains(&to))
    }

    pub(in crate::saved) fn text(&self, place: u32) -> bool {
        (place as usize) < self.code.texts.len()
    }

    pub(in crate::saved) fn global(&self, place: u32) -> bool {
        (place as usize) < self.code.globals.len()
    }

    pub(in crate::saved) fn suffix(&self, place: u32) -> bool {
        (place as usize) < self.code.suffixes.len()
    }

    pub(in crate::saved) fn native(&self, place: u32) -> bool {
        (place as usize) < self.code.natives.len()
    }

    pub(in crate::saved) fn captured(&self, place: u32) -> bool {
        (place as usize) < self.function.captures.len()
    }

    pub(in crate::saved) fn function(&self, place: u32) -> bool {
        self.needs.get(place as usize).is_some_and(|needs| {
            needs.registers <= self.function.registers.into()
                && needs.captures <= self.function.captures.len() as u64
        })
    }

    /// Their size must fit in 32 bits. The limit on memory is checked when they are made.
    pub(in crate::saved) fn cells(&self, count: u32) -> bool {
        count < 1 << 26
    }

    /// A place in a list of cells, whose length is checked when it is used.
    pub(in crate::saved) fn far(&self, place: u32) -> bool {
        self.cells(place)
    }
}
