//! Ways to damage a save and keep its checksum right.

use meanwhile::durable::Save;
use proptest::prelude::*;
use proptest::sample::Index;

pub(crate) const HEADER: usize = 18;

/// What `load` promises.
pub(crate) fn memory_limit(save: &Save) -> usize {
    256 * save.as_bytes().len() + (256 << 10)
}

pub(crate) fn edited(save: &Save, edit: impl FnOnce(&mut Vec<u8>)) -> Save {
    let bytes = save.as_bytes();
    let mut body = bytes[HEADER..bytes.len() - 4].to_vec();
    edit(&mut body);
    let mut bytes = [&bytes[..HEADER - 8], &(body.len() as u64).to_le_bytes(), &body].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Save::from_bytes(bytes).unwrap()
}

pub(crate) fn varint(number: u64) -> Vec<u8> {
    let rests = std::iter::successors(Some(number), |it| Some(it >> 7).filter(|&it| it > 0));
    rests.map(|rest| rest as u8 & 0x7f | if rest >= 0x80 { 0x80 } else { 0 }).collect()
}

#[derive(Clone, Debug)]
pub(crate) enum Edit {
    Flip(u8),
    Add(i8),
    Set(u8),
    /// Replaces the number that begins here.
    Number(u64),
    /// The same, over the bytes that follow, so that the lengths around it stay right.
    Overwrite(u64),
    Remove(usize),
    CopyFrom(Index, usize),
}

impl Edit {
    pub(crate) fn apply(&self, body: &mut Vec<u8>, at: usize) {
        let within = |length: usize| body.len().min(at + length);
        match *self {
            Self::Flip(bit) => body[at] ^= 1 << bit,
            Self::Add(amount) => body[at] = body[at].wrapping_add_signed(amount),
            Self::Set(byte) => body[at] = byte,
            Self::Number(number) => {
                let end = within(body[at..].iter().take_while(|&&byte| byte >= 0x80).count() + 1);
                body.splice(at..end, varint(number));
            }
            Self::Overwrite(number) => {
                body[at..].iter_mut().zip(varint(number)).for_each(|(old, new)| *old = new);
            }
            Self::Remove(length) => _ = body.drain(at + 1..within(length + 1)),
            Self::CopyFrom(from, length) => {
                let part: Vec<_> =
                    body[from.index(body.len())..].iter().take(length).copied().collect();
                body[at..].iter_mut().zip(part).for_each(|(old, new)| *old = new);
            }
        }
    }
}

pub(crate) fn edit() -> impl Strategy<Value = Edit> {
    let number = || {
        (0..=64_u32, 0..3_u64).prop_map(|(bits, less)| ((1_u128 << bits) as u64).wrapping_sub(less))
    };
    prop_oneof![
        4 => (0..8_u8).prop_map(Edit::Flip),
        3 => (-2..3_i8).prop_map(Edit::Add),
        2 => prop_oneof![0..4_u8, any::<u8>()].prop_map(Edit::Set),
        2 => number().prop_map(Edit::Number),
        1 => number().prop_map(Edit::Overwrite),
        1 => (1..9_usize).prop_map(Edit::Remove),
        1 => (any::<Index>(), 1..17_usize).prop_map(|(from, length)| Edit::CopyFrom(from, length)),
    ]
}
