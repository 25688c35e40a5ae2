//! Reaching, adding and switching an object's behaviours.

use std::any::{Any, TypeId};

use crate::behaviours::{Hook, Unattached};
use crate::{Behaviour, Error, Object};

impl<G: 'static> Object<'_, G> {
    /// Its first `B`, to change.
    ///
    /// # Errors
    /// If it has none, or that one is in the middle of a call.
    pub fn get_mut<B: Behaviour<G>>(&mut self) -> Result<&mut B, Error> {
        self.scene.get_mut(self.id)
    }

    /// Calls `f` with its first `B` and the object, as a hook would be called.
    ///
    /// # Errors
    /// As [`get_mut`](Self::get_mut) does.
    pub fn with<B: Behaviour<G>, R>(
        &mut self,
        f: impl FnOnce(&mut B, &mut Object<'_, G>) -> R,
    ) -> Result<R, Error> {
        let id = self.scene.idle_behaviour::<B>(self.id)?;
        self.scene.call_typed(id, f).ok_or_else(|| self.scene.missing::<B>(self.id))
    }

    /// Like [`with`](Self::with), but if that `B` is in the middle of a call, `f` runs as soon as that
    /// returns. A panic in `f` is reported, as a hook's is. Returns whether there was a `B`.
    #[track_caller]
    pub fn send<B: Behaviour<G>>(
        &mut self,
        f: impl FnOnce(&mut B, &mut Object<'_, G>) + 'static,
    ) -> bool {
        let Some(id) = self.scene.find_behaviour::<B>(self.id) else { return false };
        self.scene.post(id, |it, cx| _ = (it as &mut dyn Any).downcast_mut().map(|it| f(it, cx)));
        true
    }

    /// Adds a behaviour. If the object is active, Awake and OnEnable come at once.
    pub fn add(&mut self, behaviour: impl Behaviour<G>) {
        let id = self.scene.attach(self.id, Unattached::new(behaviour, true));
        self.scene.refresh(id);
    }

    /// Destroys a `B` and ends its coroutines, as [`destroy`](Self::destroy) does for a whole object.
    /// In a `B`'s own hook it is that one, and otherwise the first. Returns whether there was one.
    #[track_caller]
    pub fn remove<B: Behaviour<G>>(&mut self) -> bool {
        let Some(id) = self.own_or_first::<B>() else { return false };
        self.scene.remove_behaviour(id);
        true
    }

    /// Switches a `B` on or off, which leaves its coroutines running. In a `B`'s own hook it is that
    /// one, and otherwise the first. Returns whether there was one.
    pub fn set_enabled<B: Behaviour<G>>(&mut self, enabled: bool) -> bool {
        self.own_or_first::<B>().map(|id| self.scene.set_enabled(id, enabled)).is_some()
    }

    pub(crate) fn note_absent<B: ?Sized + 'static>(&mut self, hook: Hook) {
        if let Some(index) = self.behaviour {
            self.scene.behaviours.note_absent(index, TypeId::of::<B>(), hook);
        }
    }
}
