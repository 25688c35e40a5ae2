use std::any::Any;

use super::{Hook, Traits};
use crate::Object;
#[cfg(feature = "physics")]
use crate::physics::{Collision, Overlap};
use crate::render::{Canvas, GuiEvent};

/// A script on an object: a struct that implements the hooks it wants. `G` is the game's own data.
///
/// A hook that is not implemented costs nothing per frame. A panic in a hook is reported, and ends
/// only that call; one in `awake` also disables the behaviour. `docs/scene.md`, in the project's
/// repository, gives the order of a whole frame.
///
/// ```
/// # use meanwhile_scene::{Behaviour, Object, PlayerLoop, Prefab};
/// struct Mine { gold_per_second: f32 }
///
/// impl Behaviour<f32> for Mine {
///     fn update(&mut self, cx: &mut Object<f32>) {
///         *cx.game() += self.gold_per_second * cx.delta();
///     }
/// }
///
/// let mut player = PlayerLoop::new(0.0);
/// player.with(|scene| scene.spawn(Prefab::new("mine").with(Mine { gold_per_second: 8.0 })));
/// player.frame(0.25);
/// assert_eq!(player.scene().game, 2.0);
/// ```
#[allow(unused_variables)]
pub trait Behaviour<G: 'static = ()>: Any {
    /// Lower runs first. Equals run in the order they were enabled. Read once, when it is added.
    fn execution_order(&self) -> i32 {
        0
    }

    /// Lists the [traits](Traits) by which it can be found.
    fn list_traits(traits: &mut Traits<Self>)
    where
        Self: Sized,
    {
    }

    /// Once, when the object is first active, even if this behaviour is disabled.
    fn awake(&mut self, cx: &mut Object<'_, G>) {}

    /// On becoming enabled on an active object. It always pairs with `on_disable`.
    fn on_enable(&mut self, cx: &mut Object<'_, G>) {}

    /// Once, while enabled, and before the first of the three updates.
    fn start(&mut self, cx: &mut Object<'_, G>) {}

    /// On ceasing to be enabled on an active object, destruction included.
    fn on_disable(&mut self, cx: &mut Object<'_, G>) {}

    /// Last of all, if it ever woke. Its coroutines have ended, and its object is still there.
    fn on_destroy(&mut self, cx: &mut Object<'_, G>) {}

    /// Once a saved scene has been loaded, to rebuild what this behaviour does not save. It comes if it has had its
    /// `awake`, even if it is disabled. Nothing else marks a load: `awake`, `on_enable` and `start` do not come again.
    fn on_load(&mut self, cx: &mut Object<'_, G>) {}

    /// In each fixed step, before the physics.
    fn fixed_update(&mut self, cx: &mut Object<'_, G>) {
        cx.note_absent::<Self>(Hook::FixedUpdate);
    }

    /// Once a frame.
    fn update(&mut self, cx: &mut Object<'_, G>) {
        cx.note_absent::<Self>(Hook::Update);
    }

    /// Once a frame, after every `update`, coroutine and animation.
    fn late_update(&mut self, cx: &mut Object<'_, G>) {
        cx.note_absent::<Self>(Hook::LateUpdate);
    }

    /// When the clip on its object passes an [event](crate::animation::Track::events). It comes once
    /// all poses are written, before `late_update`.
    fn on_clip_event(&mut self, cx: &mut Object<'_, G>, name: &str) {}

    /// In the first step of an overlap. Disabled behaviours hear of contacts too.
    #[cfg(feature = "physics")]
    fn on_trigger_enter(&mut self, cx: &mut Object<'_, G>, overlap: &Overlap) {}

    /// In each later step of an overlap.
    #[cfg(feature = "physics")]
    fn on_trigger_stay(&mut self, cx: &mut Object<'_, G>, overlap: &Overlap) {
        cx.note_absent::<Self>(Hook::OnTriggerStay);
    }

    /// When an overlap ends, even if by deactivation or destruction.
    #[cfg(feature = "physics")]
    fn on_trigger_exit(&mut self, cx: &mut Object<'_, G>, overlap: &Overlap) {}

    /// In the first step of a collision.
    #[cfg(feature = "physics")]
    fn on_collision_enter(&mut self, cx: &mut Object<'_, G>, collision: &Collision) {}

    /// In each later step of a collision, unless its bodies are asleep.
    #[cfg(feature = "physics")]
    fn on_collision_stay(&mut self, cx: &mut Object<'_, G>, collision: &Collision) {
        cx.note_absent::<Self>(Hook::OnCollisionStay);
    }

    /// When a collision ends, even if by deactivation or destruction.
    #[cfg(feature = "physics")]
    fn on_collision_exit(&mut self, cx: &mut Object<'_, G>, collision: &Collision) {}

    /// When the primary button is pressed over one of the object's colliders.
    #[cfg(feature = "physics")]
    fn on_mouse_down(&mut self, cx: &mut Object<'_, G>) {}

    /// In each later frame that the button is held, wherever the pointer is.
    #[cfg(feature = "physics")]
    fn on_mouse_drag(&mut self, cx: &mut Object<'_, G>) {}

    /// When it is released over the same object.
    #[cfg(feature = "physics")]
    fn on_mouse_up_as_button(&mut self, cx: &mut Object<'_, G>) {}

    /// When it is released, wherever the pointer is.
    #[cfg(feature = "physics")]
    fn on_mouse_up(&mut self, cx: &mut Object<'_, G>) {}

    /// When the pointer comes over the object.
    #[cfg(feature = "physics")]
    fn on_mouse_enter(&mut self, cx: &mut Object<'_, G>) {}

    /// In each frame that the pointer is over the object.
    #[cfg(feature = "physics")]
    fn on_mouse_over(&mut self, cx: &mut Object<'_, G>) {}

    /// When the pointer leaves the object.
    #[cfg(feature = "physics")]
    fn on_mouse_exit(&mut self, cx: &mut Object<'_, G>) {}

    /// On a camera's object, before it decides what it sees.
    fn on_pre_cull(&mut self, cx: &mut Object<'_, G>, canvas: &mut Canvas<'_>) {}

    /// When a camera sees the object's renderer, and none did.
    fn on_became_visible(&mut self, cx: &mut Object<'_, G>) {}

    /// After a frame in which no camera saw it any more.
    fn on_became_invisible(&mut self, cx: &mut Object<'_, G>) {}

    /// Once for each camera that sees the object.
    fn on_will_render_object(&mut self, cx: &mut Object<'_, G>, canvas: &mut Canvas<'_>) {
        cx.note_absent::<Self>(Hook::OnWillRenderObject);
    }

    /// On a camera's object, before the host draws.
    fn on_pre_render(&mut self, cx: &mut Object<'_, G>, canvas: &mut Canvas<'_>) {}

    /// On any object, after the host has drawn for each camera.
    fn on_render_object(&mut self, cx: &mut Object<'_, G>, canvas: &mut Canvas<'_>) {
        cx.note_absent::<Self>(Hook::OnRenderObject);
    }

    /// On a camera's object, after all that it sees is drawn.
    fn on_post_render(&mut self, cx: &mut Object<'_, G>, canvas: &mut Canvas<'_>) {}

    /// On a camera's object, last, for effects on the whole image.
    fn on_render_image(&mut self, cx: &mut Object<'_, G>, canvas: &mut Canvas<'_>) {}

    /// After every camera, while gizmos are on.
    fn on_draw_gizmos(&mut self, cx: &mut Object<'_, G>, canvas: &mut Canvas<'_>) {
        cx.note_absent::<Self>(Hook::OnDrawGizmos);
    }

    /// With a layout event and then the real one: for each input event, and last to repaint.
    fn on_gui(&mut self, cx: &mut Object<'_, G>, event: &GuiEvent, canvas: &mut Canvas<'_>) {
        cx.note_absent::<Self>(Hook::OnGui);
    }

    /// At the end of the frame that notices the host being paused or resumed.
    fn on_application_pause(&mut self, cx: &mut Object<'_, G>, paused: bool) {}

    /// At the end of the frame that notices a change of focus.
    fn on_application_focus(&mut self, cx: &mut Object<'_, G>, focused: bool) {}

    /// On quitting, before every `on_disable`. Disabled behaviours hear this, and the two above, too.
    fn on_application_quit(&mut self, cx: &mut Object<'_, G>) {}
}
