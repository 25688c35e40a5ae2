//! `--archive` and `--prelude`.

use crate::{folder, meanwhile, success};

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn the_archive_is_volume_0_and_a_program_knows_its_place_in_it() {
    let boot = r#"runpath("0:/lib/y"). print scriptpath(). print path()."#;
    let files = folder(&[("ship/boot/x.ks", boot), ("ship/lib/y.ks", "print 1.")]);
    let expected = success("1\nArchive:/boot/x.ks\nArchive:/\n");
    assert_eq!(meanwhile(&files, "run --archive ship ship/boot/x.ks", ""), expected);
    assert_eq!(meanwhile(&files, "repl --archive ship", "run \"lib/y\"."), success("1\n"));
    assert_eq!(meanwhile(&files, "run ship/boot/x.ks", "").status, 1);
    assert_eq!(meanwhile(&files, "run --archive nowhere ship/boot/x.ks", "").status, 2);
}

#[test]
fn a_prelude_supplies_statements_locks_and_triggers_and_keeps_its_locals() {
    let prelude = r#"local secret is 7. global mass is 0. lock altitude to secret.
        when mass = 1 then print "heavy".
        function stage { print "staged". }
        function add { parameter n. print "added " + n. }
        function buildlist { parameter what. return list(what). }"#;
    let main = "stage. add 3. list engines in e. print e[0]. list files in f. print f:length.
        set mass to 1. wait 0. wait 0. print altitude + later. print defined secret.";
    let files = folder(&[("p.ks", prelude), ("q.ks", "set later to altitude."), ("a.ks", main)]);
    let expected = "staged\nadded 3\nengines\n3\nheavy\n14\nFalse\n";
    assert_eq!(meanwhile(&files, "run --prelude p.ks --prelude q.ks a.ks", ""), success(expected));
    assert_eq!(meanwhile(&files, "repl --prelude p.ks", "stage."), success("staged\n"));
    assert_eq!(meanwhile(&files, "run --prelude nothing.ks a.ks", "").status, 2);
}

#[test]
fn the_tick_hook_runs_through_every_wait_and_its_error_is_reported() {
    let prelude = "set n to 0. function prelude_tick { parameter seconds.\nset n to n + 1 / (1 - floor(n / 99)). }";
    let main = "wait 1. print n. when true then { wait 0.2. print n. } wait 9.";
    let outcome =
        meanwhile(folder(&[("p.ks", prelude), ("a.ks", main)]), "run --prelude p.ks a.ks", "");
    assert_eq!((outcome.status, &*outcome.stdout), (1, "50\n61\n"));
    assert!(outcome.stderr.starts_with("error: p.ks:2:"), "{}", outcome.stderr);
}

#[test]
fn the_rocket_obeys_the_rocket_equation() {
    let test = r#"
        assert_equal(list(ship:mass, maxthrust, status, stage:number), list(9.5, 0, "PRELAUNCH", 3)).
        wait 1. assert_equal(altitude, 0).
        lock throttle to 1. stage.
        list engines in engines.
        wait until engines[0]:flameout.
        local burn is 4 * 250 * constant:g0 / 200.
        assert_near(missiontime, burn, 0.05).
        assert_near(ship:verticalspeed, constant:g0 * (250 * ln(9.5 / 5.5) - burn), 1).
        assert_equal(list(mass, ship:maxthrust, stage:liquidfuel), list(5.5, 0, 0)).
        unlock all. stage.
        assert_equal(list(mass, ship:availablethrust, stage:number), list(3.5, 60, 1)).
        assert_equal(ship:maxthrustat(1) + ship:availablethrustat(0), 120).
        local top is apoapsis.
        wait until verticalspeed < 0. assert_near(alt:radar, top, 0.01).
        toggle ag9. gear on. assert(ag9 and gear).
        wait until ship:status = "LANDED"."#;
    let outcome = meanwhile(folder(&[("a.ks", test)]), "test --prelude rocket a.ks", "");
    assert_eq!(outcome.status, 0, "{}", outcome.stdout);
}

#[test]
fn the_example_is_clean_and_flies() {
    assert_eq!(
        meanwhile(CRATE, "check --strict example preludes", ""),
        success("4 of 4 compiled\n")
    );
    let run = "run --archive example --prelude rocket example/boot/launch.ks";
    assert_eq!(
        meanwhile(CRATE, run, ""),
        success("[HUD] Stage 2\n[HUD] Stage 1\nCoasting to 80 km\n")
    );
    assert_eq!(meanwhile(CRATE, "test --prelude rocket example", "").status, 0);
}

#[test]
fn the_rocket_runs_a_usual_boot_file() {
    let boot = r#"wait until ship:unpacked and homeconnection:isconnected.
        core:doevent("Open Terminal"). core:part:getmodule("kOSProcessor"):doevent("Open Terminal").
        kuniverse:timewarp:cancelwarp(). switch to core:volume.
        set ship:control:mainthrottle to 1. stage. wait 1.
        print ship:orbit:apoapsis = apoapsis and apoapsis > 0."#;
    let outcome = meanwhile(folder(&[("a.ks", boot)]), "run --prelude rocket a.ks", "");
    assert_eq!(outcome, success("True\n"));
}

#[test]
fn the_rocket_hides_no_mistake_in_steering_or_in_a_listing() {
    for (source, complaint) in [
        ("lock steering to hedding(0, 90). wait 1.", "a.ks:1:18: there is no function `hedding`"),
        ("list engnes in all.", "engnes"),
    ] {
        let outcome = meanwhile(folder(&[("a.ks", source)]), "run --prelude rocket a.ks", "");
        assert_eq!(outcome.status, 1, "{source}");
        assert!(outcome.stderr.lines().next().unwrap().contains(complaint), "{}", outcome.stderr);
    }
}

#[test]
fn an_error_names_the_option_that_would_mend_it() {
    let files = folder(&[
        ("ship.ks", "print ship."),
        ("list.ks", "list engines."),
        ("boot/run.ks", r#"runpath("0:/lib/y")."#),
    ]);
    for (arguments, help) in [
        ("ship.ks", Some("`--prelude FILE` can stand in")),
        ("list.ks", Some("`--prelude FILE` can stand in")),
        ("--prelude rocket.ks ship.ks", Some("the built-in prelude is `rocket`")),
        ("boot/run.ks", Some("volume 0 is the folder `boot`, unless `--archive`")),
        ("--archive . boot/run.ks", None),
    ] {
        let stderr = meanwhile(&files, &format!("run {arguments}"), "").stderr;
        let found = stderr.split_once("help: ").map(|(_, help)| help);
        assert_eq!(found.is_some(), help.is_some(), "{stderr}");
        assert!(found.unwrap_or("").starts_with(help.unwrap_or("")), "{stderr}");
    }
}
