//! Compiled code as a save holds it. It is never compiled again: the source is there for errors.

use std::collections::HashMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{check, damaged, instructions};
use crate::compiler::{Capture, Code, Function, Symbol};
use crate::error::Error;
use crate::host::builtins;
use crate::source::Source;

#[derive(Serialize, Deserialize, Clone, PartialEq, Eq, Hash)]
pub(super) struct SavedCode {
    name: Rc<str>,
    source: String,
    ops: ByteBuf,
    offsets: Vec<u32>,
    functions: Vec<SavedFunction>,
    texts: Vec<Rc<str>>,
    globals: Vec<Rc<str>>,
    locals: Vec<Rc<str>>,
    suffixes: Vec<Rc<str>>,
    natives: Vec<Rc<str>>,
    keeps_triggers: bool,
}

#[derive(Serialize, Deserialize, Clone, PartialEq, Eq, Hash)]
struct SavedFunction {
    title: Rc<str>,
    entry: u32,
    registers: u16,
    arity: Option<u8>,
    parameters_at: u32,
    captures: Vec<SavedCapture>,
}

#[derive(Serialize, Deserialize, Clone, Copy, PartialEq, Eq, Hash)]
enum SavedCapture {
    Register(u8),
    Far(u8, u32),
    Captured(u32),
}

/// Numbers a CPU's programs. Those that are alike are saved once, whether or not they are shared.
#[derive(Default)]
pub(super) struct Codes {
    by_address: HashMap<*const Code, u32>,
    by_content: HashMap<SavedCode, u32>,
}

impl Codes {
    pub(super) fn place(&mut self, code: &Rc<Code>) -> u32 {
        *self.by_address.entry(Rc::as_ptr(code)).or_insert_with(|| {
            let next = self.by_content.len() as u32;
            *self.by_content.entry(save(code)).or_insert(next)
        })
    }

    pub(super) fn into_saved(self) -> Vec<SavedCode> {
        let mut codes = Vec::from_iter(self.by_content);
        codes.sort_unstable_by_key(|&(_, place)| place);
        codes.into_iter().map(|(code, _)| code).collect()
    }
}

fn save(code: &Code) -> SavedCode {
    let Code {
        source,
        ops,
        offsets,
        functions,
        texts,
        globals,
        locals,
        suffixes,
        natives,
        is_linked: _,
        keeps_triggers,
    } = code;
    let capture = |capture: &Capture| match *capture {
        Capture::Register(register) => SavedCapture::Register(register),
        Capture::Far(cells, index) => SavedCapture::Far(cells, index),
        Capture::Captured(index) => SavedCapture::Captured(index),
    };
    let functions = functions.iter().map(|function| SavedFunction {
        title: function.title.clone(),
        entry: function.entry,
        registers: function.registers,
        arity: function.arity,
        parameters_at: function.parameters_at,
        captures: function.captures.iter().map(capture).collect(),
    });
    SavedCode {
        name: source.name.clone(),
        source: source.text.clone(),
        ops: ops.iter().copied().fold(Vec::new(), instructions::write).into(),
        offsets: offsets.clone(),
        functions: functions.collect(),
        texts: texts.clone(),
        globals: globals.clone(),
        locals: locals.clone(),
        suffixes: suffixes.iter().map(|it| it.name.clone()).collect(),
        natives: natives.iter().map(|it| it.name.clone()).collect(),
        keeps_triggers: *keeps_triggers,
    }
}

/// Gives code that has been checked.
pub(super) fn load(saved: SavedCode) -> Result<Rc<Code>, Error> {
    let (mut bytes, mut ops) = (&saved.ops[..], Vec::new());
    while !bytes.is_empty() {
        let op = instructions::read(&mut bytes);
        ops.push(op.ok_or_else(|| damaged("an instruction cannot be read"))?);
    }
    let capture = |capture| match capture {
        SavedCapture::Register(register) => Capture::Register(register),
        SavedCapture::Far(cells, index) => Capture::Far(cells, index),
        SavedCapture::Captured(index) => Capture::Captured(index),
    };
    let functions = saved.functions.into_iter().map(|function| Function {
        title: function.title,
        entry: function.entry,
        registers: function.registers,
        arity: function.arity,
        parameters_at: function.parameters_at,
        captures: function.captures.into_iter().map(capture).collect(),
    });
    let code = Code {
        source: Rc::new(Source { name: saved.name, text: saved.source }),
        ops,
        offsets: saved.offsets,
        functions: functions.collect(),
        texts: saved.texts,
        globals: saved.globals,
        locals: saved.locals,
        suffixes: saved.suffixes.into_iter().map(Symbol::from).collect(),
        natives: saved.natives.into_iter().map(Symbol::from).collect(),
        is_linked: false.into(),
        keeps_triggers: saved.keeps_triggers,
    };
    builtins().link(&code);
    check::code(&code).map(|()| Rc::new(code))
}
