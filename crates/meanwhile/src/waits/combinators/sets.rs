//! Tuples, arrays and vectors as sets of arms.

use std::convert::Infallible;
use std::pin::Pin;
use std::task::Context;

use pin_project_lite::pin_project;

use super::arm::{AnyArm, Arm};
use super::wide::{NARROW, Wide};
use crate::runtime::Runtime;

/// What [`race`](crate::Co::race) and [`all`](crate::Co::all) take: a tuple of two to six things that
/// can be awaited, or an array or `Vec` of one kind. Only tuples allocate nothing.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a set of things to wait for",
    note = "give a tuple of two to six things that can be awaited, or an array or `Vec` of one kind"
)]
#[expect(private_bounds, reason = "it seals the trait")]
pub trait Arms: IntoSet<Set: ArmSet<Winner = Self::Winner, All = Self::All>> {
    /// What a race gives.
    type Winner;
    /// What `all` gives.
    type All;
}

/// Which arm of a tuple won a race, and its value. A `match` needs no case for absent arms.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs, reason = "each variant is the arm in that position")]
pub enum Winner<A, B, C = Infallible, D = Infallible, E = Infallible, F = Infallible> {
    First(A),
    Second(B),
    Third(C),
    Fourth(D),
    Fifth(E),
    Sixth(F),
}

pub(crate) trait IntoSet {
    type Set;

    #[track_caller]
    fn into_set(self) -> Self::Set;
}

pub(crate) trait Visitor {
    /// Returns whether to go no further.
    fn visit<F: Future>(
        &mut self,
        runtime: &Runtime,
        arm: Pin<&mut Arm<F>>,
        index: usize,
        len: usize,
        cx: &mut Context<'_>,
    ) -> bool;
}

pub(crate) trait ArmSet {
    type Winner;
    type All;

    fn len(&self) -> usize;
    /// Visits in order the arms that may be able to go on, unless the coroutine is stopped. Gives the one at
    /// which the visitor went no further.
    fn find(
        self: Pin<&mut Self>,
        runtime: &Runtime,
        visitor: &mut impl Visitor,
        cx: &mut Context<'_>,
    ) -> Option<usize>;
    fn arm(self: Pin<&mut Self>, index: usize) -> Pin<&mut dyn AnyArm>;
    fn take_winner(self: Pin<&mut Self>, index: usize) -> Self::Winner;
    fn take_all(self: Pin<&mut Self>) -> Self::All;
}

