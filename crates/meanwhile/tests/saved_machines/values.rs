//! Saving events and states that have data, and regions, and what an update does to them.

use meanwhile::durable::ErrorKind::{Changed, Unsavable};
use meanwhile::machine::StateData;
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
struct Seen(u32);

#[derive(Debug, Serialize, Deserialize)]
struct Chase(u32);

#[derive(Debug, Serialize, Deserialize)]
struct WiderChase(u32, u32);

impl StateData<Name, World, u8> for Chase {}
impl StateData<Name, World, u8> for WiderChase {}

fn guard(b: &mut Builder) {
    states(b, &["watch"]);
    b.state("chase", Quiet("chase")).data(|_, it| Chase(it.event::<Seen>().unwrap().0));
    b.any().to("chase").on_any::<Seen>().reentering();
}

fn savable() -> Blueprint {
    build(|b| {
        guard(b);
        b.saves::<Seen>("seen");
        b.saves::<Chase>("chase");
    })
}

fn chasing() -> Game {
    let mut game = Game::running(&savable());
    game.machine().send(Seen(7));
    game.after(1);
    game
}

#[test]
fn data_and_queued_events_come_back() {
    let game = chasing();
    game.machine().send(Seen(8));
    let mut loaded = Game::knowing(&savable());
    loaded.load(&game.save()).unwrap();
    let read =
        |game: &Game| (game.machine().with_data(|it: &mut Chase| it.0), game.machine().event());
    assert_eq!(read(&loaded), (Some(7), Some(Seen(7))));
    assert_eq!(loaded.after(1), "2 -chase, 2 +chase");
    assert_eq!(read(&loaded), (Some(8), Some(Seen(8))));
}

#[test]
fn a_type_that_cannot_be_saved_is_named_before_one_is_ever_held() {
    let blueprint = build(|b| {
        guard(b);
        b.saves::<Chase>("chase");
    });
    let machine = blueprint.start(&mut Game::new(|_| ()).world, 0).unwrap();
    assert_fails(machine.save(), Unsavable, &["machine `m`", "call `saves::<Seen>`"]);

    let game = chasing();
    game.machine().change_with("watch", vec![1_u8]).unwrap();
    assert_fails(game.scheduler.save(), Unsavable, &["call `saves::<Vec<u8>>`"]);
}

#[test]
fn one_name_is_for_one_type() {
    let built = Blueprint::build("m", |b| {
        guard(b);
        b.saves::<Seen>("it");
        b.saves::<Chase>("it");
    });
    assert!(
        built
            .unwrap_err()
            .to_string()
            .ends_with("`Chase` cannot be saved as `it`, as `Seen` is saved as `it`")
    );
}

#[test]
fn data_that_has_changed_restarts_only_that_machine() {
    for (name, why) in
        [("chase", "no longer reads as a `WiderChase`"), ("wider", "`chase` has a `WiderChase`")]
    {
        let mut game = Game::knowing(&build(|b| {
            states(b, &["watch"]);
            b.state("chase", ()).data(|_, _| WiderChase(0, 0));
            b.saves::<WiderChase>(name);
        }));
        let save = chasing().save();
        assert_fails(game.load(&save), Changed, &[why]);
        assert_eq!(game.scheduler.load_or_restart(&save).unwrap().len(), 1);
        assert_eq!(game.after(1), "1 +watch");
    }
}

#[test]
fn regions_must_be_the_same_and_in_the_same_order() {
    let with = |regions: &[[Name; 2]]| {
        build(|b| {
            b.parallel("p", (), |b| {
                regions
                    .iter()
                    .for_each(|&[name, state]| _ = b.nested(name, (), |b| states(b, &[state])))
            });
            b.default("p");
        })
    };
    let (l, r, s) = (["l", "a"], ["r", "x"], ["s", "z"]);
    let save = Game::running(&with(&[l, r])).save();
    Game::knowing(&with(&[l, r])).load(&save).unwrap();
    for regions in [&[r, l][..], &[l, r, s], &[s, l, r]] {
        assert_fails(
            Game::knowing(&with(regions)).load(&save),
            Changed,
            &["`p` has other regions"],
        );
    }
}

#[test]
fn an_event_that_two_held_transitions_remember_is_still_one_event() {
    let blueprint = build(|b| {
        b.saves::<Seen>("seen");
        b.state("swing", ()).holds();
        b.state("chase", Quiet("chase"));
        b.default("swing");
        b.from("swing").to("chase").on_any::<Seen>();
        b.from("swing").to("swing").on_any::<Seen>();
        b.from("chase").to("chase").on_any::<Seen>();
    });
    let trace = check_by_hand(4, &blueprint, &Dice(0), |machine, world| match world.facts.frame {
        1 => _ = machine.send(Seen(1)),
        2 => {
            machine.ready();
            machine.change("chase").unwrap();
        }
        _ => {}
    });
    assert_eq!(trace.matches("+chase").count(), 2, "{trace}");
}
