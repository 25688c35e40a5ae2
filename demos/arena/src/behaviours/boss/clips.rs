//! The boss's keyframed moves.

use meanwhile_scene::animation::{Clip, Track};
use meanwhile_scene::glam::{Quat, Vec3};

use super::Boss;

pub(crate) fn rise() -> Clip {
    clip("rise", &[(0.0, -3.8, 1.0, 0.0), (0.9, 0.6, 1.0, 0.0), (1.2, 0.0, 1.0, 0.0)])
}

pub(super) fn roar() -> Clip {
    clip(
        "roar",
        &[(0.0, 0.0, 1.0, 0.0), (0.4, -0.2, 0.9, 0.0), (0.7, 0.5, 1.2, 0.0), (1.2, 0.0, 1.0, 0.0)],
    )
}

pub(super) fn hover() -> Clip {
    clip("hover", &[(0.0, 0.0, 1.0, 0.0), (0.6, 0.25, 1.0, 0.0), (1.2, 0.0, 1.0, 0.0)]).looping()
}

pub(super) fn slam() -> Clip {
    clip(
        "slam",
        &[(0.0, 0.0, 1.0, 0.0), (0.4, 1.8, 0.9, 0.0), (0.6, 2.0, 0.9, 0.0), (0.72, -0.4, 1.2, 0.0)],
    )
}

pub(super) fn reel() -> Clip {
    clip("reel", &[(0.0, -0.3, 1.0, -0.3), (0.4, -0.3, 1.0, 0.3), (0.8, -0.3, 1.0, -0.3)]).looping()
}

pub(super) fn burst() -> Clip {
    clip(
        "burst",
        &[(0.0, 0.0, 1.0, 0.0), (0.3, 0.3, 0.8, 0.4), (0.6, 0.6, 0.7, -0.4), (0.9, 1.0, 1.4, 0.0)],
    )
}

/// Each key is a time, and the torso's lift, size and roll.
fn clip(name: &'static str, keys: &[(f32, f32, f32, f32)]) -> Clip {
    let tracks = [
        Track::position(keys.iter().map(|&(t, lift, _, _)| (t, Boss::HEART + Vec3::Y * lift))),
        Track::scale(keys.iter().map(|&(t, _, size, _)| (t, Vec3::splat(size)))),
        Track::rotation(keys.iter().map(|&(t, _, _, roll)| (t, Quat::from_rotation_z(roll)))),
    ];
    Clip::new(name, tracks.map(|track| track.on("torso"))).expect("its keys are in order")
}
