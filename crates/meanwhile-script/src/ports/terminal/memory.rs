use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::rc::Rc;

use super::{Key, Terminal};

/// A terminal that keeps what is printed, and gives out the keys that it is told were pressed. Clones
/// are the same terminal.
///
/// `print at` is kept as a line, and `clearscreen` empties it.
///
/// ```
/// use meanwhile_script::{Cpu, Host, MemoryTerminal, Program};
///
/// let (mut cpu, terminal) = (Cpu::new(&Host::new()), MemoryTerminal::new());
/// cpu.set_terminal(terminal.clone());
/// cpu.start(&mut (), &Program::compile("echo.ks", "print terminal:input:getchar().")?, &[])?;
/// terminal.press('y');
/// cpu.tick(&mut (), 0.02)?;
/// assert_eq!(terminal.output(), "y\n");
/// # Ok::<(), meanwhile_script::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct MemoryTerminal(Rc<RefCell<Buffers>>);

#[derive(Debug)]
struct Buffers {
    output: VecDeque<u8>,
    capacity: usize,
    keys: VecDeque<Key>,
}

impl MemoryTerminal {
    /// One that keeps the last 1 MiB of output.
    pub fn new() -> Self {
        Self::with_capacity(1 << 20)
    }

    /// One that keeps the last `bytes` of output.
    pub fn with_capacity(bytes: usize) -> Self {
        let (output, keys) = Default::default();
        Self(Rc::new(RefCell::new(Buffers { output, capacity: bytes, keys })))
    }

    /// What has been printed. Each line ends with `\n`.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(self.0.borrow_mut().output.make_contiguous()).into_owned()
    }

    /// Gives the output, and empties it.
    pub fn take_output(&self) -> String {
        let output = self.output();
        self.0.borrow_mut().output.clear();
        output
    }

    /// Queues a key for the script.
    pub fn press(&self, key: impl Into<Key>) {
        self.0.borrow_mut().keys.push_back(key.into());
    }
}

impl Default for MemoryTerminal {
    fn default() -> Self {
        Self::new()
    }
}

impl Terminal for MemoryTerminal {
    fn print(&mut self, line: &str) -> io::Result<()> {
        let Buffers { output, capacity, .. } = &mut *self.0.borrow_mut();
        output.extend(&line.as_bytes()[line.len().saturating_sub(*capacity)..]);
        output.push_back(b'\n');
        let excess = output.len().saturating_sub(*capacity);
        let cut_character = output.range(excess..).take_while(|&&byte| byte & 0xc0 == 0x80).count();
        output.drain(..excess + cut_character);
        Ok(())
    }

    fn clear(&mut self) -> io::Result<()> {
        self.0.borrow_mut().output.clear();
        Ok(())
    }

    fn read_key(&mut self) -> io::Result<Option<Key>> {
        Ok(self.0.borrow_mut().keys.pop_front())
    }
}
