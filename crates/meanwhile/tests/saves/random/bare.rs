//! Random quests that record nothing between their waits.
//!
//! A [`Program`](super::program::Program) rolls dice before each step, which leaves an entry between those
//! of any two arms. Here they are neighbours, and many arms end as soon as they begin.

use std::pin::{Pin, pin};

use meanwhile::durable::{DurableCo, DurableSubscription, Routine, Turn};
use meanwhile::{Handle, Remote, Scheduler, Signal};
use proptest::collection::vec;
use proptest::prelude::*;
use serde::{Deserialize, Serialize};

const QUEST: Routine<Goals> = Routine::new("quest", 1);
pub(crate) const FRAMES: usize = 12;

type Co = DurableCo<Realm>;
type Goals = Vec<Goal>;

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Goal {
    Until(u8),
    Sleep(u8),
    /// The first of the errands has ended already.
    Join(u8),
    Next(bool),
    Say,
    Sparkle,
    Race(Vec<Goals>),
    All(Vec<Goals>),
    ForeignJoin(Goals, Goals),
    Timeout(u8, Goals),
    Turns(u8, Goals),
    Branch(Goals),
    /// Polls a wait in vain, makes it ready with no entry between, and polls it again.
    PollTwice(bool),
    /// With its name.
    Step(u64, Goals),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Quests {
    quests: Vec<Goals>,
    /// For the start and for each frame: the conditions that hold, and how often the bells ring.
    input: Vec<(u8, u8)>,
}

pub(crate) fn quests() -> impl Strategy<Value = Quests> {
    let leaf = prop_oneof![
        12 => (0..8_u8).prop_map(Goal::Until),
        3 => (0..4_u8).prop_map(Goal::Sleep),
        4 => (0..3_u8).prop_map(Goal::Join),
        4 => any::<bool>().prop_map(Goal::Next),
        2 => Just(Goal::Say),
        1 => Just(Goal::Sparkle),
        1 => any::<bool>().prop_map(Goal::PollTwice),
    ];
    let goal = leaf.prop_recursive(3, 24, 3, |goal| {
        let goals = || prop_oneof![3 => vec(goal.clone(), 1), 1 => vec(goal.clone(), 0..3)];
        prop_oneof![
            4 => vec(goals(), 2..4).prop_map(Goal::Race),
            4 => vec(goals(), 2..4).prop_map(Goal::All),
            1 => (goals(), goals()).prop_map(|(a, b)| Goal::ForeignJoin(a, b)),
            1 => (0..4_u8, goals()).prop_map(|(time, work)| Goal::Timeout(time, work)),
            2 => (0..2_u8, vec(goal.clone(), 0..2)).prop_map(|(turns, it)| Goal::Turns(turns, it)),
            1 => goals().prop_map(Goal::Branch),
            3 => (any::<u64>().no_shrink(), goals()).prop_map(|(name, it)| Goal::Step(name, it)),
        ]
    });
    (vec(vec(goal, 1..5), 1..3), vec((any::<u8>(), 0..3_u8), FRAMES + 1))
        .prop_map(|(quests, input)| Quests { quests, input })
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Realm {
    frame: u64,
    conditions: u8,
    bells: [Signal<u64>; 2],
    pub(crate) trace: Vec<(u64, u64)>,
    #[serde(skip)]
    remote: Option<Remote<Realm>>,
}

/// What a body makes before its first goal.
struct Kit {
    errands: [Handle; 3],
    bells: [DurableSubscription<u64>; 2],
}

fn mix(memory: u64, value: u64) -> u64 {
    (memory ^ value).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(17) + 1
}

fn say(co: Co, memory: u64) {
    co.with(|realm| realm.trace.push((realm.frame, memory % 100_000)));
}

pub(crate) fn sparkle(remote: &Remote<Realm>) {
    remote.set_transient(remote.start(async |co| {
        let _guard = co.defer(|_| ());
        co.branch(|co| co.sleep(0.1));
        co.tween(0.25, |t| t, |_, _| ()).await;
    }));
}

async fn quest(co: Co, goals: Goals) {
    let bells = co.with(|realm| realm.bells);
    let errands = [0, 3, 7].map(|frames| co.branch(move |co| co.next_frames(frames)));
    let kit = Kit { errands, bells: bells.map(|bell| co.subscribe(bell)) };
    (1..3).for_each(|value| co.fire(bells[0], value));
    let memory = pursue(co, &kit, &goals).await;
    // What it remembers comes out late, so that most saves have it only in the journal.
    co.until(|realm| realm.frame == FRAMES as u64).await;
    say(co, memory);
}

fn pursue<'a>(co: Co, kit: &'a Kit, goals: &'a [Goal]) -> Pin<Box<dyn Future<Output = u64> + 'a>> {
    Box::pin(async move {
        let mut memory = 0;
        for goal in goals {
            memory = mix(memory, reach(co, kit, goal, memory).await);
        }
        memory
    })
}

async fn reach<'a>(co: Co, kit: &'a Kit, goal: &'a Goal, memory: u64) -> u64 {
    let run = |goals: &'a Goals| pursue(co, kit, goals);
    match goal {
        &Goal::Until(bit) => {
            let find = |it: &mut Realm| (it.conditions >> bit & 1 == 1).then_some(it.frame + 1);
            return co.until_some(find).await;
        }
        &Goal::Sleep(tenths) => co.sleep(f32::from(tenths) * 0.1).await,
        &Goal::Join(errand) => kit.errands[usize::from(errand)].await,
        &Goal::Next(bell) => return kit.bells[usize::from(bell)].next().await,
        Goal::Say => say(co, memory),
        Goal::Sparkle => co.with_remote(sparkle),
        Goal::Race(arms) => {
            let (winner, value) = co.race(arms.iter().map(run).collect::<Vec<_>>()).await;
            return mix(winner as u64 + 1, value << 8);
        }
        Goal::All(arms) => {
            let values = co.all(arms.iter().map(run).collect::<Vec<_>>()).await;
            return values.into_iter().fold(0, mix);
        }
        Goal::ForeignJoin(a, b) => {
            let (a, b) = futures::join!(run(a), run(b));
            return mix(mix(0, a), b);
        }
        Goal::Timeout(tenths, work) => {
            return co.timeout(f32::from(*tenths) * 0.1, run(work)).await.unwrap_or(7);
        }
        Goal::Turns(turns, turn) => {
            let turn = async |(left, memory): (u8, u64)| {
                let memory = mix(memory, run(turn).await);
                left.checked_sub(1).map_or(Turn::Done(memory), |left| Turn::Again((left, memory)))
            };
            return co.checkpoint((*turns, 0), turn).await;
        }
        Goal::Step(name, goals) => {
            return co.step(&name.to_string(), 1, async || run(goals).await).await;
        }
        Goal::Branch(goals) => {
            let goals = goals.clone();
            co.branch(|co| Box::pin(quest(co, goals)) as Pin<Box<dyn Future<Output = ()>>>);
        }
        &Goal::PollTwice(bell) => {
            let bell = usize::from(bell);
            let rings = co.defer(move |it| it.remote.as_ref().unwrap().fire(it.bells[bell], 99));
            let mut next = pin!(kit.bells[bell].next());
            if let meanwhile::Winner::First(value) = co.race((&mut next, async {})).await {
                return value;
            }
            drop(rings);
            co.next_frames(0).await;
            return next.await + 1000;
        }
    }
    0
}

pub(crate) struct Play {
    pub(crate) game: Scheduler<Realm>,
    pub(crate) realm: Realm,
}

impl Play {
    /// Has started nothing.
    pub(crate) fn new(mut realm: Realm) -> Self {
        let mut game = Scheduler::new();
        game.register_routine(QUEST, quest);
        realm.remote = Some(game.remote());
        Self { game, realm }
    }

    pub(crate) fn start(quests: &Quests) -> Self {
        let Self { mut game, mut realm } = Self::new(Realm::default());
        realm.bells = [game.new_signal(), game.new_signal()];
        realm.conditions = quests.input[0].0;
        for goals in &quests.quests {
            game.start_routine(&mut realm, QUEST, goals.clone());
        }
        Self { game, realm }
    }

    pub(crate) fn play_until(&mut self, quests: &Quests, last_frame: usize) {
        let Self { game, realm } = self;
        for &(conditions, rings) in &quests.input[realm.frame as usize + 1..last_frame + 1] {
            (realm.frame, realm.conditions) = (realm.frame + 1, conditions);
            for ring in 0..rings {
                game.fire(realm.bells[usize::from(ring)], realm.frame * 10);
            }
            game.frame(realm, 0.1);
        }
        assert_eq!(game.take_panics().first().map(ToString::to_string), None);
    }
}
