//! Makes the value that a JSON object describes.

use super::files;
use crate::cpu::{Context, Outcome, Stop, fault};
use crate::library::collections::{lexicon, line, range, set};
use crate::library::shape::{
    DIRECTION_FIELDS, EPSILON_FIELD, PID_FIELDS, RANGE_FIELDS, SPAN_FIELDS, STAMP_FIELDS,
    VECTOR_FIELDS,
};
use crate::library::space::direction;
use crate::library::{Object, arguments, new_vector, print};
use crate::memory::{Pid, Value};

/// More than any of kOS's classes has.
const MOST_FIELDS: usize = 32;

#[derive(Default)]
pub(super) struct Record {
    fields: Vec<(String, Value)>,
    /// No class has more than one array.
    pub(super) items: Option<Vec<Value>>,
}

fn lacks(what: &str) -> Stop {
    fault(format!("the JSON is not in kOS's format: an object has no `{what}`"))
}

impl Record {
    pub(super) fn add(&mut self, name: String, value: Value) -> Outcome<()> {
        if self.fields.len() == MOST_FIELDS {
            return Err(fault(format!(
                "the JSON is not in kOS's format: an object has over {MOST_FIELDS} fields"
            )));
        }
        self.fields.push((name, value));
        Ok(())
    }

    pub(super) fn field(&self, name: &str) -> Outcome {
        self.fields
            .iter()
            .find(|field| field.0 == name)
            .map(|field| field.1)
            .ok_or_else(|| lacks(name))
    }

    fn numbers<const N: usize>(&self, cx: &Context<'_>, names: [&str; N]) -> Outcome<[f64; N]> {
        let mut numbers = [0.0; N];
        for (number, name) in numbers.iter_mut().zip(names) {
            *number = arguments::number(cx, self.field(name)?)?;
        }
        Ok(numbers)
    }

    pub(super) fn restore(mut self, cx: &mut Context<'_>) -> Outcome {
        let class = self.field("$type")?;
        let full_name = arguments::text(cx, class)?;
        // A generic class has its parameters after a backtick.
        let name = full_name.split('`').next().and_then(|path| path.rsplit('.').next());
        let items = self.items.take();
        let items = |name| items.ok_or_else(|| lacks(name));
        let object = match name.unwrap_or_default() {
            "ScalarIntValue" | "ScalarDoubleValue" | "BooleanValue" | "StringValue" => {
                return self.field("value");
            }
            "ListValue" => return Ok(cx.heap.list(items("items")?)),
            "QueueValue" => return line::new(cx, Object::Queue, items("items")?.into_iter()),
            "StackValue" => return line::new(cx, Object::Stack, items("items")?.into_iter()),
            "UniqueSetValue" => return set::new(cx, &items("items")?),
            "Lexicon" => return lexicon::from_alternating(cx, &items("entries")?),
            "PathValue" => return cx.system.builtins.peripherals.path(cx, self.field("path")?),
            "FileContent" => return files::restore_content(cx, &self),
            "RangeValue" => {
                let [stop, start, step] = self.numbers(cx, RANGE_FIELDS)?;
                return range::new(cx, &[start, stop, step].map(Value::Number));
            }
            "Vector" => return new_vector(cx, self.numbers(cx, VECTOR_FIELDS)?),
            "Direction" => {
                return direction::from_quaternion(cx, self.numbers(cx, DIRECTION_FIELDS)?);
            }
            "TimeStamp" => Object::TimeStamp(self.numbers(cx, STAMP_FIELDS)?[0]),
            // Older releases of kOS wrote "span".
            "TimeSpan" => Object::TimeSpan(
                self.numbers(cx, ["span"]).or_else(|_| self.numbers(cx, SPAN_FIELDS))?[0],
            ),
            "PIDLoop" => {
                let [kp, ki, kd, setpoint, max, min] = self.numbers(cx, PID_FIELDS)?;
                let epsilon = self.field(EPSILON_FIELD).unwrap_or(Value::Number(0.0));
                let epsilon = arguments::number(cx, epsilon)?;
                let mut pid = Pid::new([kp, ki, kd, min, max, epsilon]);
                pid.setpoint = setpoint;
                Object::Pid(Box::new(pid))
            }
            _ => {
                return Err(fault(format!(
                    "the JSON holds a type that is not known: {}",
                    print::excerpt(cx, class)
                )));
            }
        };
        Ok(cx.heap.object(object))
    }
}
