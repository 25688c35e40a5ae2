//! A CPU in a durable coroutine.

use meanwhile::durable::{DurableCo, Routine, Save};
use meanwhile::{Handle, Scheduler, Scope};
use meanwhile_script::{Cpu, Host, SavedCpu, Status};

use crate::rig::{Log, Rig, host};

struct Game {
    cpu: Option<Cpu<Log>>,
    log: Log,
}

const PILOT: Routine<()> = Routine::new("pilot", 1);

async fn pilot(co: DurableCo<Game>, (): ()) {
    let ended = Cpu::run_durable(co, |game| Some((game.cpu.as_mut()?, &mut game.log))).await;
    co.with(|game| game.log.push(format!("{:?}", ended.as_ref().map_err(ToString::to_string))));
}

fn scheduler() -> Scheduler<Game> {
    let mut scheduler = Scheduler::new();
    scheduler.register_routine(PILOT, pilot);
    scheduler
}

fn begin(cpu: Cpu<Log>) -> (Scheduler<Game>, Game, Scope, Handle) {
    let (mut scheduler, mut game) = (scheduler(), Game { cpu: Some(cpu), log: Log::new() });
    let scope = scheduler.new_scope(scheduler.root());
    let handle = scheduler.start_routine_in(scope, &mut game, PILOT, ());
    (scheduler, game, scope, handle)
}

fn save(scheduler: &Scheduler<Game>, game: &Game) -> Save {
    scheduler.save_with(&(game.cpu.as_ref().unwrap().save().unwrap(), &game.log)).unwrap()
}

fn reload(scheduler: &mut Scheduler<Game>, game: &mut Game) {
    let save = Save::from_bytes(save(scheduler, game).as_bytes()).unwrap();
    let ((saved, log), mut cpu): ((SavedCpu, Log), _) = (save.game().unwrap(), Cpu::new(&host()));
    cpu.load(&saved).unwrap();
    (*scheduler, *game) = (self::scheduler(), Game { cpu: Some(cpu), log });
    scheduler.load(&save).unwrap();
}

/// Uneven frames, in a scope that is slowed, paused and hurried.
fn play<W: 'static>(scheduler: &mut Scheduler<W>, world: &mut W, scope: Scope, frame: usize) {
    match frame {
        20 => scheduler.set_scale(scope, 0.25),
        50 | 60 => scheduler.set_paused(scope, frame == 50),
        90 => scheduler.set_scale(scope, 1.5),
        _ => {}
    }
    scheduler.frame(world, [0.016, 0.05, 0.003][frame % 3]);
    assert!(scheduler.take_panics().is_empty());
}

#[test]
fn it_ticks_as_a_shared_cpu_does_though_reloaded_at_every_frame() {
    let source = r#"when time:seconds > 0.3 then note("trigger " + time:seconds).
        for pause in list(0, 0.1, 2, 0.5) { wait pause. note("woke " + time:seconds). }
        note("took " + countdown(3))."#;
    let (mut durable, mut game, scope, _) = begin(Rig::running(source).cpu);

    let (mut plain, mut log, cpu) =
        (Scheduler::new(), Log::new(), Rig::running(source).cpu.shared());
    let plain_scope = plain.new_scope(plain.root());
    plain.start_in(plain_scope, &mut log, async move |co| {
        let ended = cpu.run(co).await.map_err(|error| error.to_string());
        co.with(|log: &mut Log| log.push(format!("{ended:?}")));
    });
    for frame in 0..200 {
        reload(&mut durable, &mut game);
        play(&mut durable, &mut game, scope, frame);
        play(&mut plain, &mut log, plain_scope, frame);
        assert_eq!(game.log, log, "at frame {frame}");
    }
    assert_eq!((log.len(), &*log[7]), (8, "Ok(())"));
}

#[test]
fn its_journal_does_not_grow() {
    let (mut scheduler, mut game, ..) = begin(Rig::running("wait until false.").cpu);
    let [early, late] = [100, 1_000].map(|frames| {
        (0..frames).for_each(|_| scheduler.frame(&mut game, 0.02));
        scheduler.save().unwrap().as_bytes().len()
    });
    // The clocks take a few more digits.
    assert!(late <= early + 16, "{early}, and then {late}");
}

#[test]
fn stopping_it_after_a_load_stops_the_cpu() {
    let (mut scheduler, mut game, _, handle) = begin(Rig::running("countdown(9).").cpu);
    scheduler.frame(&mut game, 0.02);
    reload(&mut scheduler, &mut game);
    scheduler.stop(&mut game, handle);
    assert_eq!(game.log, ["begin 9", "cancel 8"]);
    assert_eq!(game.cpu.unwrap().status(), Status::Ended);
}

#[test]
fn a_failure_to_stop_is_reported() {
    let mut host = Host::<Log>::new();
    host.control("throttle", |_, value: Option<f64>| value.ok_or("it is stuck"));
    let mut rig = Rig::new(&host, Default::default(), &[]);
    rig.start("lock throttle to 1. wait 9.");
    let (mut scheduler, mut game, _, handle) = begin(rig.cpu);
    scheduler.frame(&mut game, 0.06);
    scheduler.stop(&mut game, handle);
    let reports = Vec::from_iter(scheduler.take_panics().iter().map(ToString::to_string));
    assert!(matches!(&reports[..], [it] if it.contains("`throttle`: it is stuck")), "{reports:?}");
}

#[test]
fn a_script_error_is_its_result() {
    let (mut scheduler, mut game, ..) = begin(Rig::running("wait 0.\nprint x.").cpu);
    for _ in 0..3 {
        scheduler.frame(&mut game, 0.02);
        reload(&mut scheduler, &mut game);
    }
    assert!(
        matches!(&game.log[..], [it] if it.starts_with("Err(\"test.ks:2:7: `x` is not defined"))
    );
}

#[test]
fn it_ends_when_the_cpu_is_gone() {
    let (mut scheduler, mut game, ..) = begin(Rig::running("wait 9.").cpu);
    game.cpu = None;
    scheduler.frame(&mut game, 0.02);
    assert_eq!(game.log, ["Ok(())"]);
}
