//! Paths and files as values.

use std::time::Duration;

use meanwhile_script::{
    Cpu, Host, Limits, MemoryTerminal, MemoryVolume, Object, Program, Status, Value, Volume,
};

use crate::script::{fails, prints};

/// The output and the ticks of a script that has 2,000 `parts`, and a file that is not UTF-8.
fn run_in_game(source: &str) -> (String, u32) {
    let mut host = Host::new();
    host.variable("parts", |_| (0..2000).map(|id| Object::new("Part", id)).collect::<Value>());
    let (mut volume, terminal) = (MemoryVolume::new(), MemoryTerminal::new());
    volume.write("blob", &[0, 255, 34, 128]).unwrap();
    let mut cpu = Cpu::with_limits(&host, Limits::default());
    cpu.set_terminal(terminal.clone());
    cpu.add_volume("Archive", volume);
    cpu.start(&mut (), &Program::compile("test.ks", source).unwrap(), &[]).unwrap();
    let mut ticks = 0;
    while cpu.tick(&mut (), Duration::from_millis(20)).unwrap() == Status::Running {
        ticks += 1;
    }
    (terminal.output(), ticks)
}

#[test]
fn host_objects_and_paths_are_as_cheap_as_other_keys() {
    let fill = |key: &str| {
        run_in_game(&format!(
            r#"set s to uniqueset(). set n to 0.
            for pass in range(2) for part in parts {{
                set n to mod(n + 1, 2000). set place to path("f" + n). s:add({key}).
            }}
            print s:length."#
        ))
    };
    let (_, with_numbers) = fill("n");
    for key in ["part", "place"] {
        let (length, ticks) = fill(key);
        assert_eq!(length, "2000\n");
        assert!(ticks < 2 * with_numbers, "{key}: {ticks} ticks, and {with_numbers} with numbers");
    }
}

#[test]
fn paths_and_contents_come_back_from_json() {
    let source = r#"log "é""" to "a.txt".
        writejson(list(path("d/e.ks"), open("a.txt"):readall, open("blob"):readall), "x.json").
        set back to readjson("x.json").
        for it in back print it:typename + it:isserializable.
        print back[0]. print back[1]:string:trim. print back[2]:binary:join(" ")."#;
    let expected =
        "PathTrue\nFileContentTrue\nFileContentTrue\nArchive:/d/e.ks\né\"\n0 255 34 128\n";
    assert_eq!(run_in_game(source).0, expected);
}

#[test]
fn json_cannot_make_a_bad_path_or_a_bad_byte() {
    let read = |json: &str| format!(r#"log "{}" to x. readjson(x)."#, json.replace('\'', "\"\""));
    fails(&read("{'path': '0:/../a', '$type': 'PathValue'}"), "leads out of its volume");
    fails(&read("{'bytes': 'Ā', '$type': 'FileContent'}"), "not a byte");
}

#[test]
fn a_file_name_may_have_the_characters_that_windows_allows() {
    prints(r#"set f to "a" + char(127) + char(128). log "print 1." to f. runpath(f)."#, "1");
    fails(r#"log 1 to "a" + char(31)."#, "cannot be the name of a file");
}
