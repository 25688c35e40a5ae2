//! Events that carry data.

use crate::support::*;

fn tells(name: Name) -> Plain {
    quiet(name).on_enter(|world, machine| world.say(format_args!("{:?}", machine.event::<Hit>())))
}

fn hit(host: &Host, damages: &[u32]) {
    assert!(damages.iter().all(|&damage| host.machine().send(Hit(damage))));
}

#[test]
fn the_guard_the_hooks_the_effect_and_the_observer_all_read_the_event() {
    let read = |world: &mut World, machine: &Machine| world.say(machine.event::<Hit>().unwrap().0);
    let blueprint = build(|b| {
        let stays = |world: &mut World, machine: &Machine| {
            world.say(format_args!("still {}", machine.event::<Hit>().unwrap().0));
            Next::Stay
        };
        states(b, [quiet("a").on_exit(read), tells("b").on_stay(stays)]);
        let heavy = b.from("a").to("b").on_any::<Hit>().when(|_, _, hit| hit.0 > 5);
        heavy.then(|world, _, hit| world.say(format_args!("then {}", hit.0)));
    })
    .observed(|world, machine, _| world.say(format_args!("saw {:?}", machine.event::<Hit>())));
    both_ways(&blueprint, |host| {
        hit(host, &[2]);
        host.after(1, "0 +a, 0 saw None");
        hit(host, &[7]);
        host.frames(1);
        let trace = host.world.trace.drain(..).take(6).collect::<Vec<_>>().join(", ");
        assert_eq!(trace, "2 -a, 2 7, 2 then 7, 2 +b, 2 Some(Hit(7)), 2 saw Some(Hit(7))");
        host.after(1, "3 b, 3 still 7");
        assert_eq!((host.machine().event(), host.machine().event::<u32>()), (Some(Hit(7)), None));
    });
}

#[test]
fn events_of_one_type_are_offered_in_the_order_sent_and_none_is_lost() {
    let blueprint = build(|b| {
        states(b, [quiet("a"), quiet("reel")]);
        b.any().to("reel").on_any::<Hit>().when(|_, _, hit| hit.0 > 5).reentering();
        b.any()
            .stay()
            .on_any::<Hit>()
            .when(|_, _, hit| hit.0 > 0)
            .then(|world, _, hit| world.say(hit.0));
    });
    both_ways(&blueprint, |host| {
        hit(host, &[1, 0, 9, 2, 0, 0, 8, 3, 0]);
        host.after(2, "0 +a, 1 1, 1 -a, 1 +reel, 1 2, 1 -reel, 1 +reel, 1 3");
    });
}

#[test]
fn a_value_and_its_type_can_both_be_named() {
    let blueprint = build(|b| {
        states(b, [quiet("a"), tells("lucky"), tells("other")]);
        b.any().to("lucky").on(Hit(7));
        b.from("a").to("other").on_any::<Hit>();
    });
    both_ways(&blueprint, |host| {
        hit(host, &[3]);
        host.after(1, "0 +a, 1 -a, 1 +other, 1 Some(Hit(3))");
        hit(host, &[4, 7]);
        host.after(1, "2 -other, 2 +lucky, 2 Some(Hit(7))");
        assert!(!host.machine().send(7_u32));
    });
}

#[test]
fn an_event_that_is_matched_by_value_can_be_read_too() {
    let blueprint = build(|b| {
        states(b, [quiet("a"), tells("b")]);
        b.from("a").to("b").on(Hit(1));
        b.from("a").to("b").on(Hit(2));
    });
    both_ways(&blueprint, |host| {
        assert!(!host.machine().send(Hit(3)));
        hit(host, &[2]);
        host.after(1, "0 +a, 1 -a, 1 +b, 1 Some(Hit(2))");
    });
}

