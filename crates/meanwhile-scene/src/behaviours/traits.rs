//! The traits by which a behaviour can be found.

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;
use std::rc::Rc;

/// Views a behaviour as a `T`.
pub(crate) type Cast<T> = Rc<dyn Fn(&mut dyn Any) -> Option<&mut T>>;

/// Each is a [`Cast`] to another trait.
#[derive(Default)]
pub(crate) struct Casts(Box<[Box<dyn Any>]>);

impl Casts {
    pub(crate) fn get<T: ?Sized + 'static>(&self) -> Option<&Cast<T>> {
        self.0.iter().find_map(|it| it.downcast_ref())
    }
}

/// The traits by which a behaviour `B` can be found, which it lists in
/// [`list_traits`](crate::Behaviour::list_traits).
///
/// ```
/// use meanwhile_scene::{Behaviour, Object, PlayerLoop, Prefab, Traits};
///
/// trait Damageable {
///     fn hurt(&mut self, cx: &mut Object, points: u32);
/// }
///
/// struct Vase;
///
/// impl Damageable for Vase {
///     fn hurt(&mut self, cx: &mut Object, _: u32) {
///         cx.destroy();
///     }
/// }
///
/// impl Behaviour for Vase {
///     fn list_traits(traits: &mut Traits<Self>) {
///         traits.add::<dyn Damageable>(|it| it);
///     }
/// }
///
/// PlayerLoop::new(()).with(|scene| {
///     let vase = scene.spawn(Prefab::new("vase").with(Vase));
///     scene.object(vase).unwrap().send_trait::<dyn Damageable>(|it, cx| it.hurt(cx, 3));
///     assert!(!scene.exists(vase));
/// });
/// ```
pub struct Traits<B> {
    casts: Vec<Box<dyn Any>>,
    behaviour: PhantomData<fn(&mut B)>,
}

impl<B: 'static> Traits<B> {
    /// Lets it be found as a `T`, which is a `dyn Trait`. The cast is always `|it| it`.
    pub fn add<T: ?Sized + 'static>(&mut self, cast: fn(&mut B) -> &mut T) {
        let cast: Cast<T> = Rc::new(move |it| it.downcast_mut().map(cast));
        self.casts.push(Box::new(cast));
    }

    pub(super) fn collect(list: fn(&mut Self)) -> Casts {
        let mut traits = Self { casts: Vec::new(), behaviour: PhantomData };
        list(&mut traits);
        Casts(traits.casts.into())
    }
}

impl<B> fmt::Debug for Traits<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Traits").field("count", &self.casts.len()).finish()
    }
}
