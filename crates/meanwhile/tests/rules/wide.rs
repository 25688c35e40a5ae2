//! A race or `all` of many arms polls only those with news, and that must not show in any order.

use std::cell::Cell;
use std::future::{pending, poll_fn};
use std::pin::Pin;
use std::rc::Rc;

use futures::channel::oneshot;
use futures::poll;
use futures::stream::{FuturesUnordered, StreamExt};

use crate::support::*;

type Arm = Pin<Box<dyn Future<Output = ()>>>;

/// On both sides of the width at which a set begins to keep track.
const WIDTHS: [usize; 4] = [3, 8, 9, 100];

fn arm(work: impl IntoFuture + 'static) -> Arm {
    Box::pin(async { _ = work.await })
}

/// Adds arms that never end.
fn widen(arms: impl IntoIterator<Item = Arm>, width: usize) -> Vec<Arm> {
    let mut arms = Vec::from_iter(arms);
    arms.resize_with(width, || arm(pending::<()>()));
    arms
}

#[derive(Clone, Default)]
struct Polls(Rc<Cell<usize>>);

impl Polls {
    fn counted(&self, work: impl IntoFuture + 'static) -> Arm {
        let (polls, mut work) = (self.0.clone(), arm(work));
        arm(poll_fn(move |cx| {
            polls.update(|it| it + 1);
            work.as_mut().poll(cx)
        }))
    }
}

/// How often the arms that `body` counts are polled in its second frame.
fn polls_in_a_frame(body: impl AsyncFnOnce(Co, Polls) + 'static) -> usize {
    let (mut host, polls) = (Host::new(), Polls::default());
    let counter = polls.clone();
    host.start(async |co| body(co, counter).await);
    host.frames(1);
    polls.0.set(0);
    host.frames(1);
    host.expect("");
    polls.0.get()
}

fn tween(co: Co) -> impl Future<Output = ()> {
    co.tween(10, |t| t, |_, _| ())
}

#[test]
fn busy_arms_are_each_polled_once_or_twice_in_a_frame() {
    let waits: [fn(Co) -> Arm; 4] = [
        |co| arm(tween(co)),
        |co| arm(co.until(|_| false)),
        |co| arm(co.next_frames(10)),
        |co| arm(async move { co.all((co.sleep(0.2), tween(co))).await }),
    ];
    for (kind, wait) in waits.into_iter().enumerate() {
        for (width, races) in [(100, false), (100, true), (1_000, false), (1_000, true)] {
            let polls = polls_in_a_frame(async move |co, polls| {
                let arms: Vec<_> = (0..width).map(|_| polls.counted(wait(co))).collect();
                if races { _ = co.race(arms).await } else { _ = co.all(arms).await }
            });
            let served = if kind == 3 { 2 * width } else { width };
            assert!((width..=2 * served).contains(&polls), "{polls} for {width} of kind {kind}");
        }
    }
}

#[test]
fn idle_arms_are_not_polled_beside_a_busy_one() {
    for races in [false, true] {
        let polls = polls_in_a_frame(async move |co, polls| {
            let bell = co.remote().new_signal::<()>();
            let idle = (0..500).flat_map(|_| [polls.counted(co.sleep(60)), polls.counted(bell)]);
            let arms: Vec<_> = idle.chain([polls.counted(tween(co))]).collect();
            if races { _ = co.race(arms).await } else { _ = co.all(arms).await }
        });
        assert_eq!(polls, 1);
    }
}

#[test]
fn nested_sets_poll_only_the_way_to_what_is_served() {
    let polls = polls_in_a_frame(async |co, polls| {
        let row = |row| {
            let time = |column| if (row, column) == (7, 11) { 0.2 } else { 60.0 };
            polls.counted(
                co.all(Vec::from_iter((0..30).map(|it| polls.counted(co.sleep(time(it)))))),
            )
        };
        co.all((0..30).map(row).collect::<Vec<_>>()).await;
    });
    assert_eq!(polls, 2);
}

#[test]
fn the_first_arm_wins_a_tie_though_its_wait_began_last() {
    for width in WIDTHS {
        let mut host = Host::new();
        host.start(async move |co| {
            let later = async move {
                co.late_update().await;
                co.next_frame().await;
            };
            co.say(co.race(widen([arm(later), arm(co.next_frames(2))], width)).await.0);
            let later = async move {
                co.sleep(0.1).await;
                co.sleep(0.1).await;
            };
            co.say(co.race(widen([arm(later), arm(co.sleep(0.2))], width)).await.0);
        });
        host.frames(4);
        host.expect_end("2 0, 4 0");
    }
}

#[test]
fn an_arm_that_a_pause_held_goes_on_at_the_first_resume_after_it() {
    for width in WIDTHS {
        let mut host = Host::new();
        let scope = host.scope();
        host.start_in(scope, async move |co| {
            let held = async move {
                co.late_update().await;
                co.with(|world| world.remote.set_paused(scope, true));
                co.after(co.next_frames(0), "held").await;
            };
            co.all(widen([arm(held), arm(co.after(co.next_frames(2), "frames"))], width)).await;
        });
        host.frames(2);
        host.scheduler.set_paused(scope, false);
        host.frames(1);
        host.expect("3 held, 3 frames");
    }
}

#[test]
fn a_foreign_future_that_is_ready_beats_a_later_arm() {
    for width in WIDTHS {
        let (mut host, (sender, receiver)) = (Host::new(), oneshot::channel());
        host.start(async move |co| {
            co.say(co.race(widen([arm(receiver), arm(co.next_frames(2))], width)).await.0);
        });
        host.frames(1);
        sender.send(()).unwrap();
        host.frames(1);
        host.expect_end("2 0");
    }
}

#[test]
fn a_foreign_combinator_that_began_elsewhere_goes_on_in_the_pass_of_its_wait() {
    for width in WIDTHS {
        let mut host = Host::new();
        host.start(async move |co| {
            let waits = [arm(co.after(co.late_update(), "late")), arm(pending::<()>())];
            let mut begun = arm(FuturesUnordered::from_iter(waits).count());
            _ = poll!(&mut begun);
            co.next_frame().await;
            co.all(widen([begun], width)).await;
        });
        host.frames_by_pass(1);
        host.expect("1/Late late");
    }
}
