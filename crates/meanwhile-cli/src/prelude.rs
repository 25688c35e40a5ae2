//! Stand-ins for the game, which run before a program.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::failure::Failure;
use crate::files;

const ROCKET: &str = include_str!("../preludes/rocket.ks");

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// Run this first, to stand in for the game. `rocket` is built in. May be repeated
    #[arg(id = "prelude", long, value_name = "FILE")]
    pub(crate) paths: Vec<PathBuf>,
}

pub(crate) struct Prelude {
    pub(crate) name: String,
    pub(crate) source: Vec<u8>,
}

impl Options {
    pub(crate) fn read(&self) -> Result<Vec<Prelude>, Failure> {
        let read = |path: &PathBuf| {
            let is_built_in = path == Path::new("rocket") && !path.is_file();
            let source = if is_built_in { Ok(ROCKET.into()) } else { files::read(path) };
            let source = source.map_err(|it| it.with_help("the built-in prelude is `rocket`"))?;
            Ok(Prelude { name: path.to_string_lossy().into(), source })
        };
        self.paths.iter().map(read).collect()
    }
}
