//! The list of all that a save has begun, oldest first.
//!
//! Each wait, cleanup and branch is known by its number among those in the save. The list has the lowest
//! byte of every number, then the next of every one, for as many bytes as the greatest needs.

use crate::durable::encoding::{Error, Reader, Writer};

fn shifts(len: usize) -> impl Iterator<Item = u32> {
    (0..=(len.saturating_sub(1) | 1).ilog2() / 8).map(|byte| 8 * byte)
}

pub(super) fn write(numbers: &[u32], out: &mut Writer) {
    for shift in shifts(numbers.len()) {
        out.0.extend(numbers.iter().map(|number| (number >> shift) as u8));
    }
}

pub(super) fn read(saved: &mut Reader<'_>, len: usize) -> Result<Vec<u32>, Error> {
    let mut numbers = vec![0; len];
    for shift in shifts(len) {
        for (number, &byte) in numbers.iter_mut().zip(saved.take(len)?) {
            *number |= u32::from(byte).unbounded_shl(shift);
        }
    }
    Ok(numbers)
}

/// The positions in `ages`, that of the greatest first. It is a radix sort, as comparing takes three times as long.
pub(super) fn oldest_first(ages: &[u64]) -> Vec<u32> {
    let bits = (ages.iter().fold(1, |all, age| all | age)).ilog2() + 1;
    let rounds = bits.div_ceil(((ages.len() | 1).ilog2() + 2).clamp(4, 14));
    let width = bits.div_ceil(rounds);
    let (mut sorted, mut next) = (Vec::from_iter(0..ages.len() as u32), vec![0; ages.len()]);
    let mask = (1 << width) - 1;

    for shift in (0..bits).step_by(width as usize) {
        let digit = |age: u64| (age >> shift) as usize & mask;
        let starts = &mut vec![0_u32; mask + 1][..=mask];
        ages.iter().for_each(|&age| starts[digit(age)] += 1);
        starts.iter_mut().rfold(0, |start, it| start + std::mem::replace(it, start));
        for &position in &sorted {
            let start = &mut starts[digit(ages[position as usize])];
            next[std::mem::replace(start, *start + 1) as usize] = position;
        }
        std::mem::swap(&mut sorted, &mut next);
    }
    sorted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_of_any_length_and_spread_are_sorted_and_read_back() {
        for (len, bits) in [(0, 1), (1, 64), (256, 9), (257, 64), (3000, 17), (65_537, 33)] {
            let age = |it: u64| (it + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - bits);
            let (ages, mut out) = (Vec::from_iter((0..len).map(age)), Writer::default());
            let mut expected = Vec::from_iter(0..len as u32);
            expected.sort_by_key(|&it| std::cmp::Reverse(ages[it as usize]));
            write(&oldest_first(&ages), &mut out);
            let mut saved = Reader(&out.0);
            assert_eq!((read(&mut saved, ages.len()), saved.0), (Ok(expected), &[][..]));
        }
    }
}
