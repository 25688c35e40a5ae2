//! Tests for a game to run on its own saves.

mod saves;
mod updates;

use std::time::Duration;

pub use saves::SaveCheck;
pub use updates::UpdateCheck;

use crate::Scheduler;

type Register<'a, W> = Box<dyn Fn(&mut Scheduler<W>) + 'a>;
type PlayFrame<'a, W> = Box<dyn Fn(&mut Scheduler<W>, &mut W, u64) + 'a>;

fn a_sixtieth<W: 'static>(scheduler: &mut Scheduler<W>, world: &mut W, _frame: u64) {
    scheduler.frame(world, Duration::from_nanos(16_666_667));
}
