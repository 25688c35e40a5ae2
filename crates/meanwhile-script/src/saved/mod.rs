//! Saving and loading a CPU.
//!
//! A save is an [`image`] in postcard's encoding, in the envelope that the core's saves have. Every type
//! that derives `Serialize` in this crate is part of the format, down to the order of its fields and
//! variants, and so is the hash of a lexicon's keys. Code has a form of its own, in [`code`].

mod arguments;
mod check;
mod code;
mod detectors;
mod image;
mod instructions;
mod limits;
mod migrate;
mod runner;
mod scratch;

use std::fmt;

use image::Image;
use meanwhile::durable::{Envelope, ErrorKind, Sealed};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::Error;
use crate::host::Cpu;

const ENVELOPE: Envelope = Envelope::new(*b"MEANWCPU", "the CPU's save", 2).without_length();

/// All that a [`Cpu`] was doing, with its code. It is bytes for a file, and also a serde value that can
/// sit inside the game's own save.
///
/// ```
/// use meanwhile_script::{Cpu, SavedCpu, Host, Program};
///
/// let program = Program::compile("count.ks", "set n to 0. until false { wait 1. set n to n + 1. }")?;
/// let (host, step) = (Host::new(), 0.5);
/// let mut cpu = Cpu::new(&host);
/// cpu.start(&mut (), &program, &[])?;
/// (0..4).try_for_each(|_| cpu.tick(&mut (), step).map(drop))?;
/// let file = cpu.save()?.as_bytes().to_vec();
///
/// let mut later = Cpu::new(&host);
/// later.load(&SavedCpu::from_bytes(file)?)?;
/// later.tick(&mut (), step)?;
/// assert_eq!(later.global::<u32>("n")?, 2);
/// # Ok::<(), meanwhile_script::Error>(())
/// ```
///
/// To roll back in memory, clone the CPU instead.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SavedCpu(Sealed);

impl<W: 'static> Cpu<W> {
    /// Saves it as it is between two ticks. CPUs that have been through the same give the same bytes.
    ///
    /// The terminal and the volumes that it was given are the game's to save.
    ///
    /// # Errors
    /// If a script is waiting in a host function that is not [durable](crate::Host::durable_function).
    pub fn save(&self) -> Result<SavedCpu, Error> {
        Ok(SavedCpu(ENVELOPE.seal(append(ENVELOPE.begin(0), &Image::of(self)?))))
    }

    /// Becomes the CPU that was saved, and keeps its own host, terminal and volumes. So add those first.
    /// What it was running is dropped: no detector is cancelled, and no control released.
    ///
    /// Nothing in the save is trusted. Loading takes at most 256 bytes of memory for each of its bytes,
    /// and 4 MiB. After that the saved [`Limits`](crate::Limits) hold.
    ///
    /// # Errors
    /// If the save is damaged, if one of its limits is above this CPU's, or if it needs a volume or a
    /// durable function that is not there. The CPU is then as it was.
    pub fn load(&mut self, save: &SavedCpu) -> Result<(), Error> {
        let image: Image<'_> =
            read_all(save.0.contents()).ok_or_else(|| damaged("its contents cannot be read"))?;
        *self = image.into_cpu(self)?;
        migrate::from(save.0.format(), &mut self.core.heap);
        Ok(())
    }
}

impl SavedCpu {
    /// Checks the magic number, the format and the checksum. [`Cpu::load`] checks the rest.
    /// [`Error::save_kind`] tells the refusals apart.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self, Error> {
        let sealed = ENVELOPE.open(bytes.into(), "this is not the save of a script CPU");
        sealed.map(Self).map_err(|error| Error::of_save(error.kind(), error.to_string()))
    }

    /// What to write to a file.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

/// For this crate's own types.
fn append(bytes: Vec<u8>, value: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(value, bytes).expect("plain data always serialises")
}

fn read_all<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
    rest.is_empty().then_some(value)
}

#[cold]
fn damaged(why: &str) -> Error {
    Error::of_save(ErrorKind::Damaged, format!("the CPU's save is damaged: {why}"))
}

fn require(holds: bool, otherwise: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(damaged(otherwise)) }
}

impl fmt::Debug for SavedCpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // With the checksum, saves that differ look different.
        let checksum = self.0.checksum().to_le_bytes();
        write!(f, "SavedCpu({} bytes, checksum {checksum:02x?})", self.as_bytes().len())
    }
}

impl Serialize for SavedCpu {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.as_bytes())
    }
}

impl<'de> Deserialize<'de> for SavedCpu {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = serde_bytes::ByteBuf::deserialize(deserializer)?;
        Self::from_bytes(bytes.into_vec()).map_err(serde::de::Error::custom)
    }
}
