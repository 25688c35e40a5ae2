//! Rule 19, and the order of rendering.

use meanwhile_scene::render::{Bounds, Canvas, GuiEvent, Painter, Renderer, View};
use meanwhile_scene::{Behaviour, Prefab, Scene};

use crate::rig::*;

const RENDERING: &[&str] = &["Cull", "Became", "Render"];

#[test]
fn each_camera_takes_its_turn_by_depth_with_or_without_a_host() {
    let build = || {
        let mut rig = Rig::new();
        rig.spawn(eye("map", wide().with_depth(1)).with(Spy::of(&["Pre", "Post", "Image"])));
        rig.spawn(eye("main", wide()).with(Spy::of(&["Pre", "Post", "Image"])));
        rig.spawn(cube("a").with(Spy::of(RENDERING)));
        rig.spawn(cube("b").with(Spy::of(&["Became", "Will"])));
        rig.spawn(Prefab::new("ui").with(Spy::of(&["Late", "Cull", "Render", "Gizmos", "Gui"])));
        rig.0.with(|scene| scene.set_shows_gizmos(true));
        rig
    };
    let mut expected = vec![
        "LateUpdate ui",
        "PreCull main",
        "BecameVisible a",
        "BecameVisible b",
        "WillRender a",
        "WillRender b",
        "PreRender main",
        "main draws [a b]",
        "RenderObject a",
        "RenderObject ui",
        "PostRender main",
        "RenderImage main",
        "PreCull map",
        "WillRender a",
        "WillRender b",
        "PreRender map",
        "map draws [a b]",
        "RenderObject a",
        "RenderObject ui",
        "PostRender map",
        "RenderImage map",
        "Gizmos ui",
        "Gui:Layout ui",
        "Gui:Repaint ui",
    ];
    assert_eq!(build().draw(), expected);
    expected.retain(|line| !line.contains("draws"));
    assert_eq!(build().frame(), expected);
}

#[test]
fn only_enabled_cameras_on_active_objects_render() {
    let mut rig = Rig::new();
    let off = rig.spawn(eye("off", wide().with_enabled(false)));
    let asleep = rig.spawn(eye("asleep", wide().with_depth(-1)).inactive());
    rig.spawn(cube("a").with(Spy::of(RENDERING)));
    assert_eq!((rig.draw(), rig.0.scene().main_camera()), (vec![], None));

    let on = rig.spawn(eye("on", wide()));
    assert_eq!(rig.0.scene().main_camera(), Some(on));
    rig.on(off, |cx| cx.change_camera(|it| it.with_enabled(true)));
    rig.on(asleep, |cx| cx.set_active(true));
    let mut trace = rig.draw();
    trace.retain(|line| line.contains("draws"));
    assert_eq!(trace, ["asleep draws [a]", "off draws [a]", "on draws [a]"]);
    assert_eq!(rig.0.scene().main_camera(), Some(asleep));
}

#[test]
fn a_move_counts_in_pre_cull_but_not_in_pre_render() {
    for (hook, first) in [("PreCull", "eye draws []"), ("PreRender", "eye draws [a]")] {
        let mut rig = Rig::new();
        rig.spawn(
            eye("eye", wide()).with(Spy::of(&[]).on(hook, |cx| cx.set_position(AHEAD * 2.0))),
        );
        rig.spawn(cube("a"));
        assert_eq!([rig.draw(), rig.draw()], [[first], ["eye draws []"]]);
    }
}

#[test]
fn a_camera_that_is_taken_away_stops_unless_it_has_begun_to_draw() {
    let trace = |hook| {
        let mut rig = Rig::new();
        let spy = Spy::of(RENDERING).on(hook, |cx| _ = cx.remove_camera());
        let camera = rig.spawn(eye("eye", wide()).with(spy));
        let remove = move |cx: &mut Cx| _ = cx.scene.object(camera).unwrap().remove_camera();
        rig.spawn(cube("a").with(Spy::of(&["Will"]).on(hook, remove)));
        rig.draw().join(", ")
    };
    assert_eq!(trace("PreCull"), "PreCull eye");
    assert_eq!(trace("WillRender"), "PreCull eye, WillRender a");
    assert_eq!(
        trace("PreRender"),
        "PreCull eye, WillRender a, PreRender eye, eye draws [a], RenderObject eye, PostRender eye, \
         RenderImage eye"
    );
}

