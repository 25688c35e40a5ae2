//! A soldier whose legs, weapon and health are regions of one machine, ticked by hand.
//!
//! Hits carry their damage and direction, and a chase keeps its target.
//! `cargo run --example soldier -- --mermaid` prints the machine's graph instead.

use std::error::Error;

use meanwhile::machine::{self, Blueprint, Builder, Machine, Next, StateData};

#[derive(Clone, Copy, PartialEq, Debug)]
enum Is {
    Alive,
    Legs,
    Standing,
    Chasing,
    Staggering,
    Weapon,
    Lowered,
    Aiming,
    Firing,
    Health,
    Fit,
    Dead,
}

type Brain = Machine<Is, Field>;

const STEP: f32 = 0.25;
const RANGE: f32 = 2.0;

/// Positions are metres along a road.
struct Field {
    time: f32,
    soldier: f32,
    health: i32,
    enemies: [f32; 2],
}

impl Field {
    fn log(&self, text: impl std::fmt::Display) {
        println!("{:4.2} s, at {:4.1} m: {text}", self.time, self.soldier);
    }
}

#[derive(Clone, PartialEq, Debug)]
struct Spotted {
    enemy: usize,
}

#[derive(Clone, PartialEq, Debug)]
struct Hit {
    damage: i32,
    /// 1 or -1.
    direction: f32,
}

#[derive(PartialEq, Debug)]
struct InRange;

#[derive(Debug)]
struct Chase {
    enemy: usize,
    metres: f32,
}

impl StateData<Is, Field> for Chase {
    fn stay(&mut self, field: &mut Field, brain: &Brain) -> Next<Is> {
        let gap = field.enemies[self.enemy] - field.soldier;
        if gap.abs() <= RANGE {
            brain.send(InRange);
        } else {
            field.soldier += gap.signum() * 4.0 * brain.delta();
            self.metres += 4.0 * brain.delta();
        }
        Next::Stay
    }

    fn exit(&mut self, field: &mut Field, _: &Brain) {
        field.log(format_args!("has chased enemy {} for {} m", self.enemy, self.metres));
    }
}

#[derive(Debug)]
struct Stagger {
    speed: f32,
}

impl StateData<Is, Field> for Stagger {
    fn stay(&mut self, field: &mut Field, brain: &Brain) -> Next<Is> {
        field.soldier += self.speed * brain.delta();
        self.speed /= 2.0;
        Next::Stay
    }
}

fn legs(b: &mut Builder<Is, Field>) {
    b.state(Is::Standing, ());
    b.state(Is::Chasing, ()).data(|_, brain| {
        let Spotted { enemy } = brain.event().expect("only a sighting starts a chase");
        Chase { enemy, metres: 0.0 }
    });
    b.state(Is::Staggering, ()).data(|_, brain| {
        let Hit { damage, direction } = brain.event().expect("only a hit staggers");
        Stagger { speed: direction * damage as f32 }
    });
    b.default(Is::Standing);
    // The chase waits beneath the stagger, with its target. Another heavy hit renews the stagger.
    b.any().push(Is::Staggering).on_any::<Hit>().when(|_, _, hit| hit.damage >= 4).reentering();
    b.from(Is::Staggering).pop().after(0.5);
    b.from(Is::Standing).to(Is::Chasing).on_any::<Spotted>();
    b.from(Is::Chasing).to(Is::Standing).on(InRange);
}

fn weapon(b: &mut Builder<Is, Field>) {
    b.state(Is::Lowered, ());
    b.state(Is::Aiming, ());
    b.state(Is::Firing, ());
    b.default(Is::Lowered);
    b.from(Is::Lowered).to(Is::Aiming).on_any::<Spotted>();
    b.from(Is::Aiming).to(Is::Firing).on(InRange);
    b.from(Is::Firing).to(Is::Lowered).after(0.5);
}

fn health(b: &mut Builder<Is, Field>) {
    b.state(Is::Fit, ());
    b.default(Is::Fit);
    b.any().stay().on_any::<Hit>().then(|field, _, hit| {
        field.health -= hit.damage;
        field.log(format_args!("loses {} health, and has {}", hit.damage, field.health));
    });
}

fn soldier() -> Result<Blueprint<Is, Field>, machine::Error> {
    let blueprint = Blueprint::<Is, Field>::build("soldier", |b| {
        b.parallel(Is::Alive, (), |b| {
            b.nested(Is::Legs, (), legs);
            b.nested(Is::Weapon, (), weapon);
            b.nested(Is::Health, (), health);
        });
        b.state(Is::Dead, ());
        b.default(Is::Alive);
        b.from(Is::Alive).to(Is::Dead).when(|field, _| field.health <= 0).label("no health");
    })?;
    Ok(blueprint.observed(|field, _, change| {
        if let (Some(from), Some(to)) = (change.from, change.to) {
            field.log(format_args!("{from:?} -> {to:?}"));
        }
    }))
}

fn patrol() -> Result<(), machine::Error> {
    let mut field = Field { time: 0.0, soldier: 0.0, health: 20, enemies: [7.0, -9.0] };
    let mut brain = soldier()?.start(&mut field, ())?;
    for frame in 1..=24 {
        match frame {
            1 | 18 => brain.send(Spotted { enemy: frame / 18 }),
            // It is busy with the first, and keeps to that.
            2 => brain.send(Spotted { enemy: 1 }),
            3 => brain.send(Hit { damage: 1, direction: -1.0 }),
            4 | 5 => brain.send(Hit { damage: 4, direction: -1.0 }),
            21 => brain.send(Hit { damage: 12, direction: 1.0 }),
            _ => false,
        };
        field.time += STEP;
        brain.tick(&mut field, STEP)?;
    }
    brain.stop(&mut field)
}

pub(crate) fn run(arguments: &[String]) -> Result<(), Box<dyn Error>> {
    match arguments {
        [] => patrol()?,
        [flag] if flag == "--mermaid" => println!("{}", soldier()?.to_mermaid().trim_end()),
        _ => return Err("usage: soldier [--mermaid]".into()),
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    run(&std::env::args().skip(1).collect::<Vec<_>>())
}
