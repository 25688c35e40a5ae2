//! Plays a game straight through, and again with a save and a load between every two frames.

use meanwhile_scene::durable::SceneSave;

/// The game's data: what has happened since the last frame.
pub(crate) type Log = Vec<String>;
pub(crate) type PlayerLoop = meanwhile_scene::PlayerLoop<Log>;
pub(crate) type Scene = meanwhile_scene::Scene<Log>;
pub(crate) type Prefab = meanwhile_scene::Prefab<Log>;
pub(crate) type Object<'a> = meanwhile_scene::Object<'a, Log>;
pub(crate) type Me<B> = meanwhile_scene::durable::DurableMe<B, Log>;

pub(crate) const STEP: f32 = 0.125;

/// Notes a line under the object's name.
pub(crate) fn say(cx: &mut Object, what: impl std::fmt::Display) {
    let line = format!("{}: {what}", cx.name());
    cx.game().push(line);
}

pub(crate) fn game(register: impl Fn(&mut PlayerLoop)) -> PlayerLoop {
    let mut player = PlayerLoop::new(Log::new());
    register(&mut player);
    player
}

/// As another process would load it.
#[track_caller]
pub(crate) fn reloaded(player: &PlayerLoop, register: impl Fn(&mut PlayerLoop)) -> PlayerLoop {
    let save = SceneSave::from_bytes(player.save().unwrap().as_bytes()).unwrap();
    let mut loaded = game(register);
    loaded.load(&save).unwrap();
    loaded.load_input(&save).unwrap();
    loaded
}

/// Runs frames, and gives their lines, each after its frame's number.
#[track_caller]
pub(crate) fn play(player: &mut PlayerLoop, frames: u32) -> Log {
    (0..frames).flat_map(|_| frame(player, STEP)).collect()
}

#[track_caller]
fn frame(player: &mut PlayerLoop, step: f32) -> Log {
    player.frame(step);
    let panics = player.take_panics();
    assert!(panics.is_empty(), "{panics:?}");
    let (number, lines) = player.with(|it| (it.time().frame, std::mem::take(&mut it.game)));
    lines.into_iter().map(|line| format!("{number} {line}")).collect()
}

/// Every object, with its transform to the bit.
pub(crate) fn poses(scene: &Scene) -> Vec<String> {
    let describe = |it: meanwhile_scene::ObjectRef<'_, Log>| {
        format!("{it:?} {:?} {} {:?}", it.parent(), it.is_active(), it.local_transform())
    };
    scene.objects().map(describe).collect()
}

/// Checks that a game goes alike when it is never saved, when it moves to a new player before every frame, and when every
/// frame is played, rolled back and played again. Gives its lines.
///
/// `before` is called before each frame, with its number from 1.
#[track_caller]
pub(crate) fn survives_saves(
    register: impl Fn(&mut PlayerLoop),
    (frames, step): (u32, f32),
    before: impl Fn(&mut PlayerLoop, u32),
) -> Log {
    let [mut straight, mut moved, mut rewound] = [(); 3].map(|()| game(&register));
    let mut all = Log::new();
    for number in 1..=frames {
        [&mut straight, &mut moved, &mut rewound].into_iter().for_each(|it| before(it, number));
        moved = reloaded(&moved, &register);
        let save = rewound.save().unwrap();
        frame(&mut rewound, step);
        rewound.load(&save).unwrap();
        rewound.load_input(&save).unwrap();

        let lines = frame(&mut straight, step);
        for (how, other) in [("in a new player", &mut moved), ("after a rewind", &mut rewound)] {
            assert_eq!(frame(other, step), lines, "frame {number}, {how}");
            assert_eq!(poses(other.scene()), poses(straight.scene()), "frame {number}, {how}");
        }
        all.extend(lines);
    }
    all
}
