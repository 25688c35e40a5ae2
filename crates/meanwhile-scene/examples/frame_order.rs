//! Makes every hook fire, and prints `FRAME HOOK object` for each, with Unity's names.
//!
//! A ball falls through a trigger on to the floor, in view of a camera. The pointer clicks it, which
//! kicks it out of sight. Then the window is put away and brought back, and the game quits. Frame 0 is
//! the load, and in frame 6 every per-frame hook fires.

use meanwhile_scene::animation::{Clip, Track};
use meanwhile_scene::glam::Vec3;
use meanwhile_scene::input::{Button, InputEvent};
use meanwhile_scene::physics::{Body, Collider, Collision, Overlap};
use meanwhile_scene::render::{Bounds, Camera, Canvas, GuiEvent, Renderer};
use meanwhile_scene::{Behaviour, Me, Object, PlayerLoop, Prefab};

pub(crate) fn main() {
    let mut player = PlayerLoop::new(());
    player.with(|scene| {
        scene.set_shows_gizmos(true);
        scene.load(level());
    });
    for frame in 1..=13 {
        act_before(frame, &mut player);
        player.frame(0.02);
    }
    player.quit();
    assert!(player.take_panics().is_empty(), "the scene reported a fault");
}

fn level() -> [Prefab; 4] {
    let slab = |height| Collider::cuboid(Vec3::new(4.0, height, 4.0));
    [
        Prefab::new("ball")
            .at(Vec3::Y * 0.8)
            .body(Body::dynamic().with_velocity(Vec3::NEG_Y * 5.0))
            .collider(Collider::sphere(0.5))
            .renderer(Renderer::new(Bounds::UNIT))
            .with(Reporter)
            .with(Waiter)
            .with(Kickable),
        Prefab::new("camera")
            .at(Vec3::new(0.0, 0.5, 3.0))
            .camera(Camera::perspective(45_f32.to_radians()))
            .with(Reporter),
        Prefab::new("puddle").collider(slab(0.5).trigger()),
        Prefab::new("floor").at(Vec3::NEG_Y * 0.5).collider(slab(1.0)),
    ]
}

/// What the person at the window does.
fn act_before(frame: u32, player: &mut PlayerLoop) {
    let middle = player.scene().input().screen_size() / 2.0;
    match frame {
        4 => player.feed(InputEvent::PointerMoved(middle)),
        5 => player.feed(InputEvent::ButtonDown(Button::Primary)),
        7 => player.feed(InputEvent::ButtonUp(Button::Primary)),
        11 | 13 => {
            let is_away = frame == 11;
            player.set_application_paused(is_away);
            player.set_application_focused(!is_away);
        }
        _ => {}
    }
}

fn report(hook: &str, cx: &Object) {
    println!("{} {hook} {}", cx.scene.time().frame, cx.name());
}

/// Flies upwards when it is clicked, and plays a clip.
struct Kickable;

impl Behaviour for Kickable {
    fn on_mouse_up_as_button(&mut self, cx: &mut Object) {
        if let Ok(mut body) = cx.body_mut() {
            body.add_impulse(Vec3::Y * 40.0);
        }
        cx.play(&Clip::new("kick", [Track::events([(0.0, "thud")])]).expect("it has an event"));
    }
}

/// Reports where in the frame coroutines resume.
struct Waiter;

impl Behaviour for Waiter {
    fn start(&mut self, cx: &mut Object) {
        cx.start(async |me: Me<Self>| {
            loop {
                me.fixed_update().await;
                me.with(|_, cx| report("WaitForFixedUpdate", cx));
            }
        });
        cx.start(async |me: Me<Self>| {
            loop {
                me.next_frame().await;
                me.with(|_, cx| report("YieldNull", cx));
            }
        });
        cx.start(async |me: Me<Self>| {
            loop {
                me.end_of_frame().await;
                me.with(|_, cx| report("WaitForEndOfFrame", cx));
            }
        });
    }
}

/// Reports every hook that it is sent.
struct Reporter;

macro_rules! report_hooks {
    ($($hook:ident($($argument:ty),*) => $name:literal,)*) => {
        $(fn $hook(&mut self, cx: &mut Object, $(_: $argument),*) {
            report($name, cx);
        })*
    };
}

impl Behaviour for Reporter {
    report_hooks! {
        awake() => "Awake",
        on_enable() => "OnEnable",
        start() => "Start",
        fixed_update() => "FixedUpdate",
        on_trigger_enter(&Overlap) => "OnTriggerEnter",
        on_trigger_stay(&Overlap) => "OnTriggerStay",
        on_trigger_exit(&Overlap) => "OnTriggerExit",
        on_collision_enter(&Collision) => "OnCollisionEnter",
        on_collision_stay(&Collision) => "OnCollisionStay",
        on_collision_exit(&Collision) => "OnCollisionExit",
        on_mouse_down() => "OnMouseDown",
        on_mouse_drag() => "OnMouseDrag",
        on_mouse_up_as_button() => "OnMouseUpAsButton",
        on_mouse_up() => "OnMouseUp",
        on_mouse_enter() => "OnMouseEnter",
        on_mouse_over() => "OnMouseOver",
        on_mouse_exit() => "OnMouseExit",
        update() => "Update",
        on_clip_event(&str) => "OnClipEvent",
        late_update() => "LateUpdate",
        on_pre_cull(&mut Canvas) => "OnPreCull",
        on_became_visible() => "OnBecameVisible",
        on_became_invisible() => "OnBecameInvisible",
        on_will_render_object(&mut Canvas) => "OnWillRenderObject",
        on_pre_render(&mut Canvas) => "OnPreRender",
        on_render_object(&mut Canvas) => "OnRenderObject",
        on_post_render(&mut Canvas) => "OnPostRender",
        on_render_image(&mut Canvas) => "OnRenderImage",
        on_draw_gizmos(&mut Canvas) => "OnDrawGizmos",
        on_gui(&GuiEvent, &mut Canvas) => "OnGUI",
        on_application_pause(bool) => "OnApplicationPause",
        on_application_focus(bool) => "OnApplicationFocus",
        on_application_quit() => "OnApplicationQuit",
        on_disable() => "OnDisable",
        on_destroy() => "OnDestroy",
    }
}
