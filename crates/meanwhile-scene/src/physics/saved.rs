//! The physics in a save.

use meanwhile::durable::Error;

use crate::Scene;

impl<G: 'static> Scene<G> {
    pub(crate) fn save_physics(&self) -> Vec<u8> {
        Vec::new()
    }

    pub(crate) fn load_physics(&mut self, _: &[u8]) -> Result<(), Error> {
        Ok(())
    }
}
