//! Measures Meanwhile beside its peers and baselines, and prints one table.

#[cfg(feature = "bevy")]
mod bevy;
#[cfg(feature = "coroutines")]
mod coroutines;
#[cfg(feature = "games")]
mod games;
mod heap;
#[cfg(feature = "machines")]
mod machines;
mod measure;
#[cfg(feature = "saves")]
mod saves;
#[cfg(feature = "scene")]
mod scene;
#[cfg(feature = "scripts")]
mod scripts;
mod table;

use std::process::ExitCode;

use table::Table;

type Suite = (&'static str, fn(&mut Table));

const SUITES: &[Suite] = &[
    #[cfg(feature = "games")]
    ("games", games::run),
    #[cfg(feature = "games")]
    ("time", games::time::run),
    #[cfg(feature = "inspector")]
    ("inspector", games::inspector::run),
    #[cfg(feature = "coroutines")]
    ("coroutines", coroutines::run),
    #[cfg(feature = "machines")]
    ("machines", machines::run),
    #[cfg(feature = "scene")]
    ("scene", scene::run),
    #[cfg(feature = "scripts")]
    ("scripts", scripts::run),
    #[cfg(feature = "saves")]
    ("saves", saves::run),
    #[cfg(feature = "bevy")]
    ("bevy", bevy::run),
];

fn main() -> ExitCode {
    let mut wanted: Vec<String> = std::env::args().skip(1).collect();
    let check = wanted.iter().any(|argument| argument == "--check");
    wanted.retain(|argument| argument != "--check");
    let names: Vec<&str> = SUITES.iter().map(|suite| suite.0).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!(
            "there is no suite `{unknown}`\nusage: bench [--check] [{}]..",
            names.join(" | ")
        );
        return ExitCode::from(2);
    }
    if cfg!(debug_assertions) {
        eprintln!("these figures mean nothing without --release");
    }

    let mut table = Table::default();
    for (name, run) in SUITES {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            eprintln!("measuring {name}");
            run(&mut table);
        }
    }
    print!("{table}");
    if check && table.misses() > 0 {
        eprintln!("targets missed: {}", table.misses());
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
