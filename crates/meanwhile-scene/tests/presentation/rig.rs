//! A scene whose game data is a trace, with a behaviour and a host that write to it.

use std::f32::consts::FRAC_PI_2;

use meanwhile_scene::glam::{Vec2, Vec3};
use meanwhile_scene::input::InputEvent;
use meanwhile_scene::render::{Bounds, Camera, Canvas, GuiEvent, Painter, Renderer, View};
use meanwhile_scene::{Behaviour, Object, ObjectId, PlayerLoop, Prefab, Scene};

pub(crate) type Trace = Vec<String>;
pub(crate) type Cx<'a> = Object<'a, Trace>;
type Reaction = Box<dyn FnMut(&str, &mut Cx)>;

pub(crate) const NOTHING: [&str; 0] = [];

/// Notes `Hook object` for the hooks whose names contain one of its words.
pub(crate) struct Spy {
    words: &'static [&'static str],
    reaction: Reaction,
}

impl Spy {
    pub(crate) fn of(words: &'static [&'static str]) -> Self {
        Self { words, reaction: Box::new(|_, _| {}) }
    }

    pub(crate) fn on(self, hook: &'static str, mut act: impl FnMut(&mut Cx) + 'static) -> Self {
        let Self { words, mut reaction } = self;
        let both = move |heard: &str, cx: &mut Cx| {
            reaction(heard, cx);
            if heard == hook {
                act(cx);
            }
        };
        Self { words, reaction: Box::new(both) }
    }

    fn hear(&mut self, hook: &str, cx: &mut Cx) {
        if self.words.iter().any(|word| hook.contains(word)) {
            let line = format!("{hook} {}", cx.name());
            cx.game().push(line);
        }
        (self.reaction)(hook, cx);
    }
}

macro_rules! hooks {
    ($($method:ident $name:literal $($canvas:ty)?,)*) => {$(
        fn $method(&mut self, cx: &mut Cx $(, _: $canvas)?) {
            self.hear($name, cx);
        }
    )*};
}

impl Behaviour<Trace> for Spy {
    hooks! {
        start "Start",
        update "Update",
        late_update "LateUpdate",
        on_destroy "Destroy",
        on_became_visible "BecameVisible",
        on_became_invisible "BecameInvisible",
        on_pre_cull "PreCull" &mut Canvas,
        on_will_render_object "WillRender" &mut Canvas,
        on_pre_render "PreRender" &mut Canvas,
        on_render_object "RenderObject" &mut Canvas,
        on_post_render "PostRender" &mut Canvas,
        on_render_image "RenderImage" &mut Canvas,
        on_draw_gizmos "Gizmos" &mut Canvas,
    }

    #[cfg(feature = "physics")]
    hooks! {
        on_mouse_down "MouseDown",
        on_mouse_drag "MouseDrag",
        on_mouse_up_as_button "MouseUpAsButton",
        on_mouse_up "MouseUp",
        on_mouse_enter "MouseEnter",
        on_mouse_over "MouseOver",
        on_mouse_exit "MouseExit",
    }

    fn on_gui(&mut self, cx: &mut Cx, event: &GuiEvent, _: &mut Canvas) {
        self.hear(&format!("Gui:{event:?}"), cx);
    }
}

/// Uses up the input events that it is told to.
pub(crate) struct Panel(pub(crate) fn(InputEvent, Option<Vec2>) -> bool);

impl Behaviour<Trace> for Panel {
    fn on_gui(&mut self, _: &mut Cx, event: &GuiEvent, canvas: &mut Canvas) {
        if matches!(*event, GuiEvent::Input(event) if self.0(event, canvas.pointer())) {
            canvas.use_event();
        }
    }
}

/// Keeps what it draws, with how long the trace was by then.
#[derive(Default)]
struct Easel(Vec<(usize, String)>);

impl Painter<Trace> for Easel {
    fn draw(&mut self, scene: &Scene<Trace>, view: &View) {
        let name = |&id: &ObjectId| scene.look(id).unwrap().name();
        let names: Vec<_> = view.visible().iter().map(name).collect();
        self.0.push((
            scene.game.len(),
            format!("{} draws [{}]", name(&view.object()), names.join(" ")),
        ));
    }
}

/// Its screen is 200 by 100. When it is dropped, nothing may have been reported and left unread.
pub(crate) struct Rig(pub(crate) PlayerLoop<Trace>);

impl Rig {
    pub(crate) fn new() -> Self {
        let mut rig = Self(PlayerLoop::new(Trace::new()));
        rig.feed([InputEvent::Resized(Vec2::new(200.0, 100.0))]).frame();
        rig
    }

    #[track_caller]
    pub(crate) fn spawn(&mut self, prefab: Prefab<Trace>) -> ObjectId {
        self.0.with(|scene| scene.spawn(prefab))
    }

    pub(crate) fn on<R>(&mut self, id: ObjectId, act: impl FnOnce(&mut Cx) -> R) -> R {
        self.0.with(|scene| act(&mut scene.object(id).unwrap()))
    }

    pub(crate) fn feed(&mut self, events: impl IntoIterator<Item = InputEvent>) -> &mut Self {
        events.into_iter().for_each(|event| self.0.feed(event));
        self
    }

    /// Runs a quarter of a second with no host, and takes the trace.
    pub(crate) fn frame(&mut self) -> Trace {
        self.0.frame(0.25);
        self.take()
    }

    /// The same with a host, whose drawing is in the trace.
    pub(crate) fn draw(&mut self) -> Trace {
        let mut easel = Easel::default();
        self.0.frame_with(0.25, &mut easel);
        let mut trace = self.take();
        easel.0.into_iter().rev().for_each(|(position, line)| trace.insert(position, line));
        trace
    }

    pub(crate) fn take(&mut self) -> Trace {
        self.0.with(|scene| std::mem::take(&mut scene.game))
    }

    /// What was reported, all of which must point at `file`.
    #[track_caller]
    pub(crate) fn errors(&mut self, file: &str) -> Vec<String> {
        let reports = self.0.take_panics();
        assert!(reports.iter().all(|it| it.started_at().file() == file), "{reports:?}");
        reports.iter().map(|it| it.message().to_owned()).collect()
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        let reports = self.0.take_panics();
        assert!(std::thread::panicking() || reports.is_empty(), "{reports:?}");
    }
}

/// On the rig's screen it sees twice as far to each side as ahead, and as far up and down.
pub(crate) fn wide() -> Camera {
    Camera::perspective(FRAC_PI_2)
}

pub(crate) fn eye(name: &'static str, camera: Camera) -> Prefab<Trace> {
    Prefab::new(name).camera(camera)
}

pub(crate) const AHEAD: Vec3 = Vec3::new(0.0, 0.0, -10.0);
pub(crate) const BEHIND: Vec3 = Vec3::new(0.0, 0.0, 10.0);

pub(crate) fn cube(name: &'static str) -> Prefab<Trace> {
    Prefab::new(name).at(AHEAD).renderer(Renderer::new(Bounds::UNIT))
}
