use meanwhile::machine::{Blueprint, Machine, Next, State};

use super::Enemy;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Mood {
    Idle,
    Chase,
    Attack,
    Flee,
}

type Brain = Machine<Mood, Enemy>;

/// Four types, as a game would have. If `RETURNS`, a state returns its own transition.
macro_rules! state {
    ($name:ident: $act:ident, then $next:ident) => {
        struct $name<const RETURNS: bool>;

        impl<const RETURNS: bool> State<Mood, Enemy> for $name<RETURNS> {
            fn enter(&self, enemy: &mut Enemy, _: &Brain) {
                enemy.enter();
            }

            fn stay(&self, enemy: &mut Enemy, _: &Brain) -> Next<Mood> {
                if enemy.$act() && RETURNS { Next::To(Mood::$next) } else { Next::Stay }
            }

            fn exit(&self, enemy: &mut Enemy, _: &Brain) {
                enemy.exit();
            }
        }
    };
}

state!(Idle: idle, then Chase);
state!(Chase: chase, then Attack);
state!(Attack: attack, then Flee);
state!(Flee: flee, then Idle);

fn blueprint<const RETURNS: bool>(is_guarded: bool) -> Blueprint<Mood, Enemy> {
    let built = Blueprint::build("enemy", |b| {
        b.state(Mood::Idle, Idle::<RETURNS>);
        b.state(Mood::Chase, Chase::<RETURNS>);
        b.state(Mood::Attack, Attack::<RETURNS>);
        b.state(Mood::Flee, Flee::<RETURNS>);
        b.default(Mood::Idle);
        if is_guarded {
            b.any().to(Mood::Flee).when(|enemy, _| enemy.is_overheated());
        }
        if !RETURNS {
            b.from(Mood::Idle).to(Mood::Chase).when(|enemy, _| enemy.is_bored);
            b.from(Mood::Chase).to(Mood::Attack).when(|enemy, _| enemy.is_bored);
            b.from(Mood::Attack).to(Mood::Flee).when(|enemy, _| enemy.is_bored);
            b.from(Mood::Flee).to(Mood::Idle).when(|enemy, _| enemy.is_bored);
        }
    });
    built.unwrap()
}

pub fn returning() -> Blueprint<Mood, Enemy> {
    blueprint::<true>(false)
}

pub fn guarded() -> Blueprint<Mood, Enemy> {
    blueprint::<true>(true)
}

pub fn declared() -> Blueprint<Mood, Enemy> {
    blueprint::<false>(true)
}

pub fn start(blueprint: &Blueprint<Mood, Enemy>, enemy: &mut Enemy) -> Brain {
    blueprint.start(enemy, ()).unwrap()
}

#[inline]
pub fn tick(brain: &mut Brain, enemy: &mut Enemy) {
    brain.tick(enemy, 1.0 / 60.0).unwrap();
}
