/// What a script may use. Passing a limit is a script error.
///
/// ```
/// let mut limits = meanwhile_script::Limits::default();
/// limits.instructions_per_tick = 2_000;
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// The budget of a tick, which kOS calls IPU: 200. What overruns it is taken from later ticks.
    pub instructions_per_tick: u32,
    /// The budget of a function that the host calls and waits for: 1,000,000.
    pub instructions_per_call: u32,
    /// Bytes of live values, stack and loaded programs: 64 MiB. Garbage can double it for a moment.
    pub memory: usize,
    /// Calls in progress: 10,000.
    pub call_depth: usize,
    /// Triggers that are set: 1,000.
    pub triggers: usize,
    /// Bytes in one program's source: 4 MiB.
    pub source_size: usize,
    /// Brackets, blocks and bodies inside each other in the source, and collections inside each other
    /// when printed or saved: 100. Compiling uses the thread's stack in proportion.
    pub nesting: usize,
    /// Bytes in one file that a script reads or writes: 16 MiB.
    pub file_size: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            instructions_per_tick: 200,
            instructions_per_call: 1_000_000,
            memory: 64 << 20,
            call_depth: 10_000,
            triggers: 1_000,
            source_size: 4 << 20,
            nesting: 100,
            file_size: 16 << 20,
        }
    }
}

/// Gives `bytes` as the size of a `T`. The tests do not compile if a `T` has outgrown it.
pub(crate) const fn nominal<T>(bytes: usize) -> usize {
    assert!(!cfg!(test) || size_of::<T>() <= bytes, "the memory limit would count too little");
    bytes
}
