//! The rendering in a save.

use meanwhile::durable::Error;

use crate::Scene;
use crate::durable::{Reading, Writing};

impl<G: 'static> Scene<G> {
    pub(crate) fn save_rendering(&self, _: &mut Writing<'_, G>) -> Result<Vec<u8>, Error> {
        Ok(Vec::new())
    }

    pub(crate) fn load_rendering(&mut self, _: &[u8], _: &mut Reading<'_, G>) -> Result<(), Error> {
        Ok(())
    }
}
