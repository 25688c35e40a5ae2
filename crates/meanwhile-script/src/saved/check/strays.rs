//! Forged code can read a register that it has not set. It can give the library values that no script
//! can: a cell, a lock, nothing at all, and the numbers that a loop makes when its state has
//! been altered.

use std::rc::Rc;
use std::time::Duration;

use crate::compiler::Op;
use crate::cpu::Context;
use crate::host::{Cpu, Host, builtins};
use crate::library::{self, index, operators, suffix};
use crate::limits::Limits;
use crate::memory::Value;
use crate::program::Program;

const SAMPLES: &str = r#"set samples to list(1, "{0:0.0} é", list(1, 2), lexicon("a", 1), queue(1), stack(1),
    uniqueset(1), range(3), range(3):iterator, pidloop(), v(1, 2, 3), r(1, 2, 3), time, timespan(1),
    config, terminal, archive, path(), create("a"), open("a"):readall, open("/"), { return 1. })."#;

#[test]
fn a_register_that_was_not_set_holds_no_freed_value() {
    let locals = "local a is 0. local b is 0. local c is 0. local d is 0.";
    let source = format!(
        "function litter {{ {locals} local e is list(). }}
        function peek {{ {locals} local e is 123. return list(e). }}
        litter(). set collected to true. set seen to peek()."
    );
    let mut program = Program::compile("forged.ks", source).unwrap();
    let mut ops = Rc::get_mut(&mut program.0).unwrap().ops.iter_mut();
    *ops.find(|op| matches!(op, Op::Number { number: 123.0, .. })).unwrap() = Op::Jump { by: 0 };

    let mut cpu = Cpu::new(&Host::new());
    cpu.__collect_always(true);
    cpu.start(&mut (), &program, &[]).unwrap();
    cpu.tick(&mut (), Duration::ZERO).unwrap();
    let Some(Value::List(seen)) = cpu.core.global("seen") else { panic!("it is a list") };
    assert_eq!(cpu.core.heap.lists[seen].items, [Value::Unset]);
}

#[test]
fn the_library_survives_values_that_no_script_can_give_it() {
    let mut cpu = Cpu::with_limits(&Host::new(), Limits { memory: 1 << 20, ..Limits::default() });
    cpu.start(&mut (), &Program::compile("samples.ks", SAMPLES).unwrap(), &[]).unwrap();
    while cpu.tick(&mut (), Duration::ZERO).unwrap() == crate::Status::Running {}
    let Some(Value::List(samples)) = cpu.core.global("samples") else { panic!("it is a list") };
    let samples = cpu.core.heap.lists[samples].items.clone();
    let Some(&Value::Closure(closure)) = samples.last() else { panic!("it is a function") };
    let cell = Value::Cell(cpu.core.heap.cell(Value::Unset));
    let numbers = [f64::INFINITY, f64::NEG_INFINITY, f64::NAN].map(Value::Number);
    let strays = [[Value::Unset, cell, Value::Lock(closure)], numbers].concat();

    let mut lists = vec![vec![]];
    for &stray in &strays {
        lists.extend([1, 2, 3, 4, 5].map(|count| vec![stray; count]));
        for &other in &samples[..2] {
            lists.extend([vec![stray, other], vec![other, stray], vec![other, other, stray]]);
        }
    }
    let (mut given, mut refused) = (0, 0);
    let mut try_each = |call: &dyn Fn(&mut Context<'_>, &[Value]) -> bool| {
        let mut copy = cpu.clone();
        for arguments in &lists {
            let is_ok = call(&mut copy.core.context(&copy.devices), arguments);
            *(if is_ok { &mut given } else { &mut refused }) += 1;
        }
    };
    for function in builtins().names().filter_map(|name| builtins().function(name)) {
        try_each(&|cx, arguments| function(cx, arguments).is_ok());
    }
    for &this in samples.iter().chain(&strays) {
        for name in suffix_names(&mut cpu.core.clone().context(&cpu.devices), this) {
            let id = builtins().suffix_id(&name);
            try_each(&|cx, arguments| {
                let is_set =
                    matches!(*arguments, [it] if suffix::set(cx, this, id, &name, it).is_ok());
                suffix::get(cx, this, id, &name, Some(arguments)).is_ok() || is_set
            });
        }
        for operator in [operators::add, operators::multiply, operators::power, index::get] {
            try_each(&|cx, it| it.first().is_some_and(|&it| operator(cx, this, it).is_ok()));
        }
    }
    assert!(given > 1_000 && refused > 1_000, "{given} gave values, and {refused} errors");
}

fn suffix_names(cx: &mut Context<'_>, this: Value) -> Vec<String> {
    let names = suffix::get(cx, this, builtins().suffix_id("suffixnames"), "suffixnames", None);
    let Ok(Value::List(names)) = names else { panic!("every value has suffixes") };
    let names = cx.heap.lists[names].items.clone();
    names.into_iter().map(|name| library::to_text(cx, name).unwrap().to_lowercase()).collect()
}
