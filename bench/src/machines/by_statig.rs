use statig::blocking::StateMachine;
use statig::prelude::*;

use super::Enemy;

pub struct Brain<const GUARDED: bool>;

pub struct Tick;

#[state_machine(initial = "State::idle()")]
impl<const GUARDED: bool> Brain<GUARDED> {
    #[state(entry_action = "enter", exit_action = "exit")]
    fn idle(context: &mut Enemy, event: &Tick) -> Outcome<State> {
        let Tick = event;
        go_on::<GUARDED>(context.idle(), context, State::chase())
    }

    #[state(entry_action = "enter", exit_action = "exit")]
    fn chase(context: &mut Enemy) -> Outcome<State> {
        go_on::<GUARDED>(context.chase(), context, State::attack())
    }

    #[state(entry_action = "enter", exit_action = "exit")]
    fn attack(context: &mut Enemy) -> Outcome<State> {
        go_on::<GUARDED>(context.attack(), context, State::flee())
    }

    #[state(entry_action = "enter", exit_action = "exit")]
    fn flee(context: &mut Enemy) -> Outcome<State> {
        if context.flee() { Transition(State::idle()) } else { Handled }
    }

    #[action]
    fn enter(context: &mut Enemy) {
        context.enter();
    }

    #[action]
    fn exit(context: &mut Enemy) {
        context.exit();
    }
}

fn go_on<const GUARDED: bool>(is_bored: bool, enemy: &Enemy, next: State) -> Outcome<State> {
    match is_bored {
        _ if GUARDED && enemy.is_overheated() => Transition(State::flee()),
        true => Transition(next),
        false => Handled,
    }
}

pub fn start<const GUARDED: bool>(enemy: &mut Enemy) -> StateMachine<Brain<GUARDED>> {
    let mut brain = Brain.state_machine();
    brain.init_with_context(enemy);
    brain
}

#[inline]
pub fn tick<const GUARDED: bool>(brain: &mut StateMachine<Brain<GUARDED>>, enemy: &mut Enemy) {
    brain.handle_with_context(&Tick, enemy);
}
