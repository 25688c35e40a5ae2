//! One quest in three releases. A save from any frame of one finishes under each later one.
//!
//! `cargo run --example patched_quest --features serde`

mod game;
mod releases;

use meanwhile::Scheduler;
use meanwhile::durable::{Error, Save, UpdateCheck};

use game::Game;
use releases::RELEASES;

pub(crate) fn main() -> Result<(), Error> {
    for (old, new) in [(0, 1), (0, 2), (1, 2)] {
        println!("From release {} to release {}:", old + 1, new + 1);
        let saves = save_every_frame(old)?;
        tell_what_restarts(&saves, new)?;

        let last_frame = saves.len() as u64 - 1;
        UpdateCheck::new(|scheduler| _ = RELEASES[new](scheduler), Game::check).run(
            last_frame,
            Game::default(),
            |scheduler, game| RELEASES[old](scheduler).start(scheduler, game),
        );
        println!("  all {} saves finish, with each reward paid once and no lock on", saves.len());
    }
    Ok(())
}

fn save_every_frame(release: usize) -> Result<Vec<Save>, Error> {
    let (mut scheduler, mut game) = (Scheduler::new(), Game::default());
    RELEASES[release](&mut scheduler).start(&mut scheduler, &mut game);
    let mut saves = vec![scheduler.save()?];
    while !scheduler.is_empty() {
        scheduler.frame(&mut game, 1.0 / 60.0);
        saves.push(scheduler.save()?);
    }
    Ok(saves)
}

fn tell_what_restarts(saves: &[Save], release: usize) -> Result<(), Error> {
    let (mut scheduler, mut last) = (Scheduler::new(), None);
    RELEASES[release](&mut scheduler);
    for (frame, save) in saves.iter().enumerate() {
        let reasons: Vec<_> =
            scheduler.load_or_restart(save)?.into_iter().map(|it| it.reason).collect();
        if last.as_ref() != Some(&reasons) {
            let news = if reasons.is_empty() { "nothing restarts" } else { &reasons.join("; ") };
            println!("  from frame {frame}: {news}");
        }
        last = Some(reasons);
    }
    Ok(())
}
