//! Values as the host sees them.

use super::Object;

/// A copy of a script's value, or a value for a script. Changing it changes nothing in the CPU.
///
/// `From` makes one, and [`FromValue`](crate::FromValue) takes one apart.
///
/// ```
/// use meanwhile_script::{Cpu, Host, Program, Value};
///
/// let mut cpu = Cpu::new(&Host::new());
/// cpu.set_global("cargo", vec!["ore"])?;
/// cpu.start(&mut (), &Program::compile("load.ks", "cargo:add(2).")?, &[])?;
/// cpu.tick(&mut (), 0.02)?;
/// assert_eq!(cpu.global::<Value>("cargo")?, Value::List(vec!["ore".into(), 2.into()]));
/// # Ok::<(), meanwhile_script::Error>(())
/// ```
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub enum Value {
    /// A Scalar. Giving a script one that is not finite is an error.
    Number(f64),
    /// A Boolean.
    Boolean(bool),
    /// A String.
    Text(String),
    /// A List.
    List(Vec<Value>),
    /// A Lexicon's keys and values, in its order.
    Lexicon(Vec<(Value, Value)>),
    /// A Vector's x, y and z.
    Vector([f64; 3]),
    /// A Direction's pitch, yaw and roll, in degrees.
    Direction([f64; 3]),
    /// One of the host's own objects.
    Object(Object),
    /// Any other structure, by the name of its type. It cannot be given back to a script.
    Other(String),
}

impl Value {
    /// What a script's `:typename` calls it.
    pub fn type_name(&self) -> &str {
        match self {
            Self::Number(_) => "Scalar",
            Self::Boolean(_) => "Boolean",
            Self::Text(_) => "String",
            Self::List(_) => "List",
            Self::Lexicon(_) => "Lexicon",
            Self::Vector(_) => "Vector",
            Self::Direction(_) => "Direction",
            Self::Object(object) => object.class(),
            Self::Other(name) => name,
        }
    }
}
