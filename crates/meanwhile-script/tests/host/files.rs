//! The file functions. Each is tried in memory and on disk.

use std::io;

use meanwhile_script::{Entry, FolderVolume, Host, Limits, MemoryVolume, Volume};

use crate::folder::Scratch;
use crate::rig::Rig;

/// The archive holds 100 bytes, and so does volume 1, `Probe`.
fn on_both(test: impl Fn(&mut Rig)) {
    let scratch = Scratch::new();
    let on_disk = FolderVolume::with_capacity(&scratch.volume, 100).unwrap();
    for mut rig in [Rig::on(MemoryVolume::with_capacity(100)), Rig::on(on_disk)] {
        rig.cpu.add_volume("Probe", MemoryVolume::with_capacity(100));
        rig.run(
            r#"global function text { parameter p. return open(p):readall:string:trim. }
            global function names { parameter p. return open(p):lex:keys:join(","). }"#,
        );
        test(&mut rig);
    }
}

#[test]
fn paths_are_taken_apart_and_put_together() {
    let mut rig = Rig::new(&Host::new());
    rig.run(r#"set p to path("archive:lib/./old/../a.b.ks")."#);
    for (expression, expected) in [
        ("p", "Archive:/lib/a.b.ks"),
        (r#"p:segments:join("+") + p:length"#, "lib+a.b.ks2"),
        ("p:name + p:extension + p:hasextension + p:parent:hasextension", "a.b.ksksTrueFalse"),
        ("p:root", "Archive:/"),
        ("p:volume:name", "Archive"),
        (r#"p:changename("c")"#, "Archive:/lib/c"),
        (r#"p:changeextension("txt")"#, "Archive:/lib/a.b.txt"),
        (r#"p:parent:combine("x", "y/z")"#, "Archive:/lib/x/y/z"),
        (
            "list(p:root:isparent(p), p:isparent(p), p:isparent(p:root)):join(\"\")",
            "TrueFalseFalse",
        ),
        (r#"p = path("/lib/a.b.ks")"#, "True"),
        ("scriptpath()", "Archive:/test.ks"),
    ] {
        assert_eq!(rig.run(&format!("print {expression}.")), expected);
    }
    assert_eq!(
        rig.fail("print p:root:parent."),
        "`0:/` is the root of its volume, and has no parent"
    );
    assert_eq!(rig.fail("path(1)."), "expected a path, but found Scalar");
}

#[test]
fn a_file_is_made_written_read_and_cleared() {
    on_both(|rig| {
        let source = r#"set f to create("d/a.txt"). f:writeln("one"). print f:write("two"). log 3 to f.
            print f:name + f:size + f:extension + f:isfile + f:typename. set c to f:readall.
            print c:length + c:type + c:empty + c:binary[0]. for line in c print line.
            set lines to c:iterator. lines:next. print lines:value.
            f:clear(). print f:readall:type + f:readall:empty. f:write(c). print f:size. print open("none")."#;
        assert_eq!(
            rig.run(source),
            "True|a.txt9txtTrueVolumeFile|9ASCIIFalse111|one|two3|one|TOOSHORTTrue|9|False"
        );
        assert_eq!(rig.fail(r#"create("D/A.txt")."#), "`0:/d/a.txt` already exists");
        assert_eq!(rig.fail(r#"log 1 to "d"."#), "`0:/d` is a folder, not a file");
        assert_eq!(rig.fail(r#"log 1 to "d/a.txt/b"."#), "`0:/d/a.txt` is a file, not a folder");
    });
}

#[test]
fn folders_are_entered_listed_and_deleted() {
    on_both(|rig| {
        let source = r#"createdir("a/b"). cd("a"). log 1 to z.ks. print path(). for it in open("") print it.
            list files in found. print found[0]:isfile. print exists("z"). chdir("..").
            print deletepath("a"). print deletepath("a"). print archive:files:length + archive:freespace."#;
        assert_eq!(rig.run(source), "Archive:/a|b|z.ks|False|True|True|False|100");
        assert_eq!(rig.fail(r#"cd("a")."#), "there is no folder `0:/a`");
        assert_eq!(
            rig.fail(r#"deletepath("/")."#),
            "`0:/` is the root of its volume, and cannot be deleted"
        );
    });
}

#[test]
fn volumes_are_switched_to_renamed_and_listed() {
    on_both(|rig| {
        let source = r#"switch to 1. set disk to volume(). set disk:name to "Lander". log 1 to "lander:/a".
            disk:createdir("d"). disk:create("d/b"). print disk:exists("d/b") + "" + archive:exists("d/b").
            print disk:open("a"):size + "/" + disk:freespace + "/" + disk:capacity. print disk:delete("d/b").
            print disk:renameable + "" + archive:renameable. list volumes in every. print every[1] = volume("LANDER").
            print disk:root:list:keys:join(",")."#;
        assert_eq!(rig.run(source), "TrueFalse|2/98/100|True|TrueFalse|True|a,d");
        let listed = rig.run("list. list volumes.");
        let listed = Vec::from_iter(listed.split_whitespace()).join(" ");
        assert_eq!(listed, "1:/|a 2|d <DIR>|Free space: 98|0 Archive 100|1* Lander 100");
        assert_eq!(rig.fail("switch to 2."), "there is no volume `2`");
        assert_eq!(rig.fail(r#"set archive:name to "x"."#), "the archive cannot be renamed");
    });
}

#[test]
fn files_and_folders_are_copied_and_moved() {
    on_both(|rig| {
        rig.run(r#"log "A" to "d/a.ks". log "B" to "d/e/b". log "C" to c."#);
        for (source, expected) in [
            (r#"copypath("d/a", "1:"). print names("1:")."#, "a.ks"),
            (r#"copypath("c", "1:/a.ks"). print text("1:/a.ks")."#, "C"),
            (
                r#"copypath("d", "x/y"). copypath("d", "x"). print text("x/y/e/b") + names("x")."#,
                "Bd,y",
            ),
            (r#"movepath("x", "z/w"). print names("") + text("z/w/d/e/b")."#, "c,d,zB"),
            (r#"movepath("z/w", "1:"). print names("z") + text("1:/w/y/a.ks")."#, "A"),
            (
                r#"movepath("c", "c"). movepath("c", ""). movepath("d", "d"). print text("c") + names("d")."#,
                "Ca.ks,e",
            ),
            (r#"movepath("c", "d/a.ks"). print text("d/a.ks") + exists("c")."#, "CFalse"),
        ] {
            assert_eq!(rig.run(source), expected, "{source}");
        }
        assert_eq!(
            rig.fail(r#"copypath("d", "d/e")."#),
            "the folder `0:/d` cannot go inside itself"
        );
        assert_eq!(rig.fail(r#"copypath("d", "1:/a.ks")."#), "`1:/a.ks` is a file, not a folder");
        assert_eq!(rig.fail(r#"movepath("none", "d")."#), "there is no file or folder `0:/none`");
    });
}

#[test]
fn a_full_volume_refuses_a_write_and_loses_nothing() {
    on_both(|rig| {
        let source = r#"set f to create("a"). print f:write("":padleft(100)). print f:write("x"). log 1 to "1:/b"."#;
        assert_eq!(rig.run(source), "True|False");
        let full = "the volume is full: the limit is 100 bytes";
        assert_eq!(rig.fail("log 1 to f."), format!("cannot write `0:/a`: {full}"));
        assert_eq!(
            rig.fail("writejson(list(1, 2, 3, 4), f)."),
            format!("cannot write `0:/a`: {full}")
        );
        assert_eq!(rig.fail(r#"movepath(f, "1:")."#), format!("cannot write `1:/a`: {full}"));
        assert_eq!(rig.run(r#"movepath(f, "b"). print open("b"):size + names("")."#), "100b");
    });
}

#[test]
fn programs_are_run_and_compiled_by_any_spelling() {
    on_both(|rig| {
        let source = r#"log "print scriptpath()." to "Lib/Where.ks". runoncepath("lib/where"). runoncepath("LIB/WHERE.KS").
            compile "lib/where". runpath("lib/where.ksm"). compile "lib/where" to "1:/w". runpath("1:/w")."#;
        assert_eq!(rig.run(source), "Archive:/Lib/Where.ks|Archive:/Lib/Where.ksm|Probe:/w.ksm");
        let error = rig.try_run(r#"log "print (." to bad.ks. compile bad."#).unwrap_err();
        assert_eq!(
            (error.file(), &*rig.run(r#"print exists("bad.ksm")."#)),
            (Some("0:/bad.ks"), "False")
        );
    });
}

#[test]
fn json_is_written_and_read() {
    let source =
        r#"print writejson(list(1, "a"), "d/x.json"):name. print readjson("D/X.json"):join("")."#;
    assert_eq!(Rig::on(MemoryVolume::new()).run(source), "x.json|1a");
}

#[test]
fn old_commands_name_their_replacements() {
    let mut rig = Rig::new(&Host::new());
    for (source, new) in
        [("copy a to 1.", "copypath"), ("rename a to b.", "movepath"), ("delete a.", "deletepath")]
    {
        assert!(rig.fail(source).contains(new));
    }
    assert_eq!(rig.fail("edit a."), "`edit` needs an editor, and this host has none");
}

#[test]
fn sizes_and_counts_are_limited() {
    let (mut limits, mut volume) = (Limits::default(), MemoryVolume::new());
    limits.file_size = 10;
    volume.write("big", &[b' '; 11]).unwrap();
    let mut rig = Rig::with_limits(&Host::new(), limits);
    rig.cpu.add_volume("Archive", volume.clone());
    assert_eq!(rig.run(r#"log 123456789 to a. print open("a"):readall:length."#), "10");
    assert_eq!(rig.fail(r#"log "" to a."#), "`0:/a` is too large at 11 bytes: the limit is 10");
    assert_eq!(rig.fail("run big."), "`0:/big` is too large at 11 bytes: the limit is 10");

    rig.run(&format!(r#"path("{}"). path("{}")."#, "a".repeat(1024), "a/".repeat(32)));
    assert!(rig.fail(&format!(r#"path("{}")."#, "a".repeat(1025))).contains("too long"));
    assert!(rig.fail(&format!(r#"path("{}")."#, "a/".repeat(33))).contains("too deep"));
    assert!(
        rig.fail(r#"createdir("n"). until false { movepath("n", "m/n"). movepath("m", "n"). }"#)
            .contains("too deep")
    );

    rig.run(r#"deletepath("n"). deletepath("m")."#);
    (3..10_000).for_each(|name| volume.write(&name.to_string(), b"").unwrap());
    rig.run(r#"create("last")."#);
    assert!(rig.fail(r#"createdir("more")."#).ends_with("the limit is 10000 files and folders"));
}

#[test]
fn work_on_files_is_charged() {
    let mut volume = MemoryVolume::new();
    volume.write("big", &vec![0; 640_000]).unwrap();
    let source = r#"open("big"):readall. print time:seconds >= 0.98."#;
    assert_eq!(Rig::on(volume).run(source), "True");
}

#[test]
fn a_volume_that_was_added_twice_loses_nothing_in_a_move() {
    let volume = MemoryVolume::new();
    let mut rig = Rig::on(volume.clone());
    rig.cpu.add_volume("Same", volume);
    assert_eq!(rig.run(r#"log 1 to "d/a". movepath("d", "1:"). print open("d/a"):size."#), "2");
}

/// The least that a volume can be.
struct Rom;

impl Volume for Rom {
    fn list(&mut self, _: &str) -> io::Result<Vec<Entry>> {
        Ok(vec![Entry::file("boot.ks", 8), Entry::file("Twin", 0), Entry::file("twin", 0)])
    }

    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        assert!(path == "boot.ks", "worn out");
        Ok(b"print 7.".to_vec())
    }
}

#[test]
fn a_volume_needs_only_to_list_and_read() {
    let mut rig = Rig::on(Rom);
    assert_eq!(rig.run(r#"run BOOT. print open("Twin"). print archive:files:length."#), "7|Twin|2");
    assert_eq!(rig.fail("log 1 to boot.ks."), "cannot write `0:/boot.ks`: the volume is read-only");
    assert_eq!(rig.fail(r#"open("TWIN")."#), "`0:/TWIN` could be `Twin` or `twin`");
    assert_eq!(rig.fail("run twin."), "cannot read `0:/twin`: the host panicked: worn out");
}
