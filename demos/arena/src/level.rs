//! What is in the scene: the objects that stay throughout, and the arena that each fight loads.

use std::f32::consts::FRAC_PI_3;

use meanwhile_scene::glam::{Quat, Vec3, vec3};
use meanwhile_scene::physics::Collider;

use crate::art::Look;
use crate::art::landscape::{Strip, WALL_DISTANCE};
use crate::behaviours::{self, Director, FollowCamera, Pickup, Player, Pylon, SlowMotion};
use crate::game::{Game, PlayerLoop, Prefab};
use crate::gui::{self, DumpOverlay, Hud, LoadingScreen, PauseMenu};

/// The colliders' layers. The camera sees, and the pointer picks, only `SCENERY`.
pub(crate) mod layer {
    pub(crate) const SCENERY: u32 = 0;
    pub(crate) const UNSEEN: u32 = 1;
    pub(crate) const PLAYER: u32 = 2;
    pub(crate) const BOSS: u32 = 3;
}

/// A scene with nothing in it, which knows all that a save can hold.
pub(crate) fn empty_game() -> PlayerLoop {
    let mut game = PlayerLoop::new(Game::default());
    behaviours::register(&mut game);
    gui::register(&mut game);
    game.register_appearance::<Look>("look");
    game.register_appearance::<Strip>("strip");
    game
}

pub(crate) fn new_game() -> PlayerLoop {
    let mut game = empty_game();
    game.with(|scene| {
        // A shot is on its maker's layer, and passes through its own side.
        scene.set_layers_collide(layer::PLAYER, layer::PLAYER, false);
        scene.set_layers_collide(layer::BOSS, layer::BOSS, false);
        scene.load([
            FollowCamera::prefab(),
            Prefab::new("game").with(Director::default()).with(SlowMotion::default()),
            // OnGUI paints them in this order.
            Prefab::new("gui")
                .with(Hud)
                .with(LoadingScreen::default())
                .with(PauseMenu)
                .with(DumpOverlay::default()),
        ]);
    });
    game
}

/// All but the boss, which the cutscene brings in.
pub(crate) fn arena(landscape: Vec<Strip>) -> Vec<Prefab> {
    let floor =
        Collider::cuboid(vec3(40.0, 2.0, 40.0)).with_offset(Vec3::NEG_Y).with_bounciness(0.8);
    let mut objects = vec![
        Prefab::new("floor").collider(floor),
        Player::prefab().at(vec3(0.0, 0.0, 5.5)),
        Pylon::prefab("west pylon").at(vec3(-7.8, 0.0, -2.7)),
        Pylon::prefab("east pylon").at(vec3(7.8, 0.0, -2.7)),
        Pickup::prefab().at(vec3(-5.5, 0.0, 4.0)),
        Pickup::prefab().at(vec3(5.5, 0.0, 4.0)),
        Pickup::prefab().at(vec3(0.0, 0.0, -8.1)),
    ];
    objects.extend((0..6).map(wall));
    objects.extend(landscape.into_iter().map(Strip::into_prefab));
    objects
}

fn wall(side: u8) -> Prefab {
    let slab = Collider::cuboid(vec3(16.0, 12.0, 2.0)).with_offset(Vec3::Z * (WALL_DISTANCE + 1.0));
    Prefab::new("wall")
        .rotated(Quat::from_rotation_y(f32::from(side) * FRAC_PI_3))
        .collider(slab.with_layer(layer::UNSEEN).with_friction(0.0))
}
