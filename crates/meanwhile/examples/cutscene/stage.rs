//! All that the scene acts on.

/// Indices into [`Stage::actors`].
pub(super) const MIRA: usize = 0;
pub(super) const KEEPER: usize = 1;
pub(super) const NAMES: [&str; 2] = ["Mira", "Keeper"];

#[derive(Clone, Default, PartialEq, Debug)]
pub(crate) struct Stage {
    pub(super) actors: [[f32; 2]; 2],
    pub(super) camera: [f32; 2],
    pub(super) zoom: f32,
    /// In degrees.
    pub(super) gate: f32,
    pub(super) coins: u32,
    pub(super) dialogue: String,
    pub(super) options: Vec<&'static str>,
    pub(super) chosen: Option<usize>,
    /// What has happened since the host last looked.
    pub(super) cues: Vec<Cue>,
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) enum Cue {
    Effect(String),
    Sound(&'static str),
}

impl Stage {
    pub(super) fn new() -> Self {
        Self { actors: [[-6.0, 0.0], [5.0, 2.0]], zoom: 1.0, coins: 5, ..Self::default() }
    }

    pub(super) fn effect(&mut self, what: impl Into<String>) {
        self.cues.push(Cue::Effect(what.into()));
    }
}
