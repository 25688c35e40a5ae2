//! Random programs, and random input for their host.

use proptest::collection::vec;
use proptest::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) type Steps = Vec<Step>;

/// Every value runs without a panic and in bounded time, as a damaged save may hold any.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub(crate) enum Step {
    Wait(Wait, u8),
    Act(Act),
    Guard,
    DropGuard,
    DismissGuard,
    OrEnd,
    Either(Steps, Steps),
    Race(Steps, Steps, Option<Steps>),
    All(Steps, Steps),
    Timeout(u8, Steps),
    Branch(Steps),
    Start(Steps),
    Replace(Steps),
    Turns(u8, Steps),
    /// A `step`.
    Named(Steps),
}

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub(crate) enum Wait {
    NextFrame,
    Fixed,
    Late,
    EndOfFrame,
    Frames,
    Sleep,
    SleepReal,
    Until,
    UntilNext,
    Detector,
    Tween,
    Interval,
    Typewriter,
    Listen,
    Subscribe,
    Join,
}

/// What both a body and the host can do. A flag picks the inner scope over the outer.
#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub(crate) enum Act {
    Fire,
    Pause(bool, bool),
    Scale(bool, u8),
    RealTime(bool, bool),
    EmptySlot,
    StopLatest,
}

fn act() -> impl Strategy<Value = Act> {
    let flag = any::<bool>;
    prop_oneof![
        6 => Just(Act::Fire),
        3 => (flag(), prop::bool::weighted(0.3)).prop_map(|(inner, on)| Act::Pause(inner, on)),
        2 => (flag(), 0..5_u8).prop_map(|(inner, scale)| Act::Scale(inner, scale)),
        1 => (flag(), flag()).prop_map(|(inner, on)| Act::RealTime(inner, on)),
        1 => Just(Act::EmptySlot),
        1 => Just(Act::StopLatest),
    ]
}

fn steps() -> impl Strategy<Value = Steps> {
    use Wait::*;
    let waits = &[
        NextFrame, Fixed, Late, EndOfFrame, Frames, Sleep, SleepReal, Until, UntilNext, Detector,
        Tween, Interval, Typewriter, Listen, Subscribe, Join,
    ][..];
    let leaf = prop_oneof![
        24 => (prop::sample::select(waits), 0..6_u8).prop_map(|(wait, size)| Step::Wait(wait, size)),
        4 => act().prop_map(Step::Act),
        5 => Just(Step::Guard),
        1 => Just(Step::DropGuard),
        1 => Just(Step::DismissGuard),
        1 => Just(Step::OrEnd),
    ];
    let step = leaf.prop_recursive(3, 40, 3, |step| {
        let steps = || vec(step.clone(), 0..4);
        prop_oneof![
            1 => (steps(), steps()).prop_map(|(a, b)| Step::Either(a, b)),
            3 => (steps(), steps(), prop::option::of(steps())).prop_map(|(a, b, c)| Step::Race(a, b, c)),
            2 => (steps(), steps()).prop_map(|(a, b)| Step::All(a, b)),
            2 => (0..8_u8, steps()).prop_map(|(time, work)| Step::Timeout(time, work)),
            3 => steps().prop_map(Step::Branch),
            1 => steps().prop_map(Step::Start),
            1 => steps().prop_map(Step::Replace),
            3 => (0..4_u8, steps()).prop_map(|(turns, turn)| Step::Turns(turns, turn)),
            3 => steps().prop_map(Step::Named),
        ]
    });
    vec(step, 1..6)
}

#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub(crate) routines: Vec<Steps>,
    /// One for each frame.
    pub(crate) input: Vec<Option<Act>>,
}

pub(crate) fn program() -> impl Strategy<Value = Program> {
    (vec(steps(), 1..4), vec(prop::option::of(act()), 12))
        .prop_map(|(routines, input)| Program { routines, input })
}
