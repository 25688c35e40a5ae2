use meanwhile::Scheduler;
use meanwhile::durable::Routine;

use crate::tracing_switch::{RESUMES, set_tracing};

async fn pace<W: 'static>(co: meanwhile::Co<W>, frames: u32) {
    for _ in 0..frames {
        co.next_frame().await;
    }
}

/// Nothing that an earlier wait has left in the slot, such as a number of a coroutine, earns a seat.
#[test]
fn next_frame_sits_out_its_frame_whatever_was_awaited_before() {
    for sleepers in 0..100 {
        let (mut scheduler, mut frames) = (Scheduler::new(), vec![]);
        (0..sleepers).for_each(|_| _ = scheduler.start(&mut frames, |co| co.sleep(1_000)));
        scheduler.start(&mut frames, async |co| {
            co.start(|co| co.next_frames(3)).await;
            co.fixed_update().await;
            co.with(|frames| frames.push(co.frame()));
            co.next_frame().await;
            co.with(|frames| frames.push(co.frame()));
        });
        (0..20).for_each(|_| _ = scheduler.start(&mut frames, |co| pace(co, 1_000)));
        scheduler.start(&mut frames, |co| pace(co, 3));
        (0..8).for_each(|_| scheduler.frame(&mut frames, 0.02));
        assert_eq!(frames, [4, 5], "beside {sleepers} sleepers");
    }
}

#[test]
fn neither_a_dump_nor_tracing_changes_the_bytes_of_a_save() {
    let save_with = |each_frame: fn(&Scheduler<()>)| {
        let (mut scheduler, nap) = (Scheduler::new(), Routine::new("nap", 1));
        scheduler.register_routine(nap, async |co, ()| co.sleep(100).await);
        scheduler.start_routine(&mut (), nap, ());
        for place in 0..20 {
            scheduler.start(&mut (), async move |co| {
                co.set_transient();
                pace(co, if place == 5 { 3 } else { 1_000 }).await;
            });
        }
        for _ in 0..8 {
            scheduler.frame(&mut (), 0.02);
            each_frame(&scheduler);
        }
        scheduler.save().unwrap()
    };
    let unwatched = save_with(|_| ());
    assert!(save_with(|scheduler| drop(scheduler.dump())) == unwatched);
    assert!(save_with(|_| set_tracing(true)) == unwatched);
}

#[test]
fn a_scheduler_inside_a_coroutine_does_not_take_its_wait() {
    let (mut outer, mut resumes) = (Scheduler::new(), 0);
    outer.start(&mut resumes, async |co| {
        loop {
            co.next_frame().await;
            co.with(|resumes| {
                let mut inner = Scheduler::<u32>::new();
                inner.start(resumes, async |co| {
                    co.next_frame().await;
                    co.with(|resumes| *resumes += 1);
                });
                inner.frame(resumes, 0.02);
            });
        }
    });
    (0..4).for_each(|_| outer.frame(&mut resumes, 0.02));
    assert_eq!(resumes, 4);
}

#[test]
fn a_load_survives_seated_bodies_that_panic_when_dropped() {
    struct Fragile;
    impl Drop for Fragile {
        fn drop(&mut self) {
            panic!("in a destructor");
        }
    }
    let mut scheduler = Scheduler::<()>::new();
    let save = scheduler.save().unwrap();
    for _ in 0..3 {
        scheduler.start(&mut (), async |co| {
            let _fragile = Fragile;
            pace(co, 1_000).await;
        });
    }
    (0..3).for_each(|_| scheduler.frame(&mut (), 0.02));
    scheduler.load(&save).unwrap();
    assert!(scheduler.is_empty());
}

#[test]
fn seated_coroutines_have_spans_as_soon_as_tracing_is_on() {
    set_tracing(false);
    let mut scheduler = Scheduler::<()>::new();
    (0..3).for_each(|_| _ = scheduler.start(&mut (), |co| pace(co, 1_000)));
    (0..3).for_each(|_| scheduler.frame(&mut (), 0.02));
    set_tracing(true);
    (0..2).for_each(|_| scheduler.frame(&mut (), 0.02));
    assert_eq!(RESUMES.get(), 6);
}
