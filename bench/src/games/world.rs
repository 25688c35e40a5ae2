//! What every contender acts on.

/// Every duration is a whole number of steps, so all contenders wake in the same frames.
pub const STEP: f32 = 1.0 / 64.0;

#[derive(Clone, Default, PartialEq, Debug)]
pub struct Actor {
    seed: u32,
    pub alert: bool,
    pub shield: bool,
    pub x: f32,
    pub count: u32,
}

impl Actor {
    /// From 1/8 to 1 second.
    pub fn roll(&mut self) -> f32 {
        self.seed = self.seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (1 + (self.seed >> 29)) as f32 / 8.0
    }

    pub fn calm_down(&mut self) {
        (self.alert, self.count) = (false, self.count + 1);
    }
}

pub type World = Vec<Actor>;

pub fn world(actors: usize) -> World {
    (0..actors as u32).map(|seed| Actor { seed, ..Actor::default() }).collect()
}

pub fn frames(seconds: f32) -> u32 {
    (seconds / STEP) as u32
}

/// The game's own part of a frame: each actor is alerted about every four seconds.
pub fn poke(world: &mut World, frame: u32) {
    let first = frame as usize * 37 % 256;
    world.iter_mut().skip(first).step_by(256).for_each(|actor| actor.alert = true);
}

/// Each actor fires every half second.
pub fn firing(world: &World, frame: u32) -> impl Iterator<Item = usize> + use<> {
    (frame as usize % 32..world.len()).step_by(32)
}

/// Plays the frame with this number. The first is 1.
pub type Frame = Box<dyn FnMut(&mut World, u32)>;

/// As in a networked game: saves every frame, and in every eighth plays the last four again.
pub fn rolling_back<G: 'static, S: 'static>(
    mut game: G,
    play: impl Fn(&mut G, &mut World, u32) + 'static,
    save: impl Fn(&G) -> S + 'static,
    load: impl Fn(&mut G, &S) + 'static,
) -> Frame {
    let mut past = [const { None }; 8];
    Box::new(move |world, now| {
        play(&mut game, world, now);
        past[now as usize % 8] = Some((save(&game), world.clone()));
        if now.is_multiple_of(8) {
            let (saved, then) = past[4].as_ref().unwrap();
            load(&mut game, saved);
            world.clone_from(then);
            for again in now - 3..=now {
                poke(world, again);
                play(&mut game, world, again);
                past[again as usize % 8] = Some((save(&game), world.clone()));
            }
        }
    })
}
