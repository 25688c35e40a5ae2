//! The same random lives with durable routines, saved and loaded at random.

use std::mem::{swap, take};

use meanwhile_scene::durable::{DurableMe, Routine};
use meanwhile_scene::{Object, PlayerLoop};
use proptest::collection::vec;
use proptest::prelude::*;

use super::actor::{Actor, Deed, Ledger};
use super::{config, play};

const ROUTINE: Routine<u8> = Routine::new("routine", 1);

async fn routine(me: DurableMe<Actor, Ledger>, how: u8) {
    me.with(|actor, cx| actor.life(cx).coroutines += 1);
    let _cleanup = me.defer(|actor, cx| {
        actor.life(cx).coroutines -= 1;
        actor.act(cx);
    });
    let newest = me.with(|_, cx| *cx.game().objects.last().unwrap());
    let _slow = how.is_multiple_of(5).then(|| me.scale_object(newest, 0.7));
    for turn in 0..3 {
        me.with(|actor, cx| actor.act(cx));
        match (how >> (3 * turn)) % 8 {
            0 => me.fixed_update().await,
            1 => me.late_update().await,
            2 => me.end_of_frame().await,
            3 => me.sleep(0.03).await,
            4 => me.tween(0.04, |t| t, |_, cx, t| cx.game().trace.push(t.to_string())).await,
            5 => me.until_next(|_, cx| cx.scene.time().frame % 2 == 0).await,
            _ => me.next_frame().await,
        }
    }
}

/// The deeds that only this test has.
pub(super) fn act(cx: &mut Object<'_, Ledger>, kind: u8, how: u8) {
    match (kind % 16, how % 4) {
        (4 | 5, _) => _ = cx.start_routine(ROUTINE, how),
        (_, 0) => cx.set_skipping(how < 200),
        (_, 1) => cx.set_exact_time(how < 200),
        (_, 2) => cx.set_follows_real_time(how < 128),
        _ => cx.set_time_scale(f64::from(how) / 100.0),
    }
}

fn new_player() -> PlayerLoop<Ledger> {
    let mut player = PlayerLoop::new(Ledger { is_savable: true, ..Ledger::default() });
    player.register_behaviour::<Actor>("actor");
    player.register_routine(ROUTINE, routine);
    player.carry_over(move_unsaved);
    player
}

fn move_unsaved(old: &mut Ledger, new: &mut Ledger) {
    (new.deeds, new.trace) = (take(&mut old.deeds), take(&mut old.trace));
    swap(&mut new.token, &mut old.token);
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn saves_and_loads_change_no_life(
        deeds in (vec(vec(any::<Deed>(), 0..120), 1..10), vec(any::<Deed>(), 0..50)),
        choices in vec(0..4, 18),
    ) {
        let mut choices = choices.into_iter();
        let saved = play(new_player(), deeds.clone(), |player| match choices.next().unwrap() {
            0 => {}
            1 => _ = player.save().unwrap(),
            2 => player.load(&player.save().unwrap()).unwrap(),
            _ => {
                let mut other = new_player();
                let save = player.save().unwrap();
                player.with(|old| other.with(|new| move_unsaved(&mut old.game, &mut new.game)));
                other.load(&save).unwrap();
                *player = other;
            }
        });
        prop_assert_eq!(saved, play(new_player(), deeds, |_| {}));
    }
}
