//! Our costs beside the least that the job could take, and beside themselves at another size.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::future::poll_fn;
use std::hint::black_box;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use super::workloads::{self, BATCH, NAPPERS};
use super::{Contender, STEP, nap};
use crate::heap;
use crate::measure::{best_of, time_each};
use crate::table::{Table, Target};

type Ours = super::Meanwhile<false>;
type Boxed = Pin<Box<dyn Future<Output = ()>>>;

fn pend_once() -> impl Future<Output = ()> {
    let mut has_waited = false;
    poll_fn(
        move |_| {
            if std::mem::replace(&mut has_waited, true) { Poll::Ready(()) } else { Poll::Pending }
        },
    )
}

fn is_pending(future: &mut Boxed) -> bool {
    future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending()
}

fn bare_resume() -> impl FnMut() -> f64 {
    let count = Rc::new(Cell::new(0_u64));
    let counting = |count: Rc<Cell<u64>>| -> Boxed {
        Box::pin(async move {
            while count.get() != u64::MAX {
                count.set(count.get() + 1);
                pend_once().await;
            }
        })
    };
    let mut futures: Vec<_> = (0..BATCH).map(|_| counting(count.clone())).collect();
    move || {
        time_each(|| {
            (0..50)
                .for_each(|_| black_box(&mut futures).iter_mut().for_each(|it| _ = is_pending(it)));
            count.take()
        })
    }
}

fn bare_churn() -> impl FnMut() -> f64 {
    let (count, mut futures) = (Rc::new(Cell::new(0_u64)), Vec::new());
    move || {
        time_each(|| {
            for _ in 0..20 {
                for _ in 0..BATCH {
                    let count = count.clone();
                    let mut future: Boxed = black_box(Box::pin(async move {
                        pend_once().await;
                        count.set(count.get() + 1);
                    }));
                    is_pending(&mut future);
                    futures.push(future);
                }
                futures.retain_mut(is_pending);
            }
            count.take()
        })
    }
}

fn bare_timers() -> impl FnMut() -> f64 {
    let nap = |seed: &mut u64| nap(seed).as_nanos() as u64;
    let (mut seeds, mut now): (Vec<_>, _) = ((0..NAPPERS).collect(), 0);
    let mut timers: BinaryHeap<_> =
        seeds.iter_mut().zip(0_usize..).map(|(seed, id)| Reverse((nap(seed), id))).collect();
    move || {
        time_each(|| {
            let mut wakes = 0;
            for _ in 0..60 {
                now += STEP.as_nanos() as u64;
                while let Some(&Reverse((_, id))) = timers.peek().filter(|timer| timer.0.0 <= now) {
                    timers.pop();
                    timers.push(Reverse((now + nap(&mut seeds[id]), id)));
                    wakes += 1;
                }
            }
            wakes
        })
    }
}

pub fn run(table: &mut Table) {
    let mut row = |name: &str,
                   beside,
                   most,
                   mut ours: Box<dyn FnMut() -> f64>,
                   mut other: Box<dyn FnMut() -> f64>| {
        let [ours, other] = best_of([&mut ours, &mut other]);
        table.compare(&format!("Core: {name}"), "ns", ours, (beside, other), Target::Ratio(most));
    };
    let bare = "a bare loop of futures";
    row("a resume", bare, 4.0, Box::new(workloads::resume::<Ours>(BATCH)), Box::new(bare_resume()));
    row(
        "start, wait and end",
        bare,
        2.5,
        Box::new(workloads::churn::<Ours>()),
        Box::new(bare_churn()),
    );
    row(
        "a timer",
        "a bare binary heap",
        1.5,
        Box::new(workloads::timers::<Ours>()),
        Box::new(bare_timers()),
    );
    let [many, few] = [1_000_000, 10].map(|count| Box::new(workloads::sleepers::<Ours>(count)));
    row("a frame with 1,000,000 asleep", "one with 10", 1.3, many, few);
    let [many, few] = [100_000, 10_000].map(|count| Box::new(workloads::stop::<Ours>(count)));
    row("a stop among 100,000", "one among 10,000", 2.0, many, few);

    let mut steady = Ours::default();
    (0..BATCH).for_each(|_| steady.start_counting());
    (0..2).for_each(|_| steady.frame());
    let allocations = heap::allocations(|| (0..100).for_each(|_| steady.frame()));
    table.limit("Core: 100 steady frames", "allocations", allocations, 0.0);
    table.limit("Core: a sleeper", "bytes", workloads::bytes::<Ours>()(), 150.0);
}
