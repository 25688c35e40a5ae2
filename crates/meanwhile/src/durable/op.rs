//! Which waits each operation can have open.

use super::codes::Op;
use crate::runtime::Kind;

impl Op {
    /// Can this operation, while it is open, have a wait of this kind, or none?
    pub(super) fn can_hold(self, kind: Option<Kind>) -> bool {
        let Some(kind) = kind else { return self == Self::Checkpoint };
        // A timer of no length is a wait for the next frame.
        let kinds: &[Kind] = match self {
            Self::Release => &[Kind::Unpause, Kind::NextFrame],
            Self::NextFrame | Self::Tween => &[Kind::NextFrame],
            Self::FixedUpdate => &[Kind::FixedUpdate],
            Self::LateUpdate => &[Kind::LateUpdate],
            Self::EndOfFrame => &[Kind::EndOfFrame],
            Self::Frames => &[Kind::Frames],
            Self::Sleep => &[Kind::Sleep, Kind::NextFrame],
            Self::SleepReal => &[Kind::SleepReal, Kind::NextFrame],
            Self::Timeout => &[Kind::Timeout, Kind::NextFrame],
            Self::Tick => &[Kind::Interval, Kind::NextFrame],
            Self::Until => &[Kind::Until, Kind::UntilNext],
            Self::Detector => &[Kind::Detector],
            Self::Signal => &[Kind::Signal],
            Self::Join => &[Kind::Coroutine],
            _ => &[],
        };
        kinds.contains(&kind)
    }
}