macro_rules! tuple_arms {
    ($set:ident: $($index:tt $field:ident $type:ident $variant:ident),+) => {
        pin_project! {
            pub(crate) struct $set<$($type: Future),+> {
                $(#[pin] $field: Arm<$type>),+
            }
        }

        impl<$($type: IntoFuture),+> Arms for ($($type),+) {
            type Winner = Winner<$($type::Output),+>;
            type All = ($($type::Output),+);
        }

        impl<$($type: IntoFuture),+> IntoSet for ($($type),+) {
            type Set = $set<$($type::IntoFuture),+>;

            #[inline(always)]
            fn into_set(self) -> Self::Set {
                $set { $($field: Arm::new(self.$index.into_future())),+ }
            }
        }

        impl<$($type: Future),+> ArmSet for $set<$($type),+> {
            type Winner = Winner<$($type::Output),+>;
            type All = ($($type::Output),+);

            fn len(&self) -> usize {
                [$($index),+].len()
            }

            #[inline(always)]
            fn find(
                self: Pin<&mut Self>,
                runtime: &Runtime,
                visitor: &mut impl Visitor,
                cx: &mut Context<'_>,
            ) -> Option<usize> {
                let (len, this) = (self.len(), self.project());
                $(if runtime.is_stopping() {
                    return None;
                } else if visitor.visit(runtime, this.$field, $index, len, cx) {
                    return Some($index);
                })+
                None
            }

            fn arm(self: Pin<&mut Self>, index: usize) -> Pin<&mut dyn AnyArm> {
                match index {
                    $($index => self.project().$field,)+
                    _ => unreachable!("there is no arm {index}"),
                }
            }

            fn take_winner(self: Pin<&mut Self>, index: usize) -> Self::Winner {
                match index {
                    $($index => Winner::$variant(self.project().$field.take()),)+
                    _ => unreachable!("there is no arm {index}"),
                }
            }

            fn take_all(self: Pin<&mut Self>) -> Self::All {
                let this = self.project();
                ($(this.$field.take()),+)
            }
        }
    };
}

tuple_arms!(Two: 0 a A First, 1 b B Second);
tuple_arms!(Three: 0 a A First, 1 b B Second, 2 c C Third);
tuple_arms!(Four: 0 a A First, 1 b B Second, 2 c C Third, 3 d D Fourth);
tuple_arms!(Five: 0 a A First, 1 b B Second, 2 c C Third, 3 d D Fourth, 4 e E Fifth);
tuple_arms!(Six: 0 a A First, 1 b B Second, 2 c C Third, 3 d D Fourth, 4 e E Fifth, 5 f F Sixth);

type BoxedArm<F> = Pin<Box<Arm<F>>>;

/// Arms of one kind, and how to gather their values.
pub(crate) struct Many<F: Future, C> {
    arms: Vec<BoxedArm<F>>,
    gather: fn(&mut [BoxedArm<F>]) -> C,
    wide: Option<Box<Wide>>,
}

/// A loop rather than `map`, so that each wait is credited to the user's line.
#[track_caller]
fn boxed<F: IntoFuture>(futures: impl IntoIterator<Item = F>) -> Vec<BoxedArm<F::IntoFuture>> {
    let mut arms = Vec::new();
    for future in futures {
        arms.push(Box::pin(Arm::new(future.into_future())));
    }
    arms
}

impl<F: IntoFuture> Arms for Vec<F> {
    type Winner = (usize, F::Output);
    type All = Vec<F::Output>;
}

impl<F: IntoFuture> IntoSet for Vec<F> {
    type Set = Many<F::IntoFuture, Vec<F::Output>>;

    fn into_set(self) -> Self::Set {
        Many {
            arms: boxed(self),
            wide: None,
            gather: |arms| arms.iter_mut().map(|it| it.as_mut().take()).collect(),
        }
    }
}

impl<F: IntoFuture, const N: usize> Arms for [F; N] {
    type Winner = (usize, F::Output);
    type All = [F::Output; N];
}

impl<F: IntoFuture, const N: usize> IntoSet for [F; N] {
    type Set = Many<F::IntoFuture, [F::Output; N]>;

    fn into_set(self) -> Self::Set {
        Many {
            arms: boxed(self),
            wide: None,
            gather: |arms| std::array::from_fn(|i| arms[i].as_mut().take()),
        }
    }
}

impl<F: Future, C> ArmSet for Many<F, C> {
    type Winner = (usize, F::Output);
    type All = C;

    fn len(&self) -> usize {
        self.arms.len()
    }

    fn find(
        self: Pin<&mut Self>,
        runtime: &Runtime,
        visitor: &mut impl Visitor,
        cx: &mut Context<'_>,
    ) -> Option<usize> {
        let Self { arms, wide, .. } = self.get_mut();
        let (len, mut is_stopping) = (arms.len(), false);
        let mut visit = |index: usize, cx: &mut Context<'_>| {
            is_stopping = runtime.is_stopping();
            is_stopping || visitor.visit(runtime, arms[index].as_mut(), index, len, cx)
        };
        let found = match len {
            ..=NARROW => (0..len).find(|&index| visit(index, cx)),
            _ => wide.get_or_insert_with(|| Box::new(Wide::new(runtime, len))).find(
                runtime,
                cx.waker(),
                visit,
            ),
        };
        found.filter(|_| !is_stopping)
    }

    fn arm(self: Pin<&mut Self>, index: usize) -> Pin<&mut dyn AnyArm> {
        self.get_mut().arms[index].as_mut()
    }

    fn take_winner(mut self: Pin<&mut Self>, index: usize) -> Self::Winner {
        (index, self.arms[index].as_mut().take())
    }

    fn take_all(mut self: Pin<&mut Self>) -> C {
        (self.gather)(&mut self.arms)
    }
}
