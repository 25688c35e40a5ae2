//! The way from a value to the structure that it holds.

/// Defines a function that gives what is inside one kind of object, or a fault for any other value.
macro_rules! accessor {
    ($name:ident, $wanted:literal, $($variant:ident)|+ => $inside:ty) => {
        fn $name<'a>(
            cx: &'a mut $crate::cpu::Context<'_>,
            value: $crate::memory::Value,
        ) -> $crate::cpu::Outcome<&'a mut $inside> {
            use $crate::library::{Object, arguments};
            let id = match value {
                $crate::memory::Value::Object(id) if matches!(cx.heap.objects[id], $(Object::$variant(_))|+) => id,
                _ => return Err(arguments::mismatch(cx.heap, $wanted, value)),
            };
            match &mut cx.heap.objects[id] {
                $(Object::$variant(inside))|+ => Ok(inside),
                _ => unreachable!("its kind was just checked"),
            }
        }
    };
}

pub(super) use accessor;
