//! A CPU outlasts a bad delta, and a panic in any of the host's destructors.

use std::panic::{AssertUnwindSafe, catch_unwind, panic_any};
use std::time::Duration;

use meanwhile::{Detector, WaitTime};
use meanwhile_script::{Host, Status};

use crate::rig::{Rig, STEP, World, flying_host};

const DROPPED: &str = "the host panicked: dropped";

/// Panics when it is dropped, and also in the method that it names. It ends when the first number is 1.
#[derive(Clone)]
struct Awkward(String);

impl Detector<World> for Awkward {
    type Output = ();

    fn begin(&mut self, _: &mut World, _: WaitTime) {
        assert!(self.0 != "begin", "begun");
    }

    fn check(&mut self, world: &mut World, _: WaitTime) -> Option<()> {
        assert!(self.0 != "check", "checked");
        (world.numbers[0] == 1.0).then_some(())
    }

    fn cancel(&mut self, _: &mut World) {
        assert!(self.0 != "cancel", "cancelled");
    }
}

impl Drop for Awkward {
    fn drop(&mut self) {
        panic!("dropped");
    }
}

/// Holds the throttle, and then runs `source`.
fn flying(source: &str) -> Rig {
    let mut host = flying_host();
    host.waiting_function("awkward", |_: &mut World, fails_in: String| Awkward(fails_in))
        .function("throw", |_: &mut World| -> bool { panic_any(Awkward(String::new())) });
    let mut rig = Rig::new(&host);
    rig.start(&format!("lock throttle to 1. wait 0. {source}"));
    rig.ticks(1);
    rig
}

#[track_caller]
fn assert_released(rig: &Rig) {
    assert_eq!((rig.cpu.status(), &**rig.world.log.last().unwrap()), (Status::Ended, "None"));
}

#[test]
fn a_delta_that_never_ends_is_refused_and_time_goes_on() {
    let mut rig = Rig::new(&Host::new());
    rig.start("until false { wait 1. print time:seconds. }");
    for _ in 0..2 {
        for delta in [f64::INFINITY, f64::NAN, f64::MAX] {
            assert!(
                catch_unwind(AssertUnwindSafe(|| rig.cpu.tick(&mut rig.world, delta))).is_err()
            );
        }
        let longest =
            catch_unwind(AssertUnwindSafe(|| rig.cpu.tick(&mut rig.world, Duration::MAX)));
        assert!(longest.is_err());
        rig.ticks(60);
    }
    assert_eq!(rig.printed(), "1|2");
}

#[test]
fn waits_keep_their_length_after_the_largest_deltas() {
    let mut rig = Rig::new(&Host::new());
    rig.start("until false { wait 1. print 0. }");
    (0..4).for_each(|_| _ = rig.cpu.tick(&mut rig.world, 1.8e10).unwrap());
    rig.cpu.tick(&mut rig.world, f64::NEG_INFINITY).unwrap();
    assert_eq!(rig.printed(), "0|0|0");
    rig.ticks(149);
    assert_eq!(rig.printed(), "0|0");
}

#[test]
fn stop_drops_every_detector_and_releases_the_controls() {
    for (fails_in, why) in [("", DROPPED), ("cancel", "the host panicked: cancelled")] {
        let mut rig = flying(&format!(r#"when true then awkward(""). awkward("{fails_in}")."#));
        rig.ticks(3);
        let error = rig.cpu.stop(&mut rig.world).unwrap_err();
        assert_eq!(error.message(), format!("cancelling `awkward`: {why}"));
        assert_released(&rig);
        assert_eq!(rig.run("print 1."), "1");
    }
}

#[test]
fn a_destructor_that_panics_in_a_tick_is_a_script_error() {
    let cases = [
        (r#"awkward("")."#, format!("`awkward`: {DROPPED}")),
        (r#"awkward("begin")."#, "`awkward`: the host panicked: begun".into()),
        (r#"awkward("check")."#, "`awkward`: the host panicked: checked".into()),
        ("throw().", "`throw`: the host panicked: (a value that is not text)".into()),
    ];
    for (source, message) in cases {
        let mut rig = flying(source);
        rig.world.numbers[0] = 1.0;
        assert_eq!(rig.cpu.tick(&mut rig.world, STEP).unwrap_err().message(), message);
        assert_released(&rig);
    }
}

#[test]
fn a_clone_with_two_such_detectors_is_dropped_and_the_original_goes_on() {
    let mut rig = flying(r#"when true then awkward(""). awkward("")."#);
    rig.ticks(3);
    drop(rig.cpu.clone());
    assert_eq!(rig.ticks(1), Status::Running);
}
