//! A call that is suspended on one of the host's detectors.

use meanwhile::{Detector, WaitTime};

use super::function::Pending;
use crate::guard::guarded;

pub(crate) struct Waiting<W> {
    pub(crate) number: u32,
    /// The function that made it, after its class if it is a method.
    pub(crate) function: String,
    pub(crate) detector: Box<dyn Pending<W>>,
}

impl<W> Waiting<W> {
    /// Drops the detector. Its destructor is the host's code too, so the error is a panic in that.
    pub(super) fn release(&mut self) -> Result<(), String> {
        let detector = std::mem::replace(&mut self.detector, Box::new(Released));
        guarded(|| drop(detector))
    }
}

/// A CPU that is dropped or loaded over has no script left to give an error to.
impl<W> Drop for Waiting<W> {
    fn drop(&mut self) {
        let _ = self.release();
    }
}

impl<W: 'static> Clone for Waiting<W> {
    fn clone(&self) -> Self {
        Self {
            number: self.number,
            function: self.function.clone(),
            detector: self.detector.duplicate(),
        }
    }
}

#[derive(Clone)]
struct Released;

impl<W> Detector<W> for Released {
    type Output = ();

    fn check(&mut self, _: &mut W, _: WaitTime) -> Option<()> {
        None
    }
}
