use std::any::Any;
use std::fmt;

use glam::Vec2;

use super::View;
use crate::Scene;

/// What draws the scene: a window, or a test. See [`PlayerLoop::frame_with`](crate::PlayerLoop::frame_with).
pub trait Painter<G = ()>: Any {
    /// Draws what one camera sees, between its OnPreRender and OnRenderObject. A panic here is not caught.
    fn draw(&mut self, scene: &Scene<G>, view: &View);
}

/// What a rendering or GUI hook draws with.
pub struct Canvas<'a> {
    painter: Option<&'a mut dyn Any>,
    view: Option<&'a View>,
    pointer: Option<Vec2>,
    pub(super) is_event_used: bool,
}

impl<'a> Canvas<'a> {
    pub(super) fn new<G: 'static>(
        painter: Option<&'a mut dyn Painter<G>>,
        view: Option<&'a View>,
        pointer: Option<Vec2>,
    ) -> Self {
        Self { painter: painter.map(|it| it as &mut dyn Any), view, pointer, is_event_used: false }
    }

    /// This frame's painter. `None` if there is none, or it is not a `P`.
    pub fn painter<P: Any>(&mut self) -> Option<&mut P> {
        self.painter.as_deref_mut()?.downcast_mut()
    }

    /// The view being rendered. For gizmos and the GUI it is the [main camera](Scene::main_camera)'s, if
    /// there is one.
    pub fn view(&self) -> Option<&'a View> {
        self.view
    }

    /// Where the pointer is. For an input event in the GUI, where it was at that event.
    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer
    }

    /// Uses up the input event that OnGUI was given. At any other time it does nothing.
    ///
    /// Later behaviours get [`Used`](super::GuiEvent::Used) instead, and the world is spared it:
    ///
    /// | Event | Effect |
    /// |---|---|
    /// | A press, or a scroll | No OnMouseDown, and [`Input`](crate::input::Input) forgets it. Only this frame's fixed steps have seen it |
    /// | A release | No OnMouseUpAsButton. What was held is still let go |
    /// | A move | The pointer is over no object, until a move or a press that is not used up |
    pub fn use_event(&mut self) {
        self.is_event_used = true;
    }
}

impl fmt::Debug for Canvas<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let camera = self.view.map(View::object);
        f.debug_struct("Canvas").field("camera", &camera).finish_non_exhaustive()
    }
}
