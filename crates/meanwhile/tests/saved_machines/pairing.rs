//! Random machines enter and exit their states in pairs, and in the order of their nesting.

use std::collections::BTreeSet;

use crate::random::{NAMES, Shape, act, blueprint, input, register, seeds};
use crate::support::*;

/// Gives how many regions were entered.
fn check_trace(shape: &Shape, trace: &[String]) -> usize {
    let (mut active, mut values, mut regions) = (BTreeSet::new(), 0, 0);
    for line in trace {
        let (sign, rest) = line.split_once(' ').unwrap().1.split_at(1);
        values += i32::from(sign == "(") - i32::from(sign == ")");
        let Some(state) =
            NAMES.iter().position(|it| rest.starts_with(it)).filter(|_| "+-".contains(sign))
        else {
            continue;
        };
        let siblings = shape.children(shape.parents[state]);
        if sign == "+" {
            assert!(active.insert(state), "entered twice: {line}");
            assert!(
                shape.parents[state].is_none_or(|it| active.contains(&it)),
                "before its parent: {line}"
            );
            regions += usize::from(shape.is_region(state));
        }
        if shape.is_region(state) {
            assert!(
                siblings.iter().all(|it| active.contains(it) == (*it <= state)),
                "out of order: {line}"
            );
        }
        assert!(
            shape.children(Some(state)).iter().all(|it| !active.contains(it)),
            "around a child: {line}"
        );
        assert!(sign == "+" || active.remove(&state), "exited twice: {line}");
    }
    assert!(active.is_empty(), "never exited: {active:?}");
    // A value whose state's own `enter` panicked is only exited.
    assert!(
        values == 0 || (values == -1 && trace.iter().any(|it| it.contains("bad luck"))),
        "{values} values are left"
    );
    regions
}

/// Each machine on the path has one state on it at most, and each parallel state all of its regions.
fn check_path(shape: &Shape, machine: &Machine) {
    let is_in = |state: &usize| machine.is_in(&NAMES[*state]);
    for state in 0..shape.parents.len() {
        let children = shape.children(Some(state));
        let inside = children.iter().filter(|it| is_in(it)).count();
        match (is_in(&state), shape.is_parallel[state]) {
            (false, _) => assert_eq!(inside, 0),
            (true, false) => assert!(inside <= 1),
            (true, true) => assert_eq!(inside, children.len()),
        }
    }
    assert_eq!(
        shape.children(None).iter().filter(|it| is_in(it)).count(),
        usize::from(!machine.has_ended())
    );
}

#[test]
fn by_hand() {
    let play = |seed| {
        let (shape, (blueprint, count)) = (Shape::new(&mut Dice(seed)), blueprint(seed, false));
        let mut world = Game::new(|_| ()).world;
        world.facts.dice = Dice(seed);
        if let Ok(mut machine) = blueprint.start(&mut world, 0).map_err(|it| world.say_error(it)) {
            for _ in 0..30 {
                (0..2).for_each(|_| act(&mut world, &machine, count, 10));
                machine.tick(&mut world, 0.1).unwrap_or_else(|it| world.say_error(it));
                check_path(&shape, &machine);
            }
            machine.stop(&mut world).unwrap_or_else(|it| world.say_error(it));
        }
        check_trace(&shape, &world.facts.trace)
    };
    let regions: usize = seeds(500).map(play).sum();
    assert!(regions > 1000, "only {regions} regions were entered");
}

#[test]
fn in_a_scope() {
    let play = |seed| {
        let (shape, (blueprint, count)) = (Shape::new(&mut Dice(seed)), blueprint(seed, true));
        let mut game = Game::new(|scheduler| register(scheduler, &blueprint));
        game.world.facts.dice = Dice(seed);
        game.start(&blueprint);
        for _ in 0..30 {
            input(&mut game.scheduler, &mut game.world, count);
            game.scheduler.frame(&mut game.world, 0.1);
            game.world.machine(0).into_iter().for_each(|machine| check_path(&shape, &machine));
        }
        let driver = game.world.facts.machines[0];
        game.scheduler.stop(&mut game.world, driver);
        say_errors(&mut game.scheduler, &mut game.world);
        assert_eq!((game.scheduler.len(), game.scheduler.dump().scopes.len()), (0, 1));
        check_trace(&shape, &game.world.facts.trace)
    };
    let regions: usize = seeds(300).map(play).sum();
    assert!(regions > 500, "only {regions} regions were entered");
}
