//! An enemy uses one of everything: a scope, a signal, a slot, triggers and a machine.

use meanwhile::machine::{Blueprint, Machine, MachineHandle, Next, State};
use meanwhile::{Co, Handle, Scheduler, Scope, Signal, Slot, Winner};

use crate::world::{World, note, seconds};

pub(crate) type Brain = Blueprint<&'static str, World>;

struct Noted(&'static str);

impl State<&'static str, World> for Noted {
    fn enter(&self, world: &mut World, _: &Machine<&'static str, World>) {
        world.active_states += 1;
        world.note(self.0);
    }

    fn exit(&self, world: &mut World, _: &Machine<&'static str, World>) {
        world.active_states -= 1;
    }
}

pub(crate) fn brain() -> Brain {
    let brain = Brain::build("enemy", |b| {
        b.state("idle", Noted("idled"));
        b.nested("fight", Noted("fought"), |b| {
            b.coroutine("aim", async |co, _| {
                co.when(|world| world.roll(3) == 0).once(async |co, ()| note(co, "saw"));
                co.sleep(seconds(co, 20)).await;
                Next::To("shoot")
            });
            b.coroutine("shoot", async |co, _| {
                co.all((co.fixed_update(), co.late_update(), co.end_of_frame())).await;
                note(co, "shot");
                Next::To("aim")
            });
            b.default("aim");
            b.history();
        });
        b.state("stunned", Noted("stunned"));
        b.default("idle");
        b.any().push("stunned").on("stun");
        b.from("stunned").pop().after(6);
        b.from("idle").to("fight").after(8);
        b.from("fight").to("idle").after(40);
    });
    brain.unwrap()
}

pub(crate) struct Enemy {
    pub(crate) scope: Scope,
    pub(crate) hit: Signal<String>,
    pub(crate) voice: Slot,
    pub(crate) patrol: Handle,
    pub(crate) brain: MachineHandle<&'static str, World>,
}

impl Enemy {
    pub(crate) fn spawn(
        scheduler: &mut Scheduler<World>,
        world: &mut World,
        level: Scope,
        brain: &Brain,
        alarm: Signal<u32>,
    ) -> Self {
        world.note("spawned");
        let (scope, hit) = (scheduler.new_scope(level), scheduler.new_signal());
        scheduler.set_scope_name(scope, format!("enemy {:06}", world.count("spawned")));
        scheduler.start_in(scope, world, move |co| live(co, hit));
        Self {
            scope,
            hit,
            voice: scheduler.new_slot(scope),
            patrol: scheduler.start_in(scope, world, move |co| patrol(co, alarm)),
            brain: scheduler.start_machine_in(scope, world, brain, ()),
        }
    }
}

async fn live(co: Co<World>, hit: Signal<String>) {
    let _death = co.defer(move |world| {
        world.note("died");
        co.remote().close_signal(hit);
    });
    co.on(|world| world.count("alarm")).repeat(async |co, _| {
        co.sleep(seconds(co, 30)).await;
        note(co, "calmed");
    });
    let hits = co.subscribe(hit);
    loop {
        // The deadline outlasts the day, so only cancelling frees its timer.
        co.timeout(100_000, hits.next()).await;
        note(co, "hit");
    }
}

pub(crate) async fn patrol(co: Co<World>, alarm: Signal<u32>) {
    loop {
        let walk = async {
            let _rest = co.defer(|world| world.note("rested"));
            co.branch(|co| co.sleep_real(100_000));
            co.branch_task(|co| co.sleep(seconds(co, 40))).await.unwrap();
        };
        match co.race((alarm, walk)).await {
            Winner::First(_) => note(co, "ran"),
            Winner::Second(()) => note(co, "arrived"),
        }
    }
}

pub(crate) async fn speak(co: Co<World>) {
    let _silence = co.defer(|world| world.note("fell silent"));
    note(co, "spoke");
    co.typewriter("Who goes there?", 2.0, |_, _| ()).await;
    co.sleep(60).await;
}
