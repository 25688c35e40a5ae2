//! A world that records what happens in it, and releases of a game to hand it from one to the next.
//!
//! In a trace, `3 pay` is an event in frame 3. A frame is a tenth of a second.

use std::fmt::Display;

use meanwhile::durable::{DurableCo, Error, ErrorKind, Restarted, Routine, Save};
use meanwhile::{Defer, Handle, Signal};
use serde::{Deserialize, Serialize};

pub(crate) type Co = DurableCo<World>;
pub(crate) type Scheduler = meanwhile::Scheduler<World>;

#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub(crate) struct World {
    pub(crate) frame: u64,
    pub(crate) main: Handle,
    pub(crate) bell: Signal<u32>,
    trace: Vec<String>,
}

impl World {
    pub(crate) fn say(&mut self, event: impl Display) {
        self.trace.push(format!("{} {event}", self.frame));
    }
}

pub(crate) const fn quest(version: u32) -> Routine {
    Routine::new("quest", version)
}

pub(crate) fn say(co: Co, event: impl Display) {
    co.with(|world| world.say(&event));
}

/// A cleanup that says `event`.
pub(crate) fn guard(co: Co, event: &'static str) -> Defer {
    co.defer(move |world| world.say(event))
}

/// A step that says its name, and then takes some frames.
pub(crate) async fn task(co: Co, name: &str, version: u32, frames: u32) {
    co.step(name, version, async || {
        say(co, name);
        co.next_frames(frames).await;
    })
    .await;
}

/// Waits until it is ended, and says `event` then.
pub(crate) async fn hold(co: Co, event: &'static str) {
    let _guard = guard(co, event);
    co.until(|_| false).await;
}

/// A release, played twice. The second copy is saved and loaded before each frame, which must not show.
pub(crate) struct Game([(Scheduler, World); 2]);

impl Game {
    pub(crate) fn new(register: impl Fn(&mut Scheduler)) -> Self {
        Self([(); 2].map(|()| {
            let mut scheduler = Scheduler::new();
            register(&mut scheduler);
            let world = World { bell: scheduler.new_signal(), ..World::default() };
            (scheduler, world)
        }))
    }

    /// Has `body` as this version of the quest, and starts nothing.
    pub(crate) fn release(version: u32, body: impl AsyncFn(Co) + Copy + 'static) -> Self {
        Self::new(|it| it.register_routine(quest(version), async move |co, ()| body(co).await))
    }

    /// Has started `body`, as version 1.
    pub(crate) fn running(body: impl AsyncFn(Co) + Copy + 'static) -> Self {
        Self::release(1, body).started()
    }

    pub(crate) fn started(self) -> Self {
        self.with(|scheduler, world| world.main = scheduler.start_routine(world, quest(1), ()))
    }

    pub(crate) fn with(mut self, act: impl Fn(&mut Scheduler, &mut World)) -> Self {
        self.act(act);
        self
    }

    pub(crate) fn act(&mut self, act: impl Fn(&mut Scheduler, &mut World)) {
        self.0.iter_mut().for_each(|(scheduler, world)| act(scheduler, world));
    }

    pub(crate) fn scheduler(&mut self) -> &mut Scheduler {
        &mut self.0[0].0
    }

    pub(crate) fn main(&self) -> Handle {
        self.0[0].1.main
    }

    #[track_caller]
    pub(crate) fn save(&self) -> Save {
        let [save, twin] = self.0.each_ref().map(|(it, world)| it.save_with(world).unwrap());
        assert!(save == twin, "loads have changed the bytes of the save");
        save
    }

    /// Plays some frames, asserts the trace, and saves.
    #[track_caller]
    pub(crate) fn save_after(&mut self, frames: u32, trace: &str) -> Save {
        assert_eq!(self.after(frames), trace);
        self.save()
    }

    pub(crate) fn load(&mut self, save: &Save) -> Result<(), Error> {
        for (scheduler, world) in &mut self.0 {
            scheduler.load(save)?;
            *world = save.game()?;
        }
        Ok(())
    }

    #[track_caller]
    pub(crate) fn load_or_restart(&mut self, save: &Save) -> Vec<Restarted> {
        let [restarted, _] = self.0.each_mut().map(|(scheduler, world)| {
            *world = save.game().unwrap();
            scheduler.load_or_restart(save).unwrap()
        });
        restarted
    }

    #[track_caller]
    pub(crate) fn loaded(mut self, save: &Save) -> Self {
        self.load(save).unwrap();
        self
    }

    /// Asserts that `load` refuses the save as changed, and loads it with `load_or_restart`.
    #[track_caller]
    pub(crate) fn updated(mut self, save: &Save) -> Self {
        assert_fails(self.load(save), ErrorKind::Changed, &[]);
        assert_ne!(self.load_or_restart(save), []);
        self
    }

    /// Plays some frames, and takes the trace so far.
    #[track_caller]
    pub(crate) fn after(&mut self, frames: u32) -> String {
        for _ in 0..frames {
            let save = self.save();
            self.0[1].0.load(&save).unwrap();
            for (scheduler, world) in &mut self.0 {
                world.frame += 1;
                scheduler.frame(world, 0.1);
                assert_eq!(scheduler.take_panics().first().map(ToString::to_string), None);
            }
        }
        let [trace, twin] =
            self.0.each_mut().map(|(_, it)| std::mem::take(&mut it.trace).join(", "));
        assert_eq!(twin, trace, "with a load before each frame");
        trace
    }

    /// Plays the first copy for some frames, and gives the messages of its panics.
    pub(crate) fn panics(&mut self, frames: u32) -> Vec<String> {
        let (scheduler, world) = &mut self.0[0];
        (0..frames).for_each(|_| scheduler.frame(world, 0.1));
        scheduler.take_panics().iter().map(ToString::to_string).collect()
    }
}

#[track_caller]
pub(crate) fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in: {text}"));
}

#[track_caller]
pub(crate) fn assert_fails<T>(outcome: Result<T, Error>, kind: ErrorKind, parts: &[&str]) {
    let Err(error) = outcome else { panic!("it did not fail") };
    assert_eq!(error.kind(), kind, "{error}");
    assert_has(&error.to_string(), parts);
}
