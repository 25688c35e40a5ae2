//! Turns a closure with typed arguments into a function that a script can call.
#![expect(private_bounds, reason = "the public traits are sealed")]

use std::fmt::Display;

use meanwhile::{Detector, WaitTime};

use super::{FromValue, Value};
pub(super) use sealed::Arguments;
pub(crate) use sealed::Pending;

/// As an argument of a host function: the [id](crate::Cpu::set_id) of the CPU that is calling. The
/// script does not pass it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Caller(pub u64);

/// As an argument of a [method](crate::Host::method): the id of the object that it was called on. The
/// script does not pass it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct This(pub u64);

/// As the last argument of a host function: all that are left.
#[derive(Clone, PartialEq, Debug)]
pub struct Rest<T>(pub Vec<T>);

/// What a host function can take: any [`FromValue`], an `Option` of one (which the script may leave
/// off the end), [`Rest`], [`Caller`] or [`This`].
#[diagnostic::on_unimplemented(
    message = "a host function cannot take `{Self}` from a script",
    label = "not an argument's type",
    note = "an argument may be `f64`, `f32`, an integer, `bool`, `String` (not `&str`), `[f64; 3]`, `Object`, `Value`, a `Vec` of one, or your own `FromValue` type",
    note = "it may also be an `Option` or a `Rest` of one of those, `Caller` or `This`"
)]
pub trait Argument: sealed::Argument {}
#[diagnostic::do_not_recommend]
impl<T: sealed::Argument> Argument for T {}

/// What host code can give a script: anything that is `Into<Value>`, or a `Result` of that, whose
/// error becomes a script error.
#[diagnostic::on_unimplemented(
    message = "host code cannot give `{Self}` to a script",
    label = "not a result's type",
    note = "a result may be `()`, `f64`, `f32`, an integer, `bool`, `String`, `&'static str`, `[f64; 3]`, `Object`, `Value`, a `Vec` of one, or your own `Into<Value>` type",
    note = "it may also be a `Result` of one of those, with an error that is `Display`"
)]
pub trait Reply: sealed::Reply {}
#[diagnostic::do_not_recommend]
impl<T: sealed::Reply> Reply for T {}

/// What a function that suspends its caller returns: a [`Detector`] that is `Clone` and gives a
/// [`Reply`], or a `Result` of one. `Kind` is inferred.
#[diagnostic::on_unimplemented(
    message = "a waiting function cannot return `{Self}`",
    label = "not a detector that a script can wait for",
    note = "return a `Detector<{W}>` that is `Clone` and whose output is a `Reply`, or a `Result` of one"
)]
pub trait Suspension<W, Kind>: sealed::Suspension<W, Kind> {
    /// The detector, without any `Result` around it.
    type Detector: Detector<W, Output: Reply> + Clone + 'static;
}

impl<W, D: Detector<W, Output: Reply> + Clone + 'static> Suspension<W, ()> for D {
    type Detector = D;
}

impl<W, D, E: Display> Suspension<W, Result<(), E>> for Result<D, E>
where
    D: Detector<W, Output: Reply> + Clone + 'static,
{
    type Detector = D;
}

/// A closure that takes `&mut W` and then up to eight of [`Argument`]. Write out their types.
#[diagnostic::on_unimplemented(
    message = "this is not a function that a script can call",
    label = "expected `|world: &mut {W}, name: Type, ..|`",
    note = "it must be `Fn`, and take `&mut {W}` and then up to eight arguments, each with its type written out",
    note = "an argument may be `f64`, `f32`, an integer, `bool`, `String` (not `&str`), `[f64; 3]`, `Object`, `Value`, a `Vec` of one, or your own `FromValue` type",
    note = "it may also be an `Option` or a `Rest` of one of those, `Caller` or `This`"
)]
pub trait HostFunction<W, Args, Output>: sealed::Function<W, Args, Output> + 'static {}
#[diagnostic::do_not_recommend]
impl<W, Args, R, F: sealed::Function<W, Args, R> + 'static> HostFunction<W, Args, R> for F {}

/// These are private to the crate, or a user's generic code could call their methods.
mod sealed {
    use super::{Value, WaitTime};

    #[derive(Debug)]
    pub(crate) struct Arguments {
        pub(crate) values: std::iter::Enumerate<std::vec::IntoIter<Value>>,
        pub(crate) caller: u64,
        pub(crate) this: u64,
    }

    pub(crate) trait Argument: Sized {
        /// The fewest and the most of the script's arguments that it takes.
        const TAKES: (usize, usize);
        fn take(arguments: &mut Arguments) -> Result<Self, String>;
    }

    pub(crate) trait Reply {
        fn into_result(self) -> Result<Value, String>;
    }

    pub(crate) trait Function<W, Args, Output> {
        const TAKES: (usize, usize);
        fn invoke(&self, world: &mut W, arguments: Arguments) -> Result<Output, String>;
    }

