//! States that have a value for each machine.

use std::rc::Rc;

use meanwhile::machine::StateData;

use crate::support::*;

#[derive(Debug)]
struct Chase {
    target: u32,
    steps: u32,
}

impl StateData<Name, World> for Chase {
    fn enter(&mut self, world: &mut World, _: &Machine) {
        world.say(format_args!("after {}", self.target));
        assert!(self.target != 13, "unlucky");
    }

    fn stay(&mut self, _: &mut World, _: &Machine) -> Next {
        self.steps += 1;
        if self.steps < 3 { Next::Stay } else { Next::To("watch") }
    }

    fn exit(&mut self, world: &mut World, _: &Machine) {
        world.say(format_args!("lost {} in {}", self.target, self.steps));
    }
}

fn guard() -> Blueprint {
    build(|b| {
        states(b, [quiet("watch"), quiet("stunned")]);
        b.state("chase", quiet("chase"))
            .data(|_, machine| Chase { target: machine.event::<Hit>().unwrap().0, steps: 0 });
        b.any().to("chase").on_any::<Hit>().reentering();
        b.from("stunned").pop().after(0.2);
    })
}

#[test]
fn data_is_made_from_the_event_changed_in_stay_and_made_afresh() {
    both_ways(&guard(), |host| {
        host.machine().send(Hit(7));
        host.after(
            5,
            &match host.world.started {
                None => {
                    "0 +watch, 1 -watch, 1 +chase, 1 after 7, 3 lost 7 in 3, 3 -chase, 3 +watch"
                        .to_owned()
                }
                Some(_) => {
                    "0 +watch, 1 -watch, 1 +chase, 1 after 7, 4 lost 7 in 3, 4 -chase, 4 +watch"
                        .to_owned()
                }
            },
        );
        assert_eq!(host.machine().with_data(|chase: &mut Chase| chase.target), None);
        host.machine().send(Hit(8));
        host.machine().send(Hit(9));
        host.after(
            1,
            "6 -watch, 6 +chase, 6 after 8, 6 lost 8 in 0, 6 -chase, 6 +chase, 6 after 9",
        );
    });
}

#[test]
fn each_machine_has_its_own_and_keeps_it_beneath_a_push() {
    let blueprint = guard();
    let (mut one, mut other) = (Host::by_hand(&blueprint), Host::by_hand(&blueprint));
    for (host, target) in [(&mut one, 1), (&mut other, 2)] {
        host.machine().send(Hit(target));
        host.frames(1);
    }
    one.change(Next::Push("stunned"));
    one.frames(2);
    other.frames(1);
    let read =
        |host: &Host| host.machine().with_data(|chase: &mut Chase| (chase.target, chase.steps));
    assert_eq!((read(&one), read(&other)), (Some((1, 1)), Some((2, 2))));
}

#[test]
fn whoever_asks_for_the_change_can_make_it() {
    both_ways(&guard(), |host| {
        host.machine().change_with("chase", Chase { target: 5, steps: 0 }).unwrap();
        host.after(1, "0 +watch, 1 -watch, 1 +chase, 1 after 5");
        host.machine().with_data(|chase: &mut Chase| chase.steps = 1).unwrap();
        host.machine().change_with("chase", Hit(6)).unwrap();
        host.after(1, "2 lost 5 in 1, 2 -chase, 2 +chase, 2 after 6");
    });
}

#[test]
fn a_panic_in_making_or_entering_still_exits() {
    both_ways(&guard(), |host| {
        host.change("chase");
        host.frames(1);
        assert!(host.errors()[0].starts_with("`enter` of state `chase` panicked"));
        host.expect_end("0 +watch, 1 -watch, 1 -chase");
    });
    both_ways(&guard(), |host| {
        host.machine().send(Hit(13));
        host.frames(1);
        assert_eq!(host.errors(), ["`enter` of state `chase` panicked: unlucky"]);
        host.expect_end("0 +watch, 1 -watch, 1 +chase, 1 after 13, 1 lost 13 in 0, 1 -chase");
    });
}

#[derive(Debug)]
struct Token(#[allow(dead_code, reason = "it is only counted")] Rc<()>);

impl StateData<Name, World> for Token {
    fn stays() -> bool {
        false
    }
}

#[test]
fn it_is_dropped_before_the_next_state_is_entered() {
    let count = Rc::new(());
    let (made, read) = (Rc::downgrade(&count), Rc::downgrade(&count));
    let blueprint = build(|b| {
        b.state("a", ()).data(move |_, _| Token(made.upgrade().unwrap()));
        b.state("b", quiet("b").on_enter(move |world, _| world.say(read.strong_count())));
        b.default("a");
    });
    both_ways(&blueprint, |host| {
        assert_eq!(Rc::strong_count(&count), 2);
        host.change("b");
        host.after(1, "1 +b, 1 1");
    });
}

#[derive(Debug)]
struct Tally(u32);

impl StateData<Name, World> for Tally {
    fn stays() -> bool {
        false
    }
}

#[test]
fn bodies_and_conditions_reach_the_data_of_their_own_region() {
    let (mut host, machine) = Host::in_scope(&build(|b| {
        b.parallel("p", (), |b| {
            for (name, count, done, step) in
                [("l", "l count", "l done", 1), ("r", "r count", "r done", 2)]
            {
                b.nested(name, (), |b| {
                    b.coroutine(count, async move |co, machine| {
                        loop {
                            co.next_frame().await;
                            machine.with_data(|tally: &mut Tally| tally.0 += step);
                        }
                    });
                    b.state(done, quiet(done));
                    b.default(count);
                    b.from(count)
                        .to(done)
                        .when(|_, it| it.with_data(|tally: &mut Tally| tally.0 >= 4).unwrap());
                })
                .data(|_, _| Tally(0));
            }
        });
        b.default("p");
    }));
    host.frames(6);
    let names: Vec<_> = host.world.trace.iter().map(|it| it.split_once(' ').unwrap().1).collect();
    assert_eq!(names, ["+r done", "+l done"]);
    let dump = host.scheduler.dump().to_string();
    assert!(dump.contains("in region `l` for 0.6 s: Tally(4)\n"), "{dump}");
    assert_eq!(machine.current_in(&"l"), Some(&"l done"));
}

#[derive(Debug)]
struct Selfish;

impl StateData<Name, World> for Selfish {
    fn enter(&mut self, _: &mut World, machine: &Machine) {
        machine.with_data(|_: &mut Self| ());
    }
}

#[test]
fn asking_for_it_in_its_own_hook_says_what_to_do() {
    let mut host = Host::by_hand(&build(|b| {
        b.state("a", ()).data(|_, _| Selfish);
        b.default("a");
    }));
    let advice = "the `Selfish` of machine `m` is in use: in its own hooks it is `self`";
    assert_eq!(host.errors(), [format!("`enter` of state `a` panicked: {advice}")]);
}

#[test]
fn data_that_is_given_twice_does_not_build() {
    #[derive(Debug)]
    struct Empty;
    impl meanwhile::machine::StateData<Name, World> for Empty {}
    let refusal = refusal(|b| {
        b.state("a", ()).data(|_, _| Empty).data(|_, _| Empty);
        b.default("a");
    });
    assert!(refusal.ends_with("`a` has data already: put both in one type"), "{refusal}");
}
