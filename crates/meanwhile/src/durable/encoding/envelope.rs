//! What every kind of save is wrapped in: a magic number, a format, a length, and at the end a checksum.

use super::{Error, ErrorKind};

const MAGIC: usize = 8;
const LENGTH: usize = MAGIC + size_of::<u16>();
const HEADER: usize = LENGTH + size_of::<u64>();
const CHECKSUM: usize = size_of::<u32>();

/// One kind of save.
#[derive(Clone, Copy, Debug)]
pub struct Envelope {
    magic: [u8; MAGIC],
    /// What errors call it.
    name: &'static str,
    /// The format that is written. Every earlier one must go on loading.
    format: u16,
    header: usize,
}

/// A save whose envelope has been checked.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Sealed {
    bytes: Vec<u8>,
    header: usize,
}

impl Envelope {
    /// `name` is the subject of a sentence, such as "the save".
    pub const fn new(magic: [u8; MAGIC], name: &'static str, format: u16) -> Self {
        Self { magic, name, format, header: HEADER }
    }

    /// For a kind that goes straight from its format to its contents.
    pub const fn without_length(self) -> Self {
        Self { header: LENGTH, ..self }
    }

    /// The header, to which the contents are to be appended before [`seal`](Self::seal).
    pub fn begin(self, capacity: usize) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(capacity);
        bytes.extend(self.magic.iter().chain(&self.format.to_le_bytes()));
        bytes.resize(self.header, 0);
        bytes
    }

    /// Fills in the length, and adds the checksum.
    pub fn seal(self, mut bytes: Vec<u8>) -> Sealed {
        if self.header == HEADER {
            let length = (bytes.len() - HEADER) as u64;
            bytes[LENGTH..HEADER].copy_from_slice(&length.to_le_bytes());
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Sealed { bytes, header: self.header }
    }

    /// Checks the whole envelope. `foreign` is the message for bytes of another kind.
    pub fn open(self, bytes: Vec<u8>, foreign: &str) -> Result<Sealed, Error> {
        let (name, size) = (self.name, bytes.len() as u64);
        if !self.magic.starts_with(&bytes[..bytes.len().min(MAGIC)]) {
            return Err(Error::new(ErrorKind::Foreign, foreign));
        }
        let damaged = |why| Error::new(ErrorKind::Damaged, format!("{name} is damaged: {why}"));
        let cut_short = |of: &str| {
            Error::new(ErrorKind::Truncated, format!("{name} is cut short, at {size} bytes{of}"))
        };
        let format = u16::from_le_bytes(field(&bytes, MAGIC).ok_or_else(|| cut_short(""))?);
        if format == 0 {
            return Err(damaged("its format is 0"));
        }
        if format > self.format {
            let newest = self.format;
            let message =
                format!("{name} has format {format}, and this program reads up to {newest}");
            return Err(Error::new(ErrorKind::Newer, message));
        }
        let (header, has_length) = (self.header, self.header == HEADER);
        let length = match has_length {
            true => field(&bytes, LENGTH).map(u64::from_le_bytes),
            false => size.checked_sub((header + CHECKSUM) as u64),
        };
        let whole = length.ok_or_else(|| cut_short(""))?.saturating_add((header + CHECKSUM) as u64);
        if size < whole {
            return Err(cut_short(&format!(" of {whole}")));
        }
        if size > whole {
            return Err(damaged("it goes on after its end"));
        }
        let sealed = Sealed { bytes, header };
        if sealed.checksum() == crc32fast::hash(&sealed.bytes[..size as usize - CHECKSUM]) {
            return Ok(sealed);
        }
        Err(damaged(match has_length {
            true => "its checksum does not match",
            false => "it is cut short or altered, as its checksum does not match",
        }))
    }
}

fn field<const N: usize>(bytes: &[u8], start: usize) -> Option<[u8; N]> {
    bytes.get(start..)?.first_chunk().copied()
}

impl Sealed {
    /// With the envelope.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The same, to keep.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// Without it.
    pub fn contents(&self) -> &[u8] {
        &self.bytes[self.header..self.bytes.len() - CHECKSUM]
    }

    /// The format that it was written in.
    pub fn format(&self) -> u16 {
        u16::from_le_bytes([self.bytes[MAGIC], self.bytes[MAGIC + 1]])
    }

    /// Of all that comes before it.
    pub fn checksum(&self) -> u32 {
        self.bytes.last_chunk().copied().map_or(0, u32::from_le_bytes)
    }
}
