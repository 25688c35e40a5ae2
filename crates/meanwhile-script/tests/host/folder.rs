//! A folder on disk: nothing outside it can be reached, and files from Windows work.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};

use meanwhile_script::{FolderVolume, Volume};

use crate::rig::Rig;

/// A temporary folder that has the folder `volume`, and beside it `outside.ks`.
pub(crate) struct Scratch {
    top: PathBuf,
    pub(crate) volume: PathBuf,
}

const OUTSIDE: &str = "print \"outside\".";

impl Scratch {
    pub(crate) fn new() -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name = format!(
            "meanwhile-host-{}-{}",
            std::process::id(),
            COUNT.fetch_add(1, Ordering::Relaxed)
        );
        let top = std::env::temp_dir().join(name);
        fs::create_dir_all(top.join("volume")).unwrap();
        fs::write(top.join("outside.ks"), OUTSIDE).unwrap();
        Self { volume: top.join("volume"), top }
    }

    fn rig(&self) -> Rig {
        let mut rig = Rig::on(FolderVolume::new(&self.volume).unwrap());
        rig.run("log 1 to inside.");
        rig
    }

    fn assert_outside_is_untouched(&self) {
        assert_eq!(fs::read_dir(&self.top).unwrap().count(), 2);
        assert_eq!(fs::read_to_string(self.top.join("outside.ks")).unwrap(), OUTSIDE);
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.top);
    }
}

/// Every use of the path `p`.
const USES: [&str; 13] = [
    "runpath(p).",
    "open(p).",
    "exists(p).",
    "cd(p).",
    "create(p).",
    "createdir(p).",
    "log 1 to p.",
    "writejson(list(), p).",
    "readjson(p).",
    "deletepath(p).",
    "copypath(p, \"copy\").",
    "movepath(\"inside\", p).",
    "archive:open(p).",
];

#[track_caller]
fn assert_refused(rig: &mut Rig, path: &str, reason: &str) {
    rig.cpu.set_global("p", path).unwrap();
    for source in USES {
        let message = rig.fail(source);
        assert!(message.contains(reason), "{source} with {path}: {message}");
    }
}

