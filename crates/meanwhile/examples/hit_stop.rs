//! Two hit-stops under a slow spell, none of which undoes another, and music that fades as it is stopped.

use meanwhile::{Co, Scheduler, Scope};

struct Game {
    /// An arrow's way, which grows by one for each second in the arena.
    arrow: f32,
    volume: f32,
}

async fn slow_spell(co: Co<Game>, arena: Scope) {
    let _slow = co.scale_guard(arena, 0.5);
    co.sleep(0.7).await;
}

/// It runs outside the arena, or it would pause itself.
async fn hit_stop(co: Co<Game>, arena: Scope) {
    let _frozen = co.pause_guard(arena);
    co.sleep(0.2).await;
}

async fn music(co: Co<Game>) {
    co.asked_to_stop().await;
    co.tween_to(|game| &mut game.volume, 0.0, 0.4).await;
}

pub(crate) fn main() {
    let (mut scheduler, mut game) = (Scheduler::<Game>::new(), Game { arrow: 0.0, volume: 1.0 });
    let arena = scheduler.new_scope(scheduler.root());
    scheduler.start_in(arena, &mut game, |co| co.tween_to(|game| &mut game.arrow, 10.0, 10.0));
    let music = scheduler.start(&mut game, music);

    for frame in 1..=13 {
        let note = match frame {
            2 => {
                scheduler.start(&mut game, move |co| slow_spell(co, arena));
                "  a slow spell"
            }
            4 | 5 => {
                scheduler.start(&mut game, move |co| hit_stop(co, arena));
                "  a hit"
            }
            9 => {
                scheduler.stop_gracefully(music, 1.0);
                "  the music is asked to stop"
            }
            _ => "",
        };
        scheduler.frame(&mut game, 0.1);
        println!("{frame:2} arrow {:.2}, volume {:.2}{note}", game.arrow, game.volume);
    }
    println!("the music is playing: {}", scheduler.is_running(music));
}
