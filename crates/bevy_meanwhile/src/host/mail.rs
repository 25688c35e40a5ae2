//! Errands from threads that hold the world, but are not the scheduler's.

use std::sync::{Arc, Mutex, PoisonError};

use bevy_ecs::prelude::*;

use super::Host;

type Errand = Box<dyn FnOnce(&Host, &mut World) + Send>;

#[derive(Resource, Clone, Default)]
pub(super) struct Mailbox(Arc<Mutex<Vec<Errand>>>);

impl Mailbox {
    pub(super) fn post(&self, errand: Errand) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(errand);
    }

    pub(super) fn take(&self) -> Vec<Errand> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
