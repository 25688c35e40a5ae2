//! The same logic with no `async`: an enum for each actor, and a `match` in every frame.

use super::world::{Actor, Frame, STEP, World, firing, frames, rolling_back};

pub trait Brain: Copy + 'static {
    const FIRST: Self;

    /// Acts, and gives the state to go on with in this frame, if there is one.
    fn act(self, actor: &mut Actor, now: u32) -> Option<Self>;
}

fn play<B: Brain>(brains: &mut [B], world: &mut World, now: u32) {
    for (brain, actor) in brains.iter_mut().zip(world) {
        while let Some(next) = brain.act(actor, now) {
            *brain = next;
        }
    }
}

fn start<B: Brain>(world: &mut World) -> Vec<B> {
    let mut brains = vec![B::FIRST; world.len()];
    play(&mut brains, world, 0);
    brains
}

pub fn crowd<B: Brain>(world: &mut World) -> Frame {
    let mut brains = start::<B>(world);
    Box::new(move |world, now| play(&mut brains, world, now))
}

pub fn rolled_back_bosses(world: &mut World) -> Frame {
    let brains = start::<Boss>(world);
    rolling_back(brains, |brains, world, now| play(brains, world, now), Vec::clone, Vec::clone_from)
}

pub fn bullets(_: &mut World) -> Frame {
    let mut flying = Vec::new();
    Box::new(move |world, now| {
        flying.extend(firing(world, now).map(|id| (id, now)));
        flying.retain(|&(id, began)| {
            let actor = &mut world[id];
            actor.x = progress(began, now, 0.25);
            actor.count += u32::from(actor.x >= 1.0);
            actor.x < 1.0
        });
    })
}

fn progress(began: u32, now: u32, seconds: f32) -> f32 {
    (now - began) as f32 * STEP / seconds
}

#[derive(Clone, Copy)]
pub enum Watcher {
    Watching,
    Resting { end: u32 },
}

impl Brain for Watcher {
    const FIRST: Self = Self::Watching;

    fn act(self, actor: &mut Actor, now: u32) -> Option<Self> {
        match self {
            Self::Watching => actor.alert.then(|| {
                actor.calm_down();
                Self::Resting { end: now + frames(0.25) }
            }),
            Self::Resting { end } => (now >= end).then_some(Self::Watching),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Fader {
    Ready,
    Fading { began: u32, seconds: f32 },
}

impl Brain for Fader {
    const FIRST: Self = Self::Ready;

    fn act(self, actor: &mut Actor, now: u32) -> Option<Self> {
        match self {
            Self::Ready => {
                let seconds = if actor.roll() < 0.5 { 0.5 } else { 1.0 };
                Some(Self::Fading { began: now, seconds })
            }
            Self::Fading { began, seconds } => {
                let t = progress(began, now, seconds);
                actor.x = t * t;
                (t >= 1.0).then(|| {
                    actor.count += 1;
                    Self::Ready
                })
            }
        }
    }
}

#[derive(Clone, Copy)]
pub enum Chaser {
    Running { began: u32 },
    Resting { end: u32 },
}

impl Brain for Chaser {
    const FIRST: Self = Self::Running { began: 0 };

    fn act(self, actor: &mut Actor, now: u32) -> Option<Self> {
        match self {
            Self::Running { began } if began == now => None,
            Self::Running { began } => {
                actor.x += 1.0;
                let is_tired = now >= began + frames(2.0);
                is_tired.then(|| Self::Resting { end: now + frames(actor.roll()) })
            }
            Self::Resting { end } => (now >= end).then(|| {
                actor.count += 1;
                Self::Running { began: now }
            }),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Boss {
    Ready,
    WindingUp { shots_left: u8, end: u32 },
    Dashing { began: u32 },
    Stunned { end: u32 },
}

impl Brain for Boss {
    const FIRST: Self = Self::Ready;

    fn act(self, actor: &mut Actor, now: u32) -> Option<Self> {
        let wind_up = |actor: &mut Actor, shots_left| match shots_left {
            0 => Self::Dashing { began: now },
            _ => Self::WindingUp { shots_left, end: now + frames(actor.roll()) },
        };
        match self {
            Self::Stunned { end } => (now >= end).then(|| {
                actor.alert = false;
                Self::Ready
            }),
            _ if actor.alert => {
                actor.shield = false;
                Some(Self::Stunned { end: now + frames(1.0) })
            }
            Self::Ready => {
                actor.shield = true;
                Some(wind_up(actor, 3))
            }
            Self::WindingUp { shots_left, end } => (now >= end).then(|| {
                actor.count += 1;
                wind_up(actor, shots_left - 1)
            }),
            Self::Dashing { began } => {
                actor.x = progress(began, now, 0.5);
                (actor.x >= 1.0).then_some(Self::Ready)
            }
        }
    }
}

#[derive(Clone, Copy)]
pub enum Guard {
    Patrol,
    Chase { end: u32 },
    Search { end: u32 },
}

impl Brain for Guard {
    const FIRST: Self = Self::Patrol;

    fn act(self, actor: &mut Actor, now: u32) -> Option<Self> {
        match self {
            Self::Chase { end } => (now >= end).then(|| {
                actor.calm_down();
                Self::Search { end: now + frames(0.5) }
            }),
            _ if actor.alert => Some(Self::Chase { end: now + frames(1.0) }),
            Self::Search { end } => (now >= end).then_some(Self::Patrol),
            Self::Patrol => None,
        }
    }
}
