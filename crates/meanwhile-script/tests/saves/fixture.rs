//! `format-1.bin` is a save of `everything.ks`, and is never made again: every later version must load
//! it, and go on as `format-1.out` says.

use meanwhile_script::{Cpu, Host, Limits, Object, Program, SavedCpu, Status, Value};

use crate::rig::{Rig, host, play_reloading, resealed};

pub(crate) const FORMAT_1: &[u8] = include_bytes!("format-1.bin");

pub(crate) fn limits() -> Limits {
    let mut limits = Limits::default();
    (limits.memory, limits.instructions_per_call) = (256 << 10, 2_000);
    limits
}

pub(crate) fn everything() -> Rig {
    let mut rig = Rig::new(&host(), limits(), &[]);
    let program = Program::compile("everything.ks", include_str!("everything.ks")).unwrap();
    let given = Value::List(vec![
        Value::Lexicon(vec![("k".into(), Value::List(vec![1.into(), true.into()]))]),
        Value::Vector([1.0, 2.0, 3.0]),
        Object::new("Door", 9).into(),
        Value::Direction([4.0, 5.0, 6.0]),
    ]);
    rig.cpu.set_id(77);
    rig.cpu.seed_random(5).unwrap();
    rig.cpu.start(&mut rig.log, &program, &[given]).unwrap();
    rig
}

/// All that happens from here on, with its tick, and then the error that it ends in.
fn rest(mut rig: Rig) -> String {
    let mut trace = format!("{} at {:?}: {}\n", rig.cpu.id(), rig.cpu.now(), rig.cpu.describe());
    rig.log.clear();
    for tick in 0..1_000 {
        let status = rig.tick();
        trace.extend(rig.log.drain(..).map(|line| format!("{tick}: {line}\n")));
        match status {
            Ok(status) => assert_eq!(status, Status::Running),
            Err(error) => return format!("{trace}{error}\n"),
        }
    }
    panic!("it did not end: {trace}");
}

#[test]
fn format_1_loads_and_goes_on() {
    let mut rig = Rig::empty();
    rig.cpu.load(&SavedCpu::from_bytes(FORMAT_1).unwrap()).unwrap();
    // When it was recorded, a path was wrongly printed with its volume's number.
    assert_eq!(rest(rig), include_str!("format-1.out").replace("0:/lib", "Archive:/lib"));
}

/// Both files are saves of `value-keys.ks`, in its `wait`.
#[test]
fn vectors_and_times_are_found_as_keys_in_every_format() {
    for save in [&include_bytes!("format-1-value-keys.bin")[..], include_bytes!("format-2.bin")] {
        let (log, ended) = play_reloading(|| {
            let mut rig = Rig::empty();
            rig.cpu.load(&SavedCpu::from_bytes(save).unwrap()).unwrap();
            rig
        });
        assert_eq!(ended, Ok(Status::Ended));
        let values = "grid,0,1,again,3,4,5,6,7,8,9,10,11,kept";
        assert_eq!(log, ["kept 11 False grid", values, "True True 2"]);
    }
}

#[test]
fn every_kind_of_value_and_wait_survives_at_every_tick() {
    let (_, ended) = play_reloading(everything);
    assert_eq!(
        ended.unwrap_err().line(),
        Some(include_str!("everything.ks").lines().count() as u32)
    );
}

/// x86-64 and `wasm32` both gave this save, which has the heap's counts of bytes in it.
#[test]
fn a_save_has_the_same_bytes_on_every_platform() {
    let source = "set l to list(). until false l:add(list(queue(1), uniqueset(1), pidloop(), r(1, 2, 3), path())).";
    let mut limits = Limits::default();
    limits.memory = 1 << 18;
    let mut cpu = Cpu::with_limits(&Host::new(), limits);
    cpu.start(&mut (), &Program::compile("test.ks", source).unwrap(), &[]).unwrap();
    while cpu.tick(&mut (), std::time::Duration::from_millis(20)) == Ok(Status::Running) {}
    // Format 2 differs in nothing that it holds.
    let mut bytes = cpu.save().unwrap().as_bytes().to_vec();
    bytes[8] = 1;
    assert_eq!(
        format!("{:?}", resealed(bytes).unwrap()),
        "SavedCpu(106596 bytes, checksum [96, f7, d8, 4b])"
    );
}
