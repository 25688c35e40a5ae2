//! A CPU that is ticked by hand.

use std::time::Duration;

use meanwhile_script::{Cpu, Host, Program, Status};

use crate::rig::{Rig, STEP, flying_host};

#[test]
fn time_begins_at_zero_and_a_second_is_50_ticks() {
    let mut rig = Rig::new(&Host::new());
    rig.start("print time:seconds.\nwait 1. print time:seconds.");
    assert_eq!((rig.ticks(50), &*rig.printed()), (Status::Running, "0"));
    assert_eq!((rig.cpu.now(), rig.cpu.sleeps_until()), (STEP * 49, Some(Duration::from_secs(1))));
    assert_eq!(rig.cpu.describe(), "test.ks:2: waiting until 1 s");
    assert_eq!((rig.ticks(1), &*rig.printed()), (Status::Ended, "1"));
}

#[test]
fn the_host_calls_a_function_and_the_program_goes_on() {
    let mut rig = Rig::new(&flying_host());
    rig.start(
        "global function twice { parameter x. return 2 * x. } global function slow { reach(5). }
        global function endless { until false {} } wait 1. print 1.",
    );
    rig.ticks(1);
    assert_eq!(rig.cpu.call::<u8>(&mut rig.world, "Twice", &[4.into()]).unwrap(), 8);
    let mut refusal =
        |name| rig.cpu.call::<()>(&mut rig.world, name, &[]).unwrap_err().message().to_owned();
    assert_eq!(refusal("slow"), "a function that the host is waiting for cannot wait");
    assert_eq!(refusal("endless"), "the call did not end within 1000000 instructions");
    assert_eq!(refusal("absent"), "there is no global function `absent`");
    assert_eq!(rig.world.log, ["begin 5", "cancel 5"]);
    assert_eq!((rig.ticks(50), &*rig.printed()), (Status::Ended, "1"));
}

#[test]
fn an_interrupt_runs_in_the_next_tick_and_may_wait() {
    let mut rig = Rig::new(&Host::new());
    rig.start("function hit { parameter n. print n. wait 0.1. print time:seconds. } wait 1.");
    rig.ticks(5);
    rig.cpu.interrupt("hit", &["ouch".into()]).unwrap();
    assert_eq!(rig.cpu.sleeps_until(), None);
    assert_eq!((rig.ticks(10), &*rig.printed()), (Status::Running, "ouch|0.2"));
}

#[test]
fn a_reboot_restarts_the_program_with_its_arguments_and_no_globals() {
    let mut rig = Rig::new(&flying_host());
    let source = "parameter name. print name + (defined seen). set seen to 1.
        if time:seconds > 0 shutdown. lock throttle to 1. wait 0. reboot.";
    rig.cpu
        .start(&mut rig.world, &Program::compile("boot.ks", source).unwrap(), &["a".into()])
        .unwrap();
    let statuses = [(); 3].map(|()| rig.cpu.tick(&mut rig.world, STEP).unwrap());
    assert_eq!(statuses, [Status::Running, Status::Rebooting, Status::ShutDown]);
    assert_eq!(rig.printed(), "aFalse|aFalse");
    assert_eq!(rig.world.log, ["Some(1.0)", "None"]);
}

#[test]
fn a_prompt_keeps_its_variables_and_triggers_between_lines() {
    let mut rig = Rig::new(&Host::new());
    rig.cpu.start_line("prompt", r#"local x is 1. when x = 2 then print "two"."#).unwrap();
    assert_eq!(rig.ticks(3), Status::Idle);
    assert!(rig.cpu.start_line("prompt", "if x {").unwrap_err().is_incomplete());
    rig.cpu.start_line("prompt", "set x to x + 1.").unwrap();
    assert!(
        rig.cpu.start_line("prompt", "print 0.").unwrap_err().message().contains("still running")
    );
    assert_eq!((rig.ticks(2), &*rig.printed()), (Status::Ended, "two"));
}

#[test]
fn a_cpu_with_no_devices_drops_output_and_has_an_archive_of_its_own() {
    let source =
        r#"print 1. clearscreen. log "x" to a. set size to open("a"):size + terminal:width."#;
    let (mut cpu, program) = (Cpu::new(&Host::new()), Program::compile("a.ks", source).unwrap());
    let run = |cpu: &mut Cpu<()>| {
        cpu.start(&mut (), &program, &[]).unwrap();
        assert_eq!(cpu.tick(&mut (), STEP).unwrap(), Status::Ended);
        cpu.global::<u32>("size").unwrap()
    };
    assert_eq!([run(&mut cpu), run(&mut cpu.clone()), run(&mut cpu)], [52, 54, 54]);
    assert_eq!(cpu.global::<u32>("none").unwrap_err().message(), "there is no global `none`");
}
