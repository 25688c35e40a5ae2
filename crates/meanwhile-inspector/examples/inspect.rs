//! An endless fight in real time, with two bugs to find in the inspector. Open the address that it prints.
//!
//! 1. The gate never opens, so the hero gets no help.
//! 2. The hero parries every slam, and yet is hit by them all.
//!
//! `--port N` chooses the port, and `--crowd N` adds that many onlookers.

use std::error::Error;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use meanwhile::durable::{DurableCo, Routine, Turn};
use meanwhile::machine::{Blueprint, Next};
use meanwhile::{Handle, Scheduler, Signal};
use meanwhile_inspector::{Options, Rewind};
use serde::{Deserialize, Serialize};

const USAGE: &str = "usage: inspect [--port N] [--crowd N]";
const FRAME: Duration = Duration::from_nanos(16_666_667);
const BOSS_HEALTH: i32 = 100;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Fight {
    boss_health: i32,
    hits_taken: u32,
    is_winding_up: bool,
    is_gate_open: bool,
    gatekeeper: Handle,
    guards: Handle,
}

struct Game {
    scheduler: Scheduler<Fight>,
    fight: Fight,
}

type Co = DurableCo<Fight>;

#[derive(PartialEq, Debug)]
enum Boss {
    Fighting,
    Stalk,
    WindUp,
    Slam,
    Staggered,
    Stunned,
    Fallen,
}

#[derive(PartialEq, Debug)]
enum Blow {
    Parry,
    Bash,
}

fn boss(slammed: Signal<()>) -> Result<Blueprint<Boss, Fight>, Box<dyn Error>> {
    Ok(Blueprint::<Boss, Fight>::build("boss", |b| {
        b.nested(Boss::Fighting, (), |b| {
            b.state(Boss::Stalk, ());
            b.durable(Boss::WindUp, 1, async |co, _| {
                co.with(|fight| fight.is_winding_up = true);
                let _lowered = co.defer(|fight| fight.is_winding_up = false);
                co.sleep(0.6).await;
                Next::To(Boss::Slam)
            });
            b.durable(Boss::Slam, 1, async move |co, _| {
                co.with(|fight| fight.hits_taken += 1);
                co.fire(slammed, ());
                co.sleep(0.5).await;
                Next::To(Boss::Stalk)
            });
            b.state(Boss::Staggered, ());
            b.default(Boss::Stalk);
            b.from(Boss::Stalk).to(Boss::WindUp).after(0.8);
            b.from(Boss::WindUp).to(Boss::Staggered).on(Blow::Parry);
            b.from(Boss::Staggered).to(Boss::Stalk).after(1.5);
        });
        b.state(Boss::Stunned, ());
        b.durable(Boss::Fallen, 1, async |co, _| {
            co.sleep(2.0).await;
            co.with(|fight| fight.boss_health = BOSS_HEALTH);
            Next::To(Boss::Fighting)
        });
        b.default(Boss::Fighting);
        b.any().to(Boss::Fallen).when(|fight, _| fight.boss_health <= 0).label("no health");
        b.from(Boss::Fighting).push(Boss::Stunned).on(Blow::Bash);
        b.from(Boss::Stunned).pop().after(1.0);
    })?)
}

const SWORD: Routine<Signal<()>> = Routine::new("sword", 1);
const PARRY: Routine<Handle> = Routine::new("parry", 1);
const BASH: Routine<Handle> = Routine::new("shield bash", 1);
const GATEKEEPER: Routine = Routine::new("gatekeeper", 1);
const GUARDS: Routine = Routine::new("guards", 1);
const ONLOOKER: Routine<u32> = Routine::new("onlooker", 1);

/// A loop whose saves stay small.
async fn for_ever(co: Co, turn: impl AsyncFn()) {
    let turn = async |()| -> Turn<()> {
        turn().await;
        Turn::Again(())
    };
    co.checkpoint((), turn).await;
}

async fn sword(co: Co, slammed: Signal<()>) {
    for_ever(co, async || {
        let swing = async {
            co.sleep(0.7).await;
            co.with(|fight| fight.boss_health -= 7);
        };
        // A slam spoils the swing.
        co.race((swing, co.listen(slammed))).await;
    })
    .await;
}

async fn parry(co: Co, boss: Handle) {
    for_ever(co, async || {
        co.until(|fight| fight.is_winding_up).await;
        co.sleep(0.7).await;
        co.with_remote(|it| it.machine::<Boss, ()>(boss).map(|boss| boss.send(Blow::Parry)));
    })
    .await;
}

