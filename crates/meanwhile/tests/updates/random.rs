//! Random routines of steps, and random edits to them. Set `PROPTEST_CASES` for a longer run.

use std::collections::{BTreeMap, BTreeSet};
use std::pin::Pin;
use std::rc::Rc;

use meanwhile::Scheduler;
use meanwhile::durable::{DurableCo, Migration, Outdated, Turn};
use meanwhile::machine::{Blueprint, Next};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde::{Deserialize, Serialize};

use crate::support::quest;

/// Where a step stands in what holds it.
#[derive(Clone, Copy, PartialEq, Debug)]
enum Place {
    Line,
    /// In one arm of an `all`, whose other arm has the steps that follow.
    Arm,
    Branch,
    /// It may lose.
    Race,
}

/// A step, or the whole routine.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    id: u32,
    version: u32,
    place: Place,
    frames: u32,
    /// If there are any, its steps are in a checkpoint.
    turns: u8,
    steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub(crate) enum Edit {
    Add(Index, Step),
    Remove(Index),
    Swap(Index, Index),
    Rewrite(u32),
}

fn step() -> impl Strategy<Value = Step> {
    use Place::*;
    let holding = |steps: BoxedStrategy<Vec<Step>>| {
        let place = prop::sample::select(&[Line, Line, Line, Arm, Branch, Race][..]);
        (place, 0..3_u32, prop_oneof![3 => Just(0), 1 => 1..3_u8], steps).prop_map(
            |(place, frames, turns, steps)| Step { id: 0, version: 1, place, frames, turns, steps },
        )
    };
    holding(Just(vec![]).boxed())
        .prop_recursive(2, 8, 3, move |step| holding(vec(step, 1..4).boxed()))
}

/// The releases of a game, each with the frames that it is played for.
pub(crate) fn releases() -> impl Strategy<Value = Vec<(Step, u32)>> {
    let index = any::<Index>;
    let edit = prop_oneof![
        (index(), step()).prop_map(|(at, step)| Edit::Add(at, step)),
        index().prop_map(Edit::Remove),
        (index(), index()).prop_map(|(one, other)| Edit::Swap(one, other)),
        (0..3_u32).prop_map(Edit::Rewrite),
    ];
    (vec(step(), 2..5), vec((vec((index(), edit), 1..5), 0..4_u32), 2..6)).prop_map(
        |(steps, updates)| {
            let mut routine =
                Step { id: 0, version: 1, place: Place::Line, frames: 0, turns: 0, steps };
            let mut ids = 0;
            let releases = updates.into_iter().map(|(edits, frames)| {
                edits.iter().for_each(|(at, edit)| routine.edit(at.index(routine.count()), edit));
                routine.number(&mut ids);
                (routine.clone(), frames)
            });
            releases.collect()
        },
    )
}

impl Step {
    fn count(&self) -> usize {
        1 + self.steps.iter().map(Self::count).sum::<usize>()
    }

    fn number(&mut self, ids: &mut u32) {
        if self.id == 0 {
            *ids += 1;
            self.id = *ids;
        }
        self.steps.iter_mut().for_each(|step| step.number(ids));
    }

    /// Edits the `nth` of itself and all inside it, and raises that one's version alone.
    fn edit(&mut self, mut nth: usize, edit: &Edit) {
        if nth > 0 {
            for step in &mut self.steps {
                match nth.checked_sub(step.count()) {
                    Some(rest @ 1..) => nth = rest,
                    _ => return step.edit(nth - 1, edit),
                }
            }
        }
        self.version += 1;
        match (edit, self.steps.len()) {
            (Edit::Add(at, step), len) => self.steps.insert(at.index(len + 1), step.clone()),
            (Edit::Remove(at), len @ 1..) => _ = self.steps.remove(at.index(len)),
            (Edit::Swap(one, other), len @ 1..) => {
                self.steps.swap(one.index(len), other.index(len))
            }
            (Edit::Rewrite(frames), _) => self.frames = *frames,
            _ => {}
        }
    }
}

/// What has happened to each step, by its path. It is the judge, and knows nothing of journals.
#[derive(Clone, Default, Debug, Serialize, Deserialize)]
pub(crate) struct Books {
    /// With its result.
    finished: BTreeMap<String, u64>,
    finished_turns: BTreeSet<String>,
    /// The versions of it and of all around it, when it last began.
    begun_at: BTreeMap<String, Vec<u32>>,
    /// By name: how often a step has begun, less how often it has been cleaned up or mended.
    locks: BTreeMap<String, i32>,
    bodies_ended: u32,
    faults: Vec<String>,
}

impl Books {
    fn require(&mut self, holds: bool, path: &str, fault: &str) {
        self.faults.extend((!holds).then(|| format!("{path} {fault}")));
    }

    fn lock(&mut self, name: &str, change: i32) {
        *self.locks.entry(name.into()).or_default() += change;
    }
}

type Co = DurableCo<Books>;

#[derive(Clone)]
struct Context {
    path: String,
    versions: Vec<u32>,
}

impl Context {
    fn inside(&self, name: impl std::fmt::Display, version: u32) -> Self {
        Self {
            path: format!("{}/{name}", self.path),
            versions: [&self.versions[..], &[version]].concat(),
        }
    }
}

