//! Cameras, renderers, appearances and visibility.

use meanwhile_scene::Behaviour;
use meanwhile_scene::durable::ErrorKind;
use meanwhile_scene::glam::Vec3;
use meanwhile_scene::render::{Bounds, Camera, Canvas, Rect, Renderer};
use serde::{Deserialize, Serialize};

use crate::life::on;
use crate::support::*;

#[derive(Clone, Serialize, Deserialize)]
struct Paint(String);

struct Texture;

#[derive(Serialize, Deserialize)]
struct Watcher;

impl Behaviour<Log> for Watcher {
    fn on_became_visible(&mut self, cx: &mut Object) {
        say(cx, "visible");
    }

    fn on_became_invisible(&mut self, cx: &mut Object) {
        say(cx, "invisible");
    }

    fn on_post_render(&mut self, cx: &mut Object, canvas: &mut Canvas) {
        let seen = canvas.view().unwrap().appearances::<Paint, _>(cx.scene);
        let seen: Vec<_> = seen.map(|(_, paint)| paint.0.clone()).collect();
        say(cx, format_args!("draws {}", seen.join(" ")));
    }
}

struct Overlay;

impl Behaviour<Log> for Overlay {
    fn on_became_visible(&mut self, _: &mut Object) {}
}

fn register(player: &mut PlayerLoop) {
    player.register_behaviour::<Watcher>("watcher");
    player.register_appearance::<Paint>("paint");
    player.register_transient::<Overlay>();
}

fn painted(paint: &str) -> Renderer {
    Renderer::new(Bounds::UNIT).with_appearance(Paint(paint.to_owned()))
}

fn eye(name: &'static str) -> Prefab {
    Prefab::new(name).at(Vec3::Z * 5.0).camera(Camera::perspective(1.0)).with(Watcher)
}

#[test]
fn orders_are_kept_and_each_hears_once_that_it_is_visible() {
    let lines = survives_saves(register, (5, STEP), |player, frame| {
        player.with(|scene| match frame {
            1 => {
                scene.spawn(eye("left"));
                scene.spawn(eye("right"));
                scene.spawn(Prefab::new("a").with(Overlay).with(Watcher));
                scene.spawn(Prefab::new("b").renderer(painted("blue")).with(Watcher));
                on(scene, "a", |it| it.set_renderer(painted("red")));
                on(scene, "left", |it| {
                    let camera = it.remove_camera().unwrap();
                    it.set_camera(camera);
                });
            }
            2 => {
                on(scene, "left", |it| it.change_camera(|it| it.with_enabled(false)));
                on(scene, "a", |it| _ = it.remove_renderer());
            }
            4 => on(scene, "b", |it| it.destroy()),
            _ => {}
        });
    });
    assert_eq!(
        lines,
        [
            "1 b: visible",
            "1 a: visible",
            "1 right: draws blue red",
            "1 left: draws blue red",
            "2 right: draws blue",
            "3 a: invisible",
            "3 right: draws blue",
            "4 b: invisible",
            "4 right: draws ",
            "5 right: draws ",
        ]
    );
}

#[test]
fn every_setting_comes_back() {
    let camera = Camera::orthographic(3.0).with_range(-1.0, 9.0).with_depth(-2).with_layer_mask(5);
    let camera = camera.with_viewport(Rect::new(0.1, 0.2, 0.3, 0.4)).with_enabled(false);
    let bounds = Bounds { center: Vec3::X, size: Vec3::new(1.0, 2.0, 3.0) };
    let renderer = Renderer::new(bounds).with_layer(31).with_enabled(false);
    let mut player = game(register);
    let id = player.with(|scene| {
        scene.set_shows_gizmos(true);
        scene.spawn(Prefab::new("a").camera(camera).renderer(renderer))
    });
    let loaded = reloaded(&player, register);
    let object = loaded.scene().look(id).unwrap();
    let renderer = object.renderer().unwrap();
    assert_eq!((object.camera().unwrap(), loaded.scene().shows_gizmos()), (camera, true));
    assert_eq!((renderer.bounds(), renderer.layer(), renderer.is_enabled()), (bounds, 31, false));
}

#[test]
fn a_shared_appearance_is_stored_once_and_stays_shared() {
    let (mut player, renderer) = (game(register), painted(&"x".repeat(10_000)));
    let [a, b] = player.with(|scene| {
        ["a", "b"].map(|name| scene.spawn(Prefab::new(name).renderer(renderer.clone())))
    });
    assert!(player.save().unwrap().as_bytes().len() < 11_000);
    let mut loaded = reloaded(&player, register);
    loaded.with(|scene| {
        let [first, second] =
            [a, b].map(|it| scene.look(it).unwrap().appearance::<Paint>().unwrap());
        assert!(std::ptr::eq(first, second));
        scene.object(a).unwrap().appearance_mut::<Paint>().unwrap().0.clear();
        assert_eq!(scene.look(b).unwrap().appearance::<Paint>().unwrap().0.len(), 10_000);
    });
}

#[test]
fn an_appearance_that_is_not_registered_is_named_unless_it_is_left_out() {
    let mut player = game(register);
    let renderer = Renderer::new(Bounds::UNIT).with_appearance(Texture);
    let id = player.with(|scene| scene.spawn(Prefab::new("wall").renderer(renderer)));
    assert_eq!(
        player.save().unwrap_err().to_string(),
        "cannot save `wall` (object 0v1): its appearance `Texture` is not registered. Call `register_appearance`, or \
         `register_transient` to leave it out"
    );
    player.with(|scene| on(scene, "wall", |it| it.set_transient(true)));
    assert!(!reloaded(&player, register).scene().exists(id));

    player.with(|scene| on(scene, "wall", |it| it.set_transient(false)));
    player.register_transient::<Texture>();
    let loaded = reloaded(&player, register);
    assert!(loaded.scene().look(id).unwrap().renderer().unwrap().appearance::<Texture>().is_none());
}

#[test]
fn a_load_names_an_appearance_that_it_does_not_know() {
    let mut player = game(register);
    player.with(|scene| scene.spawn(Prefab::new("wall").renderer(painted("red"))));
    let error = game(|_| {}).load(&player.save().unwrap()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unregistered);
    assert!(error.to_string().starts_with("the appearance `paint` on `wall` is not registered"));
}
