//! A CPU in a scope.

use std::time::Duration;

use meanwhile::{Handle, Scheduler, Scope};
use meanwhile_script::{Cpu, Program, SharedCpu, Status};

use crate::rig::{World, flying_host};

/// The world's last number counts fixed steps, and `mark()` logs it.
struct Game {
    scheduler: Scheduler<World>,
    world: World,
    scope: Scope,
    cpu: SharedCpu<World>,
    handle: Handle,
}

impl Game {
    fn new(source: &str) -> Self {
        let (mut scheduler, mut world, mut host) =
            (Scheduler::new(), World::default(), flying_host());
        host.function("mark", |world: &mut World| world.log.push(world.numbers[2].to_string()));
        scheduler.start(&mut world, async |co| {
            loop {
                co.fixed_update().await;
                co.with(|world: &mut World| world.numbers[2] += 1.0);
            }
        });
        let mut cpu = Cpu::new(&host);
        cpu.start(&mut world, &Program::compile("test.ks", source).unwrap(), &[]).unwrap();
        let (cpu, scope) = (cpu.shared(), scheduler.new_scope(scheduler.root()));
        let running = cpu.clone();
        let handle = scheduler.try_start_in(scope, &mut world, |co| running.run(co));
        Self { scheduler, world, scope, cpu, handle }
    }

    fn frames(&mut self, count: u32, delta: f64) {
        (0..count).for_each(|_| self.scheduler.frame(&mut self.world, delta));
    }

    fn log(&self) -> String {
        self.world.log.join(" ")
    }
}

const WAITS: &str = "mark(). wait 1. mark(). wait 0.5. mark(). wait 30. mark().";

#[test]
fn a_second_is_50_steps_at_any_frame_rate() {
    for delta in [0.001, 1.0 / 144.0, 1.0 / 60.0, 0.02, 0.13, 0.3, 1.0 / 3.0] {
        let mut game = Game::new(WAITS);
        game.frames((33.0 / delta) as u32, delta);
        assert_eq!(game.log(), "1 51 76 1576", "frames of {delta} s");
        assert!(!game.scheduler.is_running(game.handle) && game.scheduler.take_panics().is_empty());
    }
}

#[test]
fn a_hitch_at_any_moment_does_not_delay_it() {
    for before in 0..130 {
        let mut game = Game::new("wait 2. mark().");
        game.frames(before, 1.0 / 60.0);
        game.frames(1, 5.0);
        game.frames(130, 1.0 / 60.0);
        assert_eq!(game.log(), "101", "after {before} frames");
    }
}

#[test]
fn it_follows_the_scale_of_its_scope_and_of_the_root() {
    for (own, root, expected) in
        [(0.5, 1.0, "1 101 151 3151"), (5.0, 1.0, "1 11 16 316"), (1.0, 20.0, "1 51 76 1576")]
    {
        let mut game = Game::new(WAITS);
        game.scheduler.set_scale(game.scope, own);
        game.scheduler.set_scale(game.scheduler.root(), root);
        game.frames(700, 0.1);
        assert_eq!(game.log(), expected);
    }
}

#[test]
fn time_warp_during_a_sleep_does_not_delay_it() {
    let mut game = Game::new("wait 600. mark().");
    game.frames(100, 0.02);
    game.scheduler.set_scale(game.scheduler.root(), 1000.0);
    game.frames(40, 1.0 / 60.0);
    assert_eq!(game.log(), "30001");
}

#[test]
fn a_pause_holds_it_asleep_or_awake() {
    for before in [5, 45] {
        let mut game = Game::new("wait 1. mark().");
        game.frames(before, 0.02);
        game.scheduler.set_paused(game.scope, true);
        game.frames(200, 0.02);
        game.scheduler.set_paused(game.scope, false);
        game.frames(50 - before, 0.02);
        assert_eq!(game.world.log.len(), 0);
        game.frames(1, 0.02);
        assert_eq!(game.world.log.len(), 1);
    }
}

#[test]
fn closing_its_scope_cancels_detectors_and_releases_controls() {
    let mut game = Game::new("lock throttle to 1. reach(5).");
    game.frames(2, 0.02);
    game.scheduler.close(&mut game.world, game.scope);
    game.frames(2, 0.02);
    assert_eq!(game.log(), "begin 5 Some(1.0) cancel 5 None");
    assert_eq!(game.cpu.with(|cpu| cpu.status()), Status::Ended);
}

#[test]
fn stopping_it_asleep_leaves_nothing_behind() {
    let mut game = Game::new("wait 100.");
    game.frames(5, 0.02);
    game.scheduler.stop(&mut game.world, game.handle);
    assert_eq!((game.scheduler.len(), game.cpu.with(|cpu| cpu.status())), (1, Status::Ended));
}

#[test]
fn it_is_not_ticked_while_it_sleeps() {
    let mut game = Game::new("wait 100. mark().");
    let mut times = Vec::new();
    for _ in 0..5001 {
        game.frames(1, 0.02);
        times.push(game.cpu.with(|cpu| cpu.now()));
    }
    assert_eq!((&*game.log(), times[2500]), ("5001", Duration::ZERO));
    times.dedup();
    assert!(times.len() < 35, "{} ticks", times.len());
}

#[test]
fn an_interrupt_wakes_it_in_the_next_step() {
    let mut game = Game::new(
        "function poke { mark(). } function now { return time:seconds. } wait 10. mark().",
    );
    game.frames(101, 0.02);
    assert_eq!(game.cpu.with(|cpu| cpu.call::<f64>(&mut game.world, "now", &[])).unwrap(), 2.0);
    game.cpu.with(|cpu| cpu.interrupt("poke", &[])).unwrap();
    game.frames(500, 0.02);
    assert_eq!(game.log(), "102 501");
}

#[test]
fn what_the_host_gives_it_asleep_is_collected() {
    let mut game = Game::new("wait 1000.");
    let megabyte = "x".repeat(1 << 20);
    for _ in 0..200 {
        game.frames(1, 0.02);
        game.cpu.with(|cpu| cpu.set_global("news", &*megabyte)).unwrap();
    }
}

#[test]
fn a_script_error_is_reported_by_the_scheduler() {
    let mut game = Game::new("wait 1.\nprint nonsense.");
    game.frames(60, 0.02);
    let [failure] = &game.scheduler.take_panics()[..] else { panic!("there must be one") };
    assert!(failure.is_error() && failure.message().contains("test.ks:2:7"), "{failure}");
}

#[test]
fn only_one_coroutine_can_run_it() {
    let mut game = Game::new("wait 1. mark().");
    let again = game.cpu.clone();
    game.scheduler.try_start(&mut game.world, |co| again.run(co));
    assert_eq!(
        game.scheduler.take_panics()[0].message(),
        "another coroutine is already running this CPU"
    );
    game.frames(60, 0.02);
    assert_eq!(game.log(), "51");
}

#[test]
fn the_dump_shows_what_it_waits_for() {
    let mut game = Game::new("wait 2.\nreach(5).");
    for expected in ["test.ks:1: waiting until 2 s", "test.ks:2: waiting for the host (for 5)"] {
        game.frames(60, 0.02);
        let dump = game.scheduler.dump().to_string();
        assert!(dump.contains(expected), "{dump}");
    }
}
