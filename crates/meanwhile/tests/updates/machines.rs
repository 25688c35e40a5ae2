//! Machines whose states have changed.

use meanwhile::durable::{ErrorKind, Migration, Save};
use meanwhile::machine::{self, Next, State};

use crate::hooks::{steps_of, telling};
use crate::support::*;

type Name = &'static str;
type Blueprint = machine::Blueprint<Name, World, u8>;
type Builder = machine::Builder<Name, World, u8>;
type Machine = machine::Machine<Name, World, u8>;
type MachineHandle = machine::MachineHandle<Name, World, u8>;

/// Says `+a 7` when `a` is entered with the subject 7, and `-a` at its exit.
struct Loud(Name);

impl State<Name, World, u8> for Loud {
    fn enter(&self, world: &mut World, machine: &Machine) {
        world.say(format!("+{} {}", self.0, machine.subject()));
    }

    fn exit(&self, world: &mut World, _: &Machine) {
        world.say(format!("-{}", self.0));
    }
}

/// The first is the default.
fn states(b: &mut Builder, names: &[Name]) {
    b.default(names[0]);
    names.iter().for_each(|&name| _ = b.state(name, Loud(name)));
}

struct Release(Blueprint);

impl Release {
    fn new(declare: impl FnOnce(&mut Builder)) -> Self {
        Self(Blueprint::build("guard", declare).unwrap())
    }

    fn game(&self) -> Game {
        Game::new(|scheduler| scheduler.register_machine(&self.0))
    }

    fn started(&self) -> Game {
        self.game().with(|it, world| world.main = it.start_machine(world, &self.0, 7).handle())
    }

    fn hooked(&self, answer: fn() -> Migration<World, u8>) -> Game {
        self.game().with(|it, _| it.migrate_machine(&self.0, move |old| telling(answer(), old)))
    }
}

fn machine(game: &mut Game) -> MachineHandle {
    let handle = game.main();
    game.scheduler().machine(handle).unwrap()
}

fn steer(game: &mut Game, act: impl Fn(&MachineHandle)) {
    game.act(|scheduler, world| {
        act(&scheduler.machine(world.main).unwrap());
        scheduler.flush(world);
    });
}

#[test]
fn a_lost_state_that_is_only_remembered_is_forgotten() {
    let release = |inner: &[Name]| {
        Release::new(|b| {
            b.nested("calm", (), |b| {
                states(b, inner);
                b.history();
            });
            b.state("alert", Loud("alert"));
            b.default("calm");
        })
    };
    let mut old = release(&["walk", "nap"]).started();
    for state in ["nap", "alert"] {
        steer(&mut old, |it| it.change(state).unwrap());
        old.after(1);
    }
    let mut new = release(&["walk"]).game().loaded(&old.save());
    assert_eq!(machine(&mut new).previous(), None);
    steer(&mut new, |it| it.change("calm").unwrap());
    assert_eq!(new.after(1), "3 -alert, 3 +walk 7");
}

#[test]
fn a_renamed_state_keeps_its_timer_and_its_delayed_transition() {
    let release = |name: Name| {
        Release::new(|b| {
            b.state(name, Loud(name)).holds().formerly("swing");
            b.state("dodge", Loud("dodge"));
            b.default(name);
            b.from(name).to("dodge").on("left");
        })
    };
    let mut old = release("swing").started();
    steer(&mut old, |it| assert!(it.send("left")));
    let mut new = release("slash").game().loaded(&old.save_after(2, "0 +swing 7"));
    assert_eq!(machine(&mut new).time_in_state().as_millis(), 200);
    steer(&mut new, |it| it.ready());
    assert_eq!(new.after(1), "3 -slash, 3 +dodge 7");
}

#[test]
fn two_active_states_that_have_become_one_restart_their_machine() {
    let mut old = Release::new(|b| states(b, &["walk", "run"])).started();
    steer(&mut old, |it| it.change(Next::Push("run")).unwrap());
    old.after(1);
    let new = Release::new(|b| {
        b.state("move", Loud("move")).formerly("walk").formerly("run");
        b.default("move");
    });
    assert_eq!(new.game().updated(&old.save()).after(1), "2 +move 7");
}

