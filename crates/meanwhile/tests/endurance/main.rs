//! A room of a game server, played for a long time, in other processes, and on many threads.

mod day;
mod enemy;
#[path = "../heap/mod.rs"]
mod heap;
mod isolation;
mod room;
mod world;
