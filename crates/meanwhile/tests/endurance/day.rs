use crate::heap::live_bytes;
use crate::room::{FRAMES_AN_HOUR, Room};

const EVENTS: [&str; 17] = [
    "alarm",
    "arrived",
    "calmed",
    "changed level",
    "died",
    "fell silent",
    "fought",
    "hit",
    "idled",
    "ran",
    "rested",
    "saw",
    "shot",
    "spawned",
    "spoke",
    "stopped",
    "stunned",
];

/// The most that the heap held after any frame of the next hour. Every hour has the same dice, so
/// that none needs more memory by chance.
fn peak_of_an_hour(room: &mut Room) -> isize {
    room.rematch(1);
    let sizes = (0..FRAMES_AN_HOUR).map(|_| {
        room.frame();
        live_bytes()
    });
    sizes.max().unwrap()
}

#[test]
fn memory_is_flat_after_the_first_hour_of_a_day() {
    let before = live_bytes();
    let mut room = Room::new(1);
    let peaks = [(); 24].map(|()| peak_of_an_hour(&mut room) - before);

    let Room { scheduler, world, .. } = &mut room;
    assert_eq!(scheduler.time(scheduler.root()).unwrap().now.as_secs(), 24 * 3_600);
    for event in EVENTS {
        assert!(world.count(event) >= 48, "too few of `{event}`: {:?}", world.counts);
    }

    // The first hour begins with an empty room, so its busiest moment is not quite the others'.
    assert!(peaks[1] <= peaks[0] + peaks[0] / 100, "bytes by the hour: {peaks:?}");
    assert_eq!(peaks[2..].iter().max(), Some(&peaks[1]), "bytes by the hour: {peaks:?}");

    scheduler.shutdown(world);
    assert_eq!((world.count("died"), world.active_states), (world.count("spawned"), 0));
    assert_eq!(world.count("fell silent"), world.count("spoke"));
    drop(room);
    assert_eq!(live_bytes(), before);
}
