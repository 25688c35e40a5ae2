//! Vectors and directions, in Unity's left-handed axes: x to the right, y up and z forward.

mod algebra;
pub(super) mod direction;
pub(super) mod vector;

pub(crate) use direction::{as_direction, new_direction};
pub(crate) use vector::{as_vector, new_vector};

use algebra::{Triple, add, dot, scale, subtract};

use super::Object;
use super::operators::Operator;
use crate::cpu::{Context, Outcome};
use crate::memory::{Direction, Heap, Value};

#[derive(Clone, Copy)]
enum Operand {
    Scalar(f64),
    Vector(Triple),
    Turn(Direction),
}

fn operand(heap: &Heap, value: Value) -> Option<Operand> {
    match (value, Object::of(heap, value)) {
        (Value::Number(number), _) => Some(Operand::Scalar(number)),
        (_, Some(&Object::Vector(vector))) => Some(Operand::Vector(vector)),
        (_, Some(Object::Direction(direction))) => Some(Operand::Turn(**direction)),
        _ => None,
    }
}

/// `None` if vectors and directions have no such operation.
pub(super) fn operate(
    cx: &mut Context<'_>,
    operator: Operator,
    a: Value,
    b: Value,
) -> Option<Outcome> {
    use Operand::{Scalar, Turn, Vector};
    use Operator::{Add, Divide, Multiply, Subtract};
    Some(match (operand(cx.heap, a)?, operator, operand(cx.heap, b)?) {
        (Vector(a), Add, Vector(b)) => new_vector(cx, add(a, b)),
        (Vector(a), Subtract, Vector(b)) => new_vector(cx, subtract(a, b)),
        (Vector(a), Multiply, Vector(b)) => cx.number(dot(a, b)),
        (Vector(a), Multiply, Scalar(b)) | (Scalar(b), Multiply, Vector(a)) => {
            new_vector(cx, scale(a, b))
        }
        (Vector(a), Divide, Scalar(b)) => new_vector(cx, a.map(|part| part / b)),
        (Turn(a), Add, Turn(b)) => new_direction(cx, add(a.angles(), b.angles())),
        (Turn(a), Subtract, Turn(b)) => new_direction(cx, subtract(a.angles(), b.angles())),
        (Turn(a), Multiply, Turn(b)) => direction::from_rotation(cx, a.rotation.after(b.rotation)),
        (Turn(a), Multiply, Vector(b)) | (Vector(b), Multiply, Turn(a)) => {
            new_vector(cx, a.rotation.apply(b))
        }
        (Turn(a), Add, Vector(b)) | (Vector(b), Add, Turn(a)) => {
            new_vector(cx, add(a.forward(), b))
        }
        (Turn(a), Subtract, Vector(b)) => new_vector(cx, subtract(a.forward(), b)),
        (Vector(a), Subtract, Turn(b)) => new_vector(cx, subtract(a, b.forward())),
        _ => return None,
    })
}