#[test]
fn a_hold_remembers_the_last_event_that_passed() {
    let blueprint = build(|b| {
        b.state("swing", quiet("swing")).holds();
        b.state("b", tells("b"));
        b.default("swing");
        b.from("swing").to("b").on_any::<Hit>().when(|_, _, hit| hit.0 > 5);
    });
    both_ways(&blueprint, |host| {
        hit(host, &[6, 8, 1]);
        host.after(2, "0 +swing");
        host.machine().ready();
        hit(host, &[2]);
        host.after(1, "3 -swing, 3 +b, 3 Some(Hit(8))");
    });
}

#[test]
fn a_body_reads_the_event_that_entered_its_state() {
    let (mut host, machine) = Host::in_scope(&build(|b| {
        states(b, [quiet("a")]);
        b.coroutine("b", async |co, machine| {
            co.next_frame().await;
            co.say(machine.event::<Hit>().unwrap().0);
            Next::To("a")
        });
        b.from("a").to("b").on_any::<Hit>();
    }));
    machine.send(Hit(4));
    host.after(2, "0 +a, 1 -a, 2 4, 2 +a");
    assert_eq!(machine.event::<Hit>(), None);
    machine.change_with("b", Hit(5)).unwrap();
    host.after(2, "3 -a, 4 5, 4 +a");
}

#[test]
fn a_raised_event_goes_before_those_that_were_sent() {
    let blueprint = build(|b| {
        states(b, ["a", "b", "c"].map(quiet));
        b.from("a").to("c").on("sent");
        b.from("b").to("c").on("sent");
        b.from("a").to("b").on("raised");
    });
    both_ways(&blueprint, |host| {
        host.send("sent");
        assert!(host.machine().raise("raised"));
        host.after(1, "0 +a, 1 -a, 1 +b, 1 -b, 1 +c");
    });
}

#[test]
fn a_hundred_thousand_events_are_each_asked_about_once() {
    let mut host = Host::by_hand(&build(|b| {
        states(b, [quiet("a")]);
        b.from("a").stay().on_any::<Hit>().when(|world, _, hit| {
            world.count += 1;
            hit.0 % 2 == 0
        });
    }));
    hit(&host, &Vec::from_iter(0..100_000));
    host.after(2, "0 +a");
    assert_eq!(host.world.count, 100_000);
}

#[test]
fn a_reaction_that_sends_its_own_event_is_a_cycle_and_one_that_panics_ends_the_machine() {
    let blueprint = build(|b| {
        states(b, [quiet("a")]);
        b.from("a").stay().on("echo").then(|_, machine| _ = machine.send("echo"));
        b.from("a").stay().on("boom").then(|_, _| panic!("oh"));
    });
    both_ways(&blueprint, |host| {
        host.send("echo");
        host.frames(1);
        assert!(
            host.errors()[0].starts_with("more than 100 transitions at once, in the cycle a -> a")
        );
        host.send("boom");
        host.frames(1);
        assert_eq!(host.errors(), ["a transition's `then` panicked: oh"]);
        host.expect_end("0 +a, 2 -a");
    });
}

#[test]
fn a_transition_that_stays_needs_an_event() {
    let message = refusal(|b| {
        states(b, [quiet("a")]);
        b.from("a").stay().after(1.0);
    });
    assert_eq!(message, "a transition that stays in `a` needs an event: give it `on` or `on_any`");
}

#[test]
fn an_event_that_a_reaction_takes_is_not_also_kept_by_a_hold() {
    let blueprint = build(|b| {
        b.state("swing", ()).holds();
        b.state("flinch", quiet("flinch"));
        b.default("swing");
        b.from("swing").to("flinch").on_any::<Hit>();
        b.any()
            .stay()
            .on_any::<Hit>()
            .when(|_, _, hit| hit.0 < 5)
            .then(|world, _, _| world.say("graze"));
    });
    both_ways(&blueprint, |host| {
        hit(host, &[2]);
        host.frames(1);
        host.machine().ready();
        host.after(1, "1 graze");
    });
}
