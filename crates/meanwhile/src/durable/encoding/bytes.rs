//! The encoding of a save: postcard's, for users' values, and its varints for our own numbers.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Error, damaged};

#[derive(Default)]
pub(crate) struct Writer(pub(crate) Vec<u8>);

impl Writer {
    #[inline]
    pub(crate) fn byte(&mut self, byte: u8) {
        self.0.push(byte);
    }

    #[inline(always)]
    pub(crate) fn number(&mut self, number: impl Into<u64>) {
        match number.into() {
            number @ ..0x80 => self.0.push(number as u8),
            number @ ..0x4000 => {
                self.0.extend_from_slice(&[number as u8 | 0x80, (number >> 7) as u8])
            }
            number => self.long_number(number),
        }
    }

    #[inline(never)]
    fn long_number(&mut self, mut number: u64) {
        let start = self.0.len();
        self.0.extend_from_slice(&[0; 10]);
        for (written, byte) in self.0[start..start + 10].iter_mut().enumerate() {
            if number < 0x80 {
                *byte = number as u8;
                return self.0.truncate(start + written + 1);
            }
            (*byte, number) = (number as u8 | 0x80, number >> 7);
        }
    }

    /// For a number that is seldom short.
    #[inline]
    pub(crate) fn fixed(&mut self, number: u64) {
        self.0.extend_from_slice(&number.to_le_bytes());
    }

    #[inline(always)]
    pub(crate) fn count(&mut self, count: usize) {
        self.number(count as u64);
    }

    pub(crate) fn float(&mut self, float: f64) {
        // Round numbers end in zeros, which this way cost nothing.
        self.number(float.to_bits().swap_bytes());
    }

    #[inline]
    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        self.count(bytes.len());
        self.0.extend_from_slice(bytes);
    }

    /// The error completes a sentence about the value.
    #[inline]
    pub(crate) fn value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), String> {
        let mut serializer = postcard::Serializer { output: &mut *self };
        value.serialize(&mut serializer).map_err(|error| unserialisable::<T>(&error))
    }

    /// Writes what `write` does as [`bytes`](Self::bytes) would.
    #[inline]
    pub(crate) fn sized<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.begin_sized();
        let result = write(self);
        self.end_sized(start);
        result
    }

    #[inline]
    pub(crate) fn begin_sized(&mut self) -> usize {
        self.byte(0);
        self.0.len()
    }

    #[inline]
    pub(crate) fn end_sized(&mut self, start: usize) {
        match self.0.len() - start {
            length @ ..0x80 => self.0[start - 1] = length as u8,
            length => self.widen_length(start, length),
        }
    }

    #[inline(never)]
    fn widen_length(&mut self, start: usize, length: usize) {
        self.count(length);
        let (mut prefix, width) = ([0; 10], self.0.len() - start - length);
        prefix[..width].copy_from_slice(&self.0[start + length..]);
        self.0.pop();
        self.0.copy_within(start..start + length, start - 1 + width);
        self.0[start - 1..][..width].copy_from_slice(&prefix[..width]);
    }
}

#[cold]
fn unserialisable<T: ?Sized>(error: &postcard::Error) -> String {
    format!("has a `{}` that cannot be serialised: {error}", std::any::type_name::<T>())
}

impl postcard::ser_flavors::Flavor for &mut Writer {
    type Output = ();

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

/// What is left to read.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a>(pub(crate) &'a [u8]);

impl<'a> Reader<'a> {
    #[inline]
    pub(crate) fn byte(&mut self) -> Result<u8, Error> {
        self.0.split_off_first().copied().ok_or_else(|| damaged("a part of it ends early"))
    }

    #[inline(always)]
    pub(crate) fn number<T: TryFrom<u64>>(&mut self) -> Result<T, Error> {
        let number;
        (number, self.0) = match *self.0 {
            [low @ ..0x80, ref rest @ ..] => (low.into(), rest),
            [low, high @ ..0x80, ref rest @ ..] => {
                (u64::from(low & 0x7f) | u64::from(high) << 7, rest)
            }
            _ => self.long_number()?,
        };
        T::try_from(number).map_err(|_| damaged("a number is out of range"))
    }

    #[inline(never)]
    fn long_number(mut self) -> Result<(u64, &'a [u8]), Error> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok((number, self.0));
            }
        }
        Err(damaged("a number has no end"))
    }

    #[inline]
    pub(crate) fn fixed(&mut self) -> Result<u64, Error> {
        Ok(u64::from_le_bytes(self.take(8)?.try_into().unwrap_or_default()))
    }

    #[inline]
    pub(crate) fn take(&mut self, length: usize) -> Result<&'a [u8], Error> {
        self.0.split_off(..length).ok_or_else(|| damaged("a part of it ends early"))
    }

    /// A number of things that each take at least a byte, so that no allocation outgrows the save.
    #[inline(always)]
    pub(crate) fn count(&mut self) -> Result<usize, Error> {
        let count = self.number()?;
        if count <= self.0.len() { Ok(count) } else { Err(damaged("a count is out of range")) }
    }

    /// A set of flags, all of which must be among `known`.
    #[inline]
    pub(crate) fn flags(&mut self, known: u64) -> Result<Flags, Error> {
        Flags::new(self.number()?, known)
    }

    pub(crate) fn float(&mut self) -> Result<f64, Error> {
        self.number().map(|bits: u64| f64::from_bits(bits.swap_bytes()))
    }

    #[inline(always)]
    pub(crate) fn sized(&mut self) -> Result<&'a [u8], Error> {
        let length = self.count()?;
        Ok(self.0.split_off(..length).unwrap_or_default())
    }

    pub(crate) fn text(&mut self) -> Result<&'a str, Error> {
        std::str::from_utf8(self.sized()?).map_err(|_| damaged("a name is not text"))
    }

    /// `None` if a user's value cannot be read as a `T`.
    #[inline]
    pub(crate) fn value<T: DeserializeOwned>(&mut self) -> Option<T> {
        let (value, rest) = postcard::take_from_bytes(self.0).ok()?;
        self.0 = rest;
        Some(value)
    }

    /// The same, for a value that must be all that is left.
    #[inline]
    pub(crate) fn only_value<T: DeserializeOwned>(mut self) -> Option<T> {
        self.value().filter(|_| self.0.is_empty())
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Flags(u64);

impl Flags {
    #[inline]
    pub(crate) fn new(bits: u64, known: u64) -> Result<Self, Error> {
        if bits & !known == 0 { Ok(Self(bits)) } else { Err(damaged("a flag is of no known sort")) }
    }

    pub(crate) fn has(self, flag: u64) -> bool {
        self.0 & flag != 0
    }
}

/// One of a set of flags.
pub(crate) fn bit<T: Default>(bit: T, is_set: bool) -> T {
    if is_set { bit } else { T::default() }
}

/// A set of flags that are seldom set, for which a branch each is cheaper than arithmetic.
macro_rules! rare_bits {
    ($($bit:expr => $is_set:expr,)*) => {{
        let mut bits = 0_u64;
        $(if $is_set {
            std::hint::cold_path();
            bits |= $bit;
        })*
        bits
    }};
}
pub(crate) use rare_bits;
