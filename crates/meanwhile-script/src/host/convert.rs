//! Between Rust's types and [`Value`].

use super::{Object, Value};

/// A type that a script's value can become. Implement it to take your own types as arguments.
///
/// ```
/// use meanwhile_script::{Cpu, FromValue, Host, Program, Value};
///
/// struct Percent(u8);
///
/// impl FromValue for Percent {
///     fn from_value(value: Value) -> Result<Self, String> {
///         match u8::from_value(value)? {
///             number @ 0..=100 => Ok(Self(number)),
///             number => Err(format!("expected 0 to 100, but found {number}")),
///         }
///     }
/// }
///
/// let mut host = Host::new();
/// host.function("dim", |lamp: &mut u8, Percent(level): Percent| *lamp = level);
/// let (mut cpu, mut lamp) = (Cpu::new(&host), 0);
/// cpu.start(&mut lamp, &Program::compile("lamp.ks", "dim(40). dim(140).")?, &[])?;
/// let error = cpu.tick(&mut lamp, 0.02).unwrap_err();
/// assert_eq!(lamp, 40);
/// assert!(error.message().ends_with("argument 1: expected 0 to 100, but found 140"));
/// # Ok::<(), meanwhile_script::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "a script's value cannot become `{Self}`",
    label = "not `FromValue`",
    note = "use `f64`, `f32`, an integer, `bool`, `String` (not `&str`), `[f64; 3]`, `Object`, `Value` or a `Vec` of one, or implement `FromValue`"
)]
pub trait FromValue: Sized {
    /// The error says what was expected, and what was found.
    fn from_value(value: Value) -> Result<Self, String>;
}

fn mismatch(expected: &str, found: &Value) -> String {
    format!("expected {expected}, but found {}", found.type_name())
}

impl FromValue for Value {
    fn from_value(value: Value) -> Result<Self, String> {
        Ok(value)
    }
}

/// Takes any value, and drops it.
impl FromValue for () {
    fn from_value(_: Value) -> Result<Self, String> {
        Ok(())
    }
}

/// Zero, as from a script's function with no `return`.
impl From<()> for Value {
    fn from((): ()) -> Self {
        Self::Number(0.0)
    }
}

macro_rules! variants {
    ($($type:ty: $variant:ident $expected:literal,)*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value)
            }
        }

        impl FromValue for $type {
            fn from_value(value: Value) -> Result<Self, String> {
                match value {
                    Value::$variant(value) => Ok(value),
                    other => Err(mismatch($expected, &other)),
                }
            }
        }
    )*};
}

variants! {
    f64: Number "Scalar",
    bool: Boolean "Boolean",
    String: Text "String",
    [f64; 3]: Vector "Vector",
    Object: Object "one of the host's objects",
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl From<$type> for Value {
            fn from(number: $type) -> Self {
                Self::Number(number as f64)
            }
        }

        impl FromValue for $type {
            fn from_value(value: Value) -> Result<Self, String> {
                let number = f64::from_value(value)?;
                let whole = Self::try_from(number as i128).ok().filter(|_| number.fract() == 0.0);
                let (min, max) = (Self::MIN, Self::MAX);
                whole.ok_or_else(|| {
                    format!("expected a whole number from {min} to {max}, but found {number}")
                })
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

impl From<f32> for Value {
    fn from(number: f32) -> Self {
        Self::Number(number.into())
    }
}

impl FromValue for f32 {
    fn from_value(value: Value) -> Result<Self, String> {
        let number = f64::from_value(value)?;
        let narrow = Some(number as f32).filter(|narrow| narrow.is_finite());
        narrow
            .ok_or_else(|| format!("expected a number within {:e}, but found {number:e}", f32::MAX))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        items.into_iter().collect()
    }
}

/// Makes a list.
impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl<T: FromValue> FromValue for Vec<T> {
    fn from_value(value: Value) -> Result<Self, String> {
        let Value::List(items) = value else { return Err(mismatch("List", &value)) };
        let item =
            |(index, item)| T::from_value(item).map_err(|why| format!("item {index}: {why}"));
        items.into_iter().enumerate().map(item).collect()
    }
}