async fn run_step(co: Co, step: &Step, outer: &Context) {
    let (name, here) = (step.id.to_string(), outer.inside(step.id, step.version));
    let path = &here.path;
    let body = async || {
        co.with(|books| {
            books.require(!books.finished.contains_key(path), path, "ran again");
            let before = books.begun_at.insert(path.clone(), here.versions.clone());
            books.require(before.as_ref() != Some(&here.versions), path, "restarted for nothing");
            books.lock(&name, 1);
        });
        let id = step.id;
        let _lock = co.defer(move |books| books.lock(&id.to_string(), -1));
        run_body(co, step, &here).await;
        let result = co.frame();
        co.with(|books| books.finished.insert(path.clone(), result));
        result
    };
    let result = co.step(&name, step.version, body).await;
    co.with(|books| {
        books.require(books.finished.get(path) == Some(&result), path, "gave another's result")
    });
}

async fn run_body(co: Co, step: &Step, here: &Context) {
    let run_all = async |here: &Context| {
        run_steps(co, &step.steps, here).await;
        co.next_frames(step.frames).await;
        for inner in step.steps.iter().filter(|it| it.place != Place::Race) {
            let path = &here.inside(inner.id, 0).path;
            co.with(|books| books.require(books.finished.contains_key(path), path, "was missed"));
        }
    };
    if step.turns == 0 {
        return run_all(here).await;
    }
    co.checkpoint(0, async |turn: u8| {
        let here = here.inside(format!("turn {turn}"), 0);
        run_all(&here).await;
        co.with(|books| {
            let is_new = books.finished_turns.insert(here.path.clone());
            books.require(is_new, &here.path, "ran again");
        });
        if turn < step.turns { Turn::Again(turn + 1) } else { Turn::Done(()) }
    })
    .await;
}

fn run_steps<'a>(
    co: Co,
    steps: &'a [Step],
    here: &'a Context,
) -> Pin<Box<dyn Future<Output = ()> + 'a>> {
    Box::pin(async move {
        let Some((step, rest)) = steps.split_first() else { return };
        let (first, rest) = (run_step(co, step, here), run_steps(co, rest, here));
        match step.place {
            Place::Line => {
                first.await;
                rest.await;
            }
            Place::Arm => _ = co.all((first, rest)).await,
            Place::Branch => {
                let (step, here) = (step.clone(), here.clone());
                let branch = co.branch(async move |co| run_step(co, &step, &here).await);
                rest.await;
                branch.await;
            }
            Place::Race => {
                co.race((first, co.next_frames(2))).await;
                rest.await;
            }
        }
    })
}

fn unlock(old: &Outdated) -> Migration<Books, ()> {
    let names: Vec<_> = old.interrupted().filter(|&it| it != "work").map(str::to_owned).collect();
    Migration::keep()
        .mend(move |books: &mut Books| names.iter().for_each(|name| books.lock(name, -1)))
}

/// Has `routine` as a routine, and as the body of a machine's state. Given books, it starts both.
pub(crate) fn build(routine: &Step, books: Option<&mut Books>) -> Scheduler<Books> {
    let (mut scheduler, version, routine) =
        (Scheduler::new(), routine.version, Rc::new(routine.clone()));
    let run = async move |co: Co, path: &str| {
        run_body(co, &routine, &Context { path: path.into(), versions: vec![version] }).await;
        co.with(|books| books.bodies_ended += 1);
    };
    let in_state = run.clone();
    let blueprint = Blueprint::<&str, Books>::build("worker", |b| {
        b.durable("work", version, async move |co, _| {
            in_state(co, "state").await;
            Next::Finish
        });
        b.default("work");
    });
    let blueprint = blueprint.unwrap();
    scheduler.register_routine(quest(version), async move |co, ()| run(co, "routine").await);
    scheduler.register_machine(&blueprint);
    scheduler.migrate_routine(quest(version), unlock);
    scheduler.migrate_machine(&blueprint, unlock);
    if let Some(books) = books {
        scheduler.start_routine(books, quest(version), ());
        scheduler.start_machine(books, &blueprint, ());
    }
    scheduler
}

/// Plays each release in turn, with a rollback in every other frame, and gives the last.
pub(crate) fn play(releases: &[(Step, u32)], books: &mut Books) -> Scheduler<Books> {
    let mut scheduler = build(&releases[0].0, Some(books));
    for (routine, frames) in releases {
        let save = scheduler.save().unwrap();
        scheduler = build(routine, None);
        scheduler.load_or_restart(&save).unwrap();
        for frame in 0..*frames {
            if frame % 2 == 1 {
                scheduler.load(&scheduler.save().unwrap()).unwrap();
            }
            scheduler.frame(books, 0.1);
        }
        assert!(scheduler.take_panics().is_empty());
    }
    scheduler
}

pub(crate) fn for_each<S: Strategy>(usual_cases: u32, inputs: S, test: impl Fn(S::Value)) {
    let cases = std::env::var("PROPTEST_CASES").map_or(usual_cases, |it| it.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&inputs, |input| {
        test(input);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
fn through_any_edits_no_finished_step_runs_again_and_none_is_missed() {
    for_each(300, releases(), |releases| {
        let books = &mut Books::default();
        let mut scheduler = play(&releases, books);
        (0..2000).for_each(|_| scheduler.frame(books, 0.1));
        assert!(scheduler.take_panics().is_empty() && scheduler.is_empty());
        books.locks.retain(|_, count| *count != 0);
        assert_eq!(
            (&books.faults, &books.locks, books.bodies_ended),
            (&vec![], &BTreeMap::new(), 2)
        );
    });
}