#[test]
fn a_path_cannot_climb_out() {
    let scratch = Scratch::new();
    let mut rig = scratch.rig();
    for path in ["..", "../outside.ks", "/../outside.ks", "a/../../outside.ks", "../volume/inside"]
    {
        assert_refused(&mut rig, path, "leads out of its volume");
    }
    assert_refused(&mut rig, "..\\outside.ks", "backslash");
    assert_refused(&mut rig, "C:/outside.ks", "`C");
    assert_refused(&mut rig, "a/b:stream", "cannot be the name");
    assert_refused(&mut rig, "a\0b", "cannot be the name");
    assert!(rig.fail(r#"path("a"):combine("..", "..")."#).contains("leads out"));
    assert!(rig.fail(r#"path("0:/../outside.ks")."#).contains("leads out"));
    assert!(rig.fail(r#"path("a"):changename("..")."#).contains("cannot be the name"));
    assert!(rig.fail(r#"path("a"):changeextension("/../..")."#).contains("cannot be the name"));
    scratch.assert_outside_is_untouched();
}

#[test]
fn the_volume_refuses_such_paths_by_itself() {
    let scratch = Scratch::new();
    let (mut volume, absolute) =
        (FolderVolume::new(&scratch.volume).unwrap(), scratch.top.join("outside.ks"));
    for path in ["../outside.ks", "..", "..\\outside.ks", absolute.to_str().unwrap()] {
        let results = [
            volume.read(path).map(drop),
            volume.list(path).map(drop),
            volume.write(path, b""),
            volume.delete(path),
        ];
        assert!(
            results
                .iter()
                .all(|it| it.as_ref().unwrap_err().kind() == std::io::ErrorKind::InvalidInput)
        );
    }
    scratch.assert_outside_is_untouched();
}

#[cfg(unix)]
#[test]
fn an_absolute_path_counts_from_the_volume() {
    let scratch = Scratch::new();
    let (mut rig, absolute) = (scratch.rig(), scratch.top.join("outside.ks"));
    rig.cpu.set_global("p", absolute.to_str().unwrap()).unwrap();
    assert_eq!(rig.run("print exists(p). log 1 to p."), "False");
    assert!(scratch.volume.join(absolute.strip_prefix("/").unwrap()).is_file());
    scratch.assert_outside_is_untouched();
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_inside_the_volume() {
    let scratch = Scratch::new();
    let mut rig = scratch.rig();
    rig.run(r#"log "print 5." to "lib/five.ks". createdir("box")."#);
    let links = [
        ("../outside.ks", "file"),
        ("..", "up"),
        ("../new", "dangling"),
        ("ring", "ring"),
        ("../..", "box/up"),
        ("lib", "alias"),
    ];
    for (target, name) in links {
        std::os::unix::fs::symlink(target, scratch.volume.join(name)).unwrap();
    }
    for path in ["file", "FILE", "up/outside.ks", "UP/new", "dangling", "ring", "box/up/outside.ks"]
    {
        assert_refused(&mut rig, path, "a link leads out of the volume");
    }
    assert!(rig.fail(r#"copypath("box", "copy")."#).contains("a link leads out"));
    let source = r#"deletepath("box"). runpath("alias/five"). movepath("alias/five.ks", "lib/five.ks").
        deletepath("alias"). runpath("lib/five")."#;
    assert_eq!(rig.run(source), "5|5");
    scratch.assert_outside_is_untouched();
}

#[test]
fn a_read_only_folder_is_never_changed() {
    let scratch = Scratch::new();
    fs::write(scratch.volume.join("a.ks"), "print 1.").unwrap();
    let mut rig = Rig::on(FolderVolume::read_only(&scratch.volume).unwrap());
    for source in [
        "log 1 to a.ks.",
        "log 1 to b.",
        r#"createdir("d")."#,
        r#"deletepath("a")."#,
        r#"movepath("a", "b")."#,
    ] {
        assert!(rig.fail(source).ends_with("the volume is read-only"), "{source}");
    }
    assert_eq!(rig.run("run a. print archive:files:length."), "1|1");
}

#[test]
fn a_missing_folder_is_named() {
    let scratch = Scratch::new();
    for name in ["absent", "outside.ks"] {
        assert!(FolderVolume::new(scratch.top.join(name)).unwrap_err().to_string().contains(name));
    }
}

#[test]
fn files_from_windows_run_and_read_as_clean_ones() {
    let scratch = Scratch::new();
    let text = "\u{feff}// note\r\n\tprint \"é\".";
    let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let mut rig = scratch.rig();
    for bytes in [text.as_bytes(), &little, &big, text.replace("\r\n", "\r").as_bytes()] {
        fs::write(scratch.volume.join("Launch.KS"), bytes).unwrap();
        let source = r#"run launch. for line in open("launch"):readall print line:length."#;
        assert_eq!(rig.run(source), "é|7|11");
    }
    fs::write(scratch.volume.join("Launch.KS"), b"print \"\xe9\". // \x93").unwrap();
    assert_eq!(rig.run("run launch."), "é");
}

#[cfg(unix)]
#[test]
fn run_once_knows_a_file_through_any_link_and_tells_it_from_a_copy() {
    let scratch = Scratch::new();
    let at = |name: &str| scratch.volume.join(name);
    fs::create_dir(at("lib")).unwrap();
    fs::write(at("lib/a.ks"), "print scriptpath():name.").unwrap();
    fs::copy(at("lib/a.ks"), at("copy.ks")).unwrap();
    fs::hard_link(at("lib/a.ks"), at("hard.ks")).unwrap();
    std::os::unix::fs::symlink("lib/a.ks", at("soft.ks")).unwrap();
    std::os::unix::fs::symlink("lib", at("shelf")).unwrap();
    let source =
        r#"for p in list("soft", "lib/a", "shelf/a", "hard", "copy") runoncepath(p). run hard."#;
    assert_eq!(scratch.rig().run(source), "soft.ks|copy.ks|hard.ks");
}