#[test]
fn a_camera_spawned_while_rendering_waits_and_a_destroyed_one_is_skipped() {
    let mut rig = Rig::new();
    let second = rig.spawn(eye("second", wide().with_depth(1)));
    rig.spawn(eye("first", wide()).with(Spy::of(&[]).on("PostRender", move |cx| {
        cx.scene.destroy(second);
        cx.scene.spawn(eye("third", wide().with_depth(2)));
        cx.destroy();
    })));
    assert_eq!([rig.draw(), rig.draw()], [["first draws []"], ["third draws []"]]);
}

#[test]
fn what_hooks_hide_is_not_drawn_and_what_they_spawn_waits() {
    let mut rig = Rig::new();
    let [a, b, c] = ["a", "b", "c"].map(|name| rig.spawn(cube(name).with(Spy::of(&["Will"]))));
    rig.on(a, |cx| {
        cx.add(Spy::of(&[]).on("BecameVisible", move |cx| {
            cx.scene.destroy(b);
            cx.scene.spawn(cube("d"));
        }));
    });
    let hide = move |cx: &mut Cx| _ = cx.scene.object(c).unwrap().remove_renderer();
    rig.spawn(eye("eye", wide()).with(Spy::of(&[]).on("PreRender", hide)));
    assert_eq!(rig.draw(), ["WillRender a", "WillRender c", "eye draws [a]"]);
    assert_eq!(rig.draw(), ["WillRender a", "eye draws [a d]"]);
}

#[test]
fn hooks_reach_the_host_by_type_and_the_host_finds_appearances() {
    struct Paint(&'static str);
    struct Window(Trace);
    struct Artist;

    impl Painter<Trace> for Window {
        fn draw(&mut self, scene: &Scene<Trace>, view: &View) {
            let lines = view.appearances::<Paint, _>(scene);
            self.0.extend(lines.map(|(it, paint)| format!("{} {}", paint.0, it.name())));
        }
    }

    fn paint(hook: &str, cx: &mut Cx, canvas: &mut Canvas) {
        assert!(canvas.painter::<Artist>().is_none());
        let view = canvas.view().unwrap();
        let line = format!(
            "{hook} {} {}",
            cx.scene.look(view.object()).unwrap().name(),
            view.visible().len()
        );
        canvas.painter::<Window>().map_or(cx.game(), |window| &mut window.0).push(line);
    }

    impl Behaviour<Trace> for Artist {
        fn on_pre_cull(&mut self, cx: &mut Cx, canvas: &mut Canvas) {
            paint("cull", cx, canvas);
        }
        fn on_post_render(&mut self, cx: &mut Cx, canvas: &mut Canvas) {
            paint("post", cx, canvas);
        }
        fn on_gui(&mut self, cx: &mut Cx, _: &GuiEvent, canvas: &mut Canvas) {
            paint("gui", cx, canvas);
        }
    }

    let (mut rig, mut window) = (Rig::new(), Window(Trace::new()));
    rig.spawn(eye("eye", wide()).with(Artist));
    rig.spawn(cube("a").renderer(Renderer::new(Bounds::UNIT).with_appearance(Paint("red"))));
    rig.spawn(cube("b").renderer(Renderer::new(Bounds::UNIT).with_appearance(7)));
    rig.0.frame_with(0.25, &mut window);
    assert_eq!(window.0, ["cull eye 0", "red a", "post eye 2", "gui eye 0", "gui eye 0"]);
    assert_eq!(rig.frame(), ["cull eye 0", "post eye 2", "gui eye 0", "gui eye 0"]);
}

#[test]
fn a_panic_in_a_rendering_hook_ends_only_that_call() {
    let mut rig = Rig::new();
    rig.spawn(eye("eye", wide()).with(Spy::of(&["Post"]).on("PreRender", |_| panic!("no ink"))));
    assert_eq!(rig.draw(), ["eye draws []", "PostRender eye"]);
    let reports: Vec<_> = rig.0.take_panics().iter().map(ToString::to_string).collect();
    assert_eq!(reports, ["a panic in `Spy` on `eye`, in OnPreRender: no ink"]);
}
