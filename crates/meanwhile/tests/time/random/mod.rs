//! Random programs of timed waits have one order of effects, however their time is cut into frames.

mod program;

use program::{Dice, program};

use crate::support::{Cast, Host, Mode};

fn play(cast: &Cast, mode: Mode, hertz: f64, mut each_frame: impl FnMut(&mut Host)) -> Vec<String> {
    let mut host = cast.host(mode);
    host.be_exact();
    host.start_machine();
    let inner = host.inner_scope();
    host.start("0");
    host.start("1");
    host.start_in(inner, "2");
    while !host.scheduler.is_empty() {
        assert!(host.world.frame < 10_000, "it never ends:\n{}", host.scheduler.dump());
        each_frame(&mut host);
        host.step(1.0 / hertz);
    }
    host.effects()
}

fn seeds(count: u64) -> std::ops::Range<u64> {
    let number = |name| std::env::var(name).ok().map(|it| it.parse::<u64>().unwrap());
    let first = number("FIRST_SEED").unwrap_or(0);
    first..first + number("SEEDS").unwrap_or(count)
}

#[track_caller]
fn assert_same(got: &[String], wanted: &[String], case: impl Fn() -> String) {
    if let Some(at) = (0..=wanted.len()).find(|&at| got.get(at) != wanted.get(at)) {
        let near = |all: &[String]| all[at.saturating_sub(6)..all.len().min(at + 5)].join(", ");
        panic!("   got {}\nwanted {}\n{}", near(got), near(wanted), case());
    }
}

#[test]
fn effects_have_one_order_at_any_frame_rate_and_scale_and_in_a_skip() {
    for seed in seeds(150) {
        let (cast, text) = program(seed, false);
        let wanted = play(&cast, Mode::Plain, 60.0, |_| ());
        let check = |how: &str, hertz, each_frame: &dyn Fn(&mut Host)| {
            let got = play(&cast, Mode::Plain, hertz, each_frame);
            assert_same(&got, &wanted, || format!("seed {seed}, {how}, {hertz} Hz: {text}"));
        };
        [24.0, 144.0, 200.0].into_iter().for_each(|hertz| check("played", hertz, &|_| ()));
        check("fast", 60.0, &|host| host.scheduler.set_scale(host.scene, 1000.0));
        check("fast at the root", 60.0, &|host| host.scheduler.set_scale(host.root, 1000.0));
        // A push gives the state beneath a clock of its own, and ties between two clocks can be rounded.
        let slow = if wanted.iter().any(|it| it == "+stun") { 0.5 } else { 0.7 };
        check("slow", 24.0, &|host| host.scheduler.set_scale(host.scene, slow));
        check("skipped", 60.0, &Host::skip);
        check("skipped at the root", 60.0, &|host| host.scheduler.set_skipping(host.root, true));
        check("skipped later", 60.0, &|host| {
            _ = (host.world.frame > seed % 9).then(|| host.skip())
        });
    }
}

#[test]
fn loads_and_rollbacks_at_random_frames_keep_that_order() {
    for seed in seeds(100) {
        let (cast, text) = program(seed, false);
        let wanted = play(&cast, Mode::Plain, 60.0, |_| ());
        for hertz in [24.0, 144.0] {
            let mut dice = Dice::new(seed);
            let got = play(&cast, Mode::Durable, hertz, |host| {
                host.mode = [Mode::Durable, Mode::Reloaded, Mode::RolledBack][dice.below(3)];
                (dice.below(30) == 0).then(|| host.skip());
            });
            assert_same(&got, &wanted, || format!("seed {seed}, {hertz} Hz: {text}"));
        }
    }
}

/// Changes a setting of the root, the scene or the machine.
fn meddle(host: &mut Host, dice: &mut Dice) {
    let machine = host.scheduler.machine::<&str, ()>(host.world.handle).map(|it| it.scope());
    let scope = [host.root, host.scene, machine.unwrap_or_default()][dice.below(3)];
    let (scheduler, on) = (&mut host.scheduler, dice.below(2) == 0);
    match dice.below(12) {
        0 | 1 => scheduler.set_exact_time(scope, on),
        2 => scheduler.set_skipping(scope, on),
        3 => scheduler.set_follows_fixed_clock(scope, on),
        4 => scheduler.set_follows_real_time(scope, on),
        5 => scheduler.set_scale(scope, [0.0, 0.3, 1.0, 3.0][dice.below(4)]),
        6 => scheduler.set_paused(scope, on),
        _ => {}
    }
    if host.world.frame.is_multiple_of(4) {
        for scope in [host.root, host.scene, machine.unwrap_or_default()] {
            scheduler.set_paused(scope, false);
            (scheduler.scale(scope) == Some(0.0)).then(|| scheduler.set_scale(scope, 1.0));
        }
    }
}

#[test]
fn under_any_settings_a_program_ends_and_a_load_changes_nothing() {
    for seed in seeds(150) {
        let (cast, text) = program(seed, true);
        let play = |mode| {
            let (mut dice, mut before) = (Dice::new(seed), 0);
            play(&cast, mode, 60.0, |host| {
                let now = host.millis(host.scene);
                assert!(std::mem::replace(&mut before, now) <= now, "seed {seed}: time went back");
                host.world.say(format!("frame {}", host.world.x));
                meddle(host, &mut dice);
            })
        };
        let wanted = play(Mode::Plain);
        for mode in [Mode::Reloaded, Mode::RolledBack] {
            assert_same(&play(mode), &wanted, || format!("seed {seed}, {mode:?}: {text}"));
        }
    }
}