    pub(crate) trait Suspension<W, Kind> {
        fn into_pending(self) -> Result<Box<dyn Pending<W>>, String>;
    }

    /// A detector of any type.
    pub(crate) trait Pending<W>: std::any::Any {
        fn begin(&mut self, world: &mut W, time: WaitTime);
        fn check(&mut self, world: &mut W, time: WaitTime) -> Option<Result<Value, String>>;
        fn cancel(&mut self, world: &mut W);
        fn describe(&self) -> String;
        fn duplicate(&self) -> Box<dyn Pending<W>>;
    }
}

impl Arguments {
    fn next<T: FromValue>(&mut self) -> Option<Result<T, String>> {
        let (index, value) = self.values.next()?;
        Some(T::from_value(value).map_err(|why| format!("argument {}: {why}", index + 1)))
    }
}

impl<T: FromValue> sealed::Argument for T {
    const TAKES: (usize, usize) = (1, 1);
    fn take(arguments: &mut Arguments) -> Result<Self, String> {
        arguments.next().unwrap_or_else(|| Err("an argument is missing".to_owned()))
    }
}

impl<T: FromValue> sealed::Argument for Option<T> {
    const TAKES: (usize, usize) = (0, 1);
    fn take(arguments: &mut Arguments) -> Result<Self, String> {
        arguments.next().transpose()
    }
}

impl<T: FromValue> sealed::Argument for Rest<T> {
    const TAKES: (usize, usize) = (0, usize::MAX);
    fn take(arguments: &mut Arguments) -> Result<Self, String> {
        std::iter::from_fn(|| arguments.next()).collect::<Result<_, _>>().map(Self)
    }
}

impl sealed::Argument for Caller {
    const TAKES: (usize, usize) = (0, 0);
    fn take(arguments: &mut Arguments) -> Result<Self, String> {
        Ok(Self(arguments.caller))
    }
}

impl sealed::Argument for This {
    const TAKES: (usize, usize) = (0, 0);
    fn take(arguments: &mut Arguments) -> Result<Self, String> {
        Ok(Self(arguments.this))
    }
}

impl<T: Into<Value>> sealed::Reply for T {
    fn into_result(self) -> Result<Value, String> {
        Ok(self.into())
    }
}

impl<T: Into<Value>, E: Display> sealed::Reply for Result<T, E> {
    fn into_result(self) -> Result<Value, String> {
        self.map(Into::into).map_err(|error| error.to_string())
    }
}

/// For callers that know a reply only as an associated type.
fn result_of(reply: impl Reply) -> Result<Value, String> {
    reply.into_result()
}

impl<W, D: Detector<W, Output: Reply> + Clone + 'static> Pending<W> for D {
    fn begin(&mut self, world: &mut W, time: WaitTime) {
        Detector::begin(self, world, time);
    }

    fn check(&mut self, world: &mut W, time: WaitTime) -> Option<Result<Value, String>> {
        Detector::check(self, world, time).map(result_of)
    }

    fn cancel(&mut self, world: &mut W) {
        Detector::cancel(self, world);
    }

    fn describe(&self) -> String {
        Detector::describe(self)
    }

    fn duplicate(&self) -> Box<dyn Pending<W>> {
        Box::new(self.clone())
    }
}

impl<W, D: Detector<W, Output: Reply> + Clone + 'static> sealed::Suspension<W, ()> for D {
    fn into_pending(self) -> Result<Box<dyn Pending<W>>, String> {
        Ok(Box::new(self))
    }
}

impl<W, D, E: Display> sealed::Suspension<W, Result<(), E>> for Result<D, E>
where
    D: Detector<W, Output: Reply> + Clone + 'static,
{
    fn into_pending(self) -> Result<Box<dyn Pending<W>>, String> {
        Ok(Box::new(self.map_err(|error| error.to_string())?))
    }
}

macro_rules! functions {
    ($(($($argument:ident)*))*) => {$(
        impl<W, R, Closure, $($argument: Argument),*> sealed::Function<W, ($($argument,)*), R> for Closure
        where
            Closure: Fn(&mut W, $($argument),*) -> R,
        {
            const TAKES: (usize, usize) =
                (0 $(+ $argument::TAKES.0)*, 0usize $(.saturating_add($argument::TAKES.1))*);

            #[allow(unused_mut, unused_variables, reason = "a function may take no arguments")]
            fn invoke(&self, world: &mut W, mut arguments: Arguments) -> Result<R, String> {
                Ok(self(world, $($argument::take(&mut arguments)?),*))
            }
        }
    )*};
}

functions! {
    () (A) (A B) (A B C) (A B C D) (A B C D E) (A B C D E F) (A B C D E F G) (A B C D E F G H)
}
