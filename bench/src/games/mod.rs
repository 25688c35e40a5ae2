//! What games write, beside the same logic on a bare loop, on other executors and by hand.

mod bodies;
mod by_enum;
mod by_executor;
mod by_meanwhile;
mod contest;
mod executors;
#[cfg(feature = "inspector")]
pub mod inspector;
pub mod time;
mod waits;
mod world;

use by_enum::{Boss, Chaser, Fader, Guard, Watcher, crowd};
use contest::{Game, Start};
use executors::{AsyncExecutor, BareLoop, Cosync};

use crate::table::{Table, Target};

const BARE: &str = "a bare loop";
const BY_HAND: &str = "a hand-written enum";

macro_rules! game {
    ($name:literal, $actors:ident, $by_hand:expr) => {
        Game {
            name: $name,
            actors: 5_000,
            ours: by_meanwhile::$actors,
            others: vec![
                (BARE, by_executor::$actors::<BareLoop>),
                ("cosync", by_executor::$actors::<Cosync>),
                ("async-executor", by_executor::$actors::<AsyncExecutor>),
                (BY_HAND, $by_hand),
            ],
        }
    };
}

/// No other executor can save a future. The bare loop plays plain bosses, and never rolls back.
fn saved_game(name: &'static str, ours: Start, by_hand: Start) -> Game {
    let others = vec![(BARE, by_executor::bosses::<BareLoop> as Start), (BY_HAND, by_hand)];
    Game { name, actors: 1_000, ours, others }
}

pub fn run(table: &mut Table) {
    let games = [
        game!("waiting on a condition", watchers, crowd::<Watcher>),
        game!("a tween", faders, crowd::<Fader>),
        game!("a loop inside a timeout", chasers, crowd::<Chaser>),
        game!("a boss", bosses, crowd::<Boss>),
        game!("bullets", bullets, by_enum::bullets),
        game!("machines in scopes", guards, crowd::<Guard>),
        saved_game("a durable boss", by_meanwhile::durable_bosses, crowd::<Boss>),
    ];
    let times = games.map(|game| game.run(table, Target::Ratio(4.0)));
    let [ours, bare] = [0, 1].map(|side| {
        times.iter().map(|pair| pair[side]).product::<f64>().powf(1.0 / times.len() as f64)
    });
    table.compare("Games: geometric mean of those", "ns", ours, (BARE, bare), Target::Ratio(2.5));

    saved_game("rollback", by_meanwhile::rolled_back_bosses, by_enum::rolled_back_bosses)
        .run(table, Target::Ratio(30.0));
}