/// One durable state, with a step in it.
fn caster(state: u32, step: u32) -> Release {
    Release::new(|b| {
        b.durable("cast", state, async move |co, _| {
            say(co, "cast");
            let _guard = guard(co, "guard");
            co.branch(|co| hold(co, "branch"));
            task(co, "pay", 1, 0).await;
            task(co, "chant", step, 2).await;
            Next::To("idle")
        });
        b.state("idle", Loud("idle"));
        b.default("cast");
        b.from("idle").to("cast").after(0.2);
    })
}

fn casting() -> Save {
    caster(1, 1).started().save_after(1, "0 cast, 0 pay, 0 chant")
}

#[test]
fn a_machine_in_a_lost_state_starts_again_with_its_handle_and_subject() {
    let mut new = Release::new(|b| states(b, &["rest"])).game();
    assert_fails(new.load(&casting()), ErrorKind::Changed, &["machine `guard`", "`cast`"]);
    let [it] = &new.load_or_restart(&casting())[..] else { panic!("not one restart") };
    assert_eq!((it.handle, &it.step, it.has_ended), (new.main(), &None, false));
    assert_eq!(new.after(2), "2 +rest 7");
    assert_eq!((machine(&mut new).current(), new.scheduler().len()), (Some(&"rest"), 1));
}

#[test]
fn its_old_states_get_no_exit_and_other_machines_go_on() {
    let old = Release::new(|b| states(b, &["walk", "nap"]));
    let mut game = old.started().with(|it, world| _ = it.start_machine(world, &old.0, 8));
    steer(&mut game, |it| it.change("nap").unwrap());
    let (queued, napping) =
        (game.save(), game.save_after(1, "0 +walk 7, 0 +walk 8, 1 -walk, 1 +nap 7"));
    let new = Release::new(|b| states(b, &["stand", "walk"]));
    assert_eq!(new.game().updated(&queued).after(1), "0 +walk 7, 0 +walk 8, 1 +stand 7");
    let mut game = new.game().updated(&napping);
    assert_eq!(game.after(1), "2 +stand 7");
    assert_eq!(game.with(Scheduler::shutdown).after(0), "2 -walk, 2 -stand");
}

#[test]
fn a_durable_state_keeps_its_steps_until_it_is_left() {
    let again = "4 branch, 4 guard, 4 +idle 7, 6 -idle, 6 cast, 6 pay, 6 chant";
    assert_eq!(caster(1, 2).game().updated(&casting()).after(5), format!("2 chant, {again}"));
    assert_eq!(
        caster(2, 1).game().updated(&casting()).after(5),
        format!("2 cast, 2 chant, {again}")
    );
}

#[test]
fn its_hook_hears_of_a_restarted_step_body_or_machine() {
    let first_frame =
        |release: Release| release.hooked(Migration::keep).updated(&casting()).after(1);
    assert_eq!(first_frame(caster(1, 2)), "2 mend 0 [pay] [cast chant] [chant], 2 chant");
    let mend = "2 mend 0 [pay] [cast chant] [cast chant]";
    assert_eq!(first_frame(caster(2, 1)), format!("{mend}, 2 cast, 2 chant"));
    assert_eq!(first_frame(Release::new(|b| states(b, &["rest"]))), format!("{mend}, 2 +rest 7"));
}

#[test]
fn and_can_give_it_another_subject_or_end_it() {
    for release in [caster(1, 2), caster(2, 1), Release::new(|b| states(b, &["rest"]))] {
        let mut new = release.hooked(|| Migration::restart_with(9)).updated(&casting());
        let trace = new.after(1);
        assert!(
            trace.ends_with("], 2 cast, 2 pay, 2 chant") || trace.ends_with("], 2 +rest 9"),
            "{trace}"
        );
        assert_eq!((machine(&mut new).subject(), machine(&mut new).has_ended()), (&9, false));

        let mut new = release.hooked(Migration::end).updated(&casting());
        assert!(new.scheduler().is_empty() && new.after(3).ends_with("chant]"));
    }
}

#[test]
fn a_blueprint_can_be_retired() {
    let mut new = Game::new(|_| ());
    assert_fails(
        new.scheduler().load_or_restart(&casting()),
        ErrorKind::Unregistered,
        &["`guard`"],
    );
    new.act(|it, _| {
        it.retire_machine("guard", |world, old| {
            world.say(format!("{:?} {}", old.arguments::<u8>(), steps_of(old)))
        });
    });
    let mut new = new.updated(&casting());
    assert_eq!(new.after(2), "2 Some(7) [pay] [cast chant] [cast chant]");
    assert!(new.scheduler().is_empty());
}
