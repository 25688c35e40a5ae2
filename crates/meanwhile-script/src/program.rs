use std::fmt;
use std::rc::Rc;

use crate::compiler::{self, Code, Purpose};
use crate::error::Error;
use crate::limits::Limits;
use crate::syntax;

/// A compiled file. Any number of CPUs can share one, and cloning it is cheap.
///
/// ```
/// # use meanwhile_script::Program;
/// let error = Program::compile("hello.ks", "print 1\nprint 2.").unwrap_err();
/// assert!(error.to_string().contains("hello.ks:1"));
/// ```
#[derive(Clone)]
pub struct Program(pub(crate) Rc<Code>);

impl Program {
    /// Compiles `source` within the default [`Limits`]. Errors call the file `name`.
    ///
    /// The source is UTF-8, or UTF-16 with a byte-order mark. Stray Windows-1252 bytes are understood.
    /// A name that the file does not define is no error here, as a host or another file may supply it.
    pub fn compile(name: &str, source: impl AsRef<[u8]>) -> Result<Self, Error> {
        Self::compile_with(name, source, &Limits::default())
    }

    /// The same, with other limits on the size of the source and its nesting.
    pub fn compile_with(
        name: &str,
        source: impl AsRef<[u8]>,
        limits: &Limits,
    ) -> Result<Self, Error> {
        Self::compile_for(Purpose::Program, name, source.as_ref(), limits)
    }

    pub(crate) fn compile_for(
        purpose: Purpose,
        name: &str,
        source: &[u8],
        limits: &Limits,
    ) -> Result<Self, Error> {
        compiler::compile(syntax::decode(name, source, limits)?, limits, purpose).map(Self)
    }

    /// The name that it was compiled with.
    pub fn name(&self) -> &str {
        &self.0.source.name
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Program").field(&self.name()).finish()
    }
}
