//! Each random crowd runs twice, once with tracing to keep it off the shortcuts.

use std::future::poll_fn;
use std::panic::resume_unwind;
use std::pin::{Pin, pin};
use std::task::{Poll, Waker};

use futures::future::select;
use futures::poll;
use futures::stream::{FuturesUnordered, StreamExt};
use meanwhile::{Handle, Pass, Remote, Scheduler, Scope, Signal};

use crate::tracing_switch::set_tracing;

type Co = meanwhile::Co<Crowd>;

struct Crowd {
    remote: Remote<Crowd>,
    dice: u64,
    /// One resume in this many does something unusual.
    calm: u64,
    members: Vec<Handle>,
    scopes: Vec<Scope>,
    bell: Signal<()>,
    wakers: Vec<Waker>,
    /// Waits that have begun, for others to await or drop.
    lent: Vec<Pin<Box<dyn Future<Output = ()>>>>,
    trace: Vec<String>,
}

impl Crowd {
    fn roll(&mut self, sides: u64) -> u64 {
        self.dice = self.dice.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.dice >> 33) % sides
    }

    /// What coroutines and the host alike do to the others.
    fn meddle(&mut self) {
        let (member, scope) = (self.roll(self.members.len() as u64), self.roll(4));
        let (member, scope) = (self.members[member as usize], self.scopes[scope as usize]);
        match self.roll(13) {
            0 | 1 => _ = self.remote.stop(member),
            2..=4 => self.join(scope),
            5 => self.remote.set_paused(scope, true),
            6 | 7 => self.scopes.iter().for_each(|&scope| self.remote.set_paused(scope, false)),
            8 => self.remote.fire(self.bell, ()),
            9 | 10 => self.wakers.drain(..).for_each(Waker::wake),
            11 => drop(self.lent.pop()),
            _ => self.trace.push(self.remote.dump().to_string()),
        }
    }

    fn join(&mut self, scope: Scope) {
        let name = self.members.len();
        self.members.push(self.remote.start_in(scope, move |co| member(co, name)));
    }
}

async fn member(co: Co, name: usize) {
    let _guard = co.defer(move |crowd| crowd.trace.push(format!("{name} ends")));
    let mut is_fixed = name.is_multiple_of(5);
    loop {
        let whim = co.with(|crowd| {
            crowd.trace.push(format!("{name} in {}", co.frame()));
            crowd.roll(crowd.calm * 22)
        });
        match whim {
            0..=3 => co.with(Crowd::meddle),
            4 => return,
            5 => resume_unwind(Box::new("a whim")),
            6 => co.sleep(0.05).await,
            7 => is_fixed = !is_fixed,
            8 => co.late_update().await,
            9 => co.until(|crowd| crowd.roll(3) == 0).await,
            10 => _ = co.timeout(0.2, pace(co, name)).await,
            11 => _ = co.race((pace(co, name), co.with(|crowd| crowd.bell))).await,
            12 => _ = co.race((pace(co, name), woken(co))).await,
            13 => _ = FuturesUnordered::from_iter([co.next_frame(), co.next_frame()]).count().await,
            14 => {
                let mut inner = Scheduler::new();
                inner.start(&mut (), async |co| {
                    loop {
                        co.next_frame().await
                    }
                });
                (0..3).for_each(|_| inner.frame(&mut (), 0.02));
            }
            15 => _ = co.branch(move |co| pace(co, name)),
            16 => lend(co, name).await,
            17 => {
                if let Some(wait) = co.with(|crowd| crowd.lent.pop()) {
                    wait.await;
                }
            }
            18 => _ = poll!(pin!(co.next_frame())),
            19 => co.sleep(0).await,
            20 => _ = select(pin!(pace(co, name)), pin!(co.sleep(0.1))).await,
            21 => _ = co.race((co.fixed_update(), pace(co, name))).await,
            _ => {}
        }
        match is_fixed {
            true => co.fixed_update().await,
            // Two lines, which a dump must tell apart.
            false if whim.is_multiple_of(2) => co.next_frame().await,
            false => co.next_frame().await,
        }
    }
}

async fn pace(co: Co, name: usize) {
    for _ in 0..15 {
        co.next_frame().await;
        co.with(|crowd| {
            crowd.trace.push(format!("{name} paces"));
        });
    }
}

/// Begins waits and leaves them with the crowd, where they still resume this coroutine.
async fn lend(co: Co, name: usize) {
    for _ in 0..6 {
        let mut wait = Box::pin(co.next_frame());
        _ = poll!(&mut wait);
        co.with(|crowd| crowd.lent.push(wait));
        futures::pending!();
        co.with(|crowd| {
            crowd.trace.push(format!("{name} has lent, in {}", co.frame()));
            crowd.lent.pop()
        });
    }
}

/// Has its coroutine resumed by foreign code, and never ends.
fn woken(co: Co) -> impl Future<Output = ()> {
    let mut has_asked = false;
    poll_fn(move |cx| {
        if !std::mem::replace(&mut has_asked, true) {
            co.with(|crowd| crowd.wakers.push(cx.waker().clone()));
        }
        Poll::Pending
    })
}

fn play(seed: u64, is_traced: bool) -> Vec<String> {
    set_tracing(is_traced);
    let mut scheduler = Scheduler::new();
    scheduler.set_logs_panics(false);
    let (root, outer) = (scheduler.root(), scheduler.new_scope(scheduler.root()));
    let crowd = &mut Crowd {
        remote: scheduler.remote(),
        dice: seed,
        calm: [2, 8, 40][seed as usize % 3],
        members: vec![],
        scopes: vec![root, outer, scheduler.new_scope(outer), scheduler.new_scope(root)],
        bell: scheduler.new_signal(),
        wakers: vec![],
        lent: vec![],
        trace: vec![],
    };
    (0..60).for_each(|name| crowd.join(crowd.scopes[name % 4]));
    for _ in 0..60 {
        scheduler.frame(crowd, 0.025);
        match crowd.roll(12) {
            0..=2 => crowd.meddle(),
            3 => scheduler.run_pass(crowd, Pass::Update),
            4 => scheduler.set_paused(root, false),
            _ => {}
        }
    }
    crowd.trace.push(scheduler.dump().to_string());
    scheduler.shutdown(crowd);
    crowd.trace.extend(scheduler.take_panics().iter().map(ToString::to_string));
    std::mem::take(&mut crowd.trace)
}

#[test]
fn a_crowd_does_the_same_with_and_without_the_shortcuts() {
    let mut events = 0;
    for seed in 0..200 {
        let (quick, plain) = (play(seed, false), play(seed, true));
        let agreed = quick.iter().zip(&plain).take_while(|(quick, plain)| quick == plain).count();
        assert_eq!(quick.get(agreed), plain.get(agreed), "seed {seed}, event {agreed}");
        events += agreed;
    }
    assert!(events > 200_000, "{events}");
}