async fn bash(co: Co, boss: Handle) {
    for_ever(co, async || {
        co.sleep(6.2).await;
        co.with_remote(|it| it.machine::<Boss, ()>(boss).map(|boss| boss.send(Blow::Bash)));
    })
    .await;
}

async fn gatekeeper(co: Co, (): ()) {
    co.sleep(0.3).await;
    co.with(|fight| fight.guards).await;
    co.with(|fight| fight.is_gate_open = true);
}

async fn guards(co: Co, (): ()) {
    co.sleep(0.5).await;
    co.with(|fight| fight.gatekeeper).await;
    co.with(|fight| fight.boss_health -= 50);
}

async fn onlooker(co: Co, number: u32) {
    match number {
        // To show that a name stays text.
        0 => co.set_name("<img src=x onerror=alert(1)>"),
        _ => co.set_name(format!("onlooker {number}")),
    }
    for_ever(co, async || co.sleep(5.0 + f64::from(number % 997) / 50.0).await).await;
}

fn begin(Game { scheduler, fight }: &mut Game, crowd: u32) -> Result<(), Box<dyn Error>> {
    let slammed = scheduler.new_signal();
    let blueprint = boss(slammed)?;
    scheduler.register_machine(&blueprint);
    scheduler.register_routine(SWORD, sword);
    scheduler.register_routine(PARRY, parry);
    scheduler.register_routine(BASH, bash);
    scheduler.register_routine(GATEKEEPER, gatekeeper);
    scheduler.register_routine(GUARDS, guards);
    scheduler.register_routine(ONLOOKER, onlooker);

    let remote = scheduler.remote();
    let new_scope = |parent, name: &str| {
        let scope = remote.new_scope(parent);
        remote.set_scope_name(scope, name.to_owned());
        scope
    };
    let boss = scheduler.start_machine(fight, &blueprint, ()).handle();
    let hero = new_scope(remote.root(), "hero");
    scheduler.start_routine_in(hero, fight, SWORD, slammed);
    scheduler.start_routine_in(hero, fight, PARRY, boss);
    scheduler.start_routine_in(hero, fight, BASH, boss);
    let gate = new_scope(remote.root(), "gate");
    fight.gatekeeper = scheduler.start_routine_in(gate, fight, GATEKEEPER, ());
    fight.guards = scheduler.start_routine_in(gate, fight, GUARDS, ());

    if crowd > 0 {
        let stands = new_scope(remote.root(), "crowd");
        for first in (0..crowd).step_by(100) {
            let row = new_scope(stands, &format!("row {}", first / 100 + 1));
            for number in (first..crowd).take(100) {
                scheduler.start_routine_in(row, fight, ONLOOKER, number);
            }
        }
    }
    Ok(())
}

fn arguments() -> Result<(u16, u32), String> {
    let (mut port, mut crowd) = (0, 0);
    let mut words = std::env::args_os().skip(1).map(|it| it.to_string_lossy().into_owned());
    while let Some(flag) = words.next() {
        let value = words.next().unwrap_or_default();
        let refuse = |_| format!("{flag} needs a whole number in range, not `{value}`\n{USAGE}");
        match flag.as_str() {
            "--port" => port = value.parse().map_err(refuse)?,
            "--crowd" => crowd = value.parse().map_err(refuse)?,
            _ => return Err(format!("`{flag}` is not understood\n{USAGE}")),
        }
    }
    Ok((port, crowd))
}

fn play() -> Result<(), Box<dyn Error>> {
    let (port, crowd) = arguments()?;
    let fight = Fight { boss_health: BOSS_HEALTH, ..Fight::default() };
    let mut game = Game { scheduler: Scheduler::new(), fight };
    let inspector = Options::new().port(port).title("Boss fight").serve(&game.scheduler.remote());
    begin(&mut game, crowd)?;

    let rewind = Rewind::new(
        &inspector,
        |game: &mut Game| game.scheduler.save().map(|save| (save, game.fight.clone())),
        |game, (save, fight)| game.scheduler.load(save).map(|()| game.fight = fight.clone()),
    );
    // A minute either way, but a crowd's saves are large.
    let mut rewind =
        if crowd == 0 { rewind.every(1).keep(3_600) } else { rewind.every(60).keep(60) };
    println!("Why does the gate never open? Why does no parry work? Ctrl-C ends the fight.");
    loop {
        let began = Instant::now();
        game.scheduler.frame(&mut game.fight, FRAME);
        rewind.update(&mut game);
        std::thread::sleep(FRAME.saturating_sub(began.elapsed()));
    }
}

fn main() -> ExitCode {
    let Err(why) = play() else { return ExitCode::SUCCESS };
    eprintln!("inspect: {why}");
    ExitCode::FAILURE
}
