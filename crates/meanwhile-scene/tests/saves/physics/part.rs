//! Alters the physics in a save's bytes, and makes the checksums fit.

use std::ops::Range;

use meanwhile_scene::durable::SceneSave;

const TAG: &[u8] = b"meanwhile-scene ";

fn find(bytes: &[u8], text: &[u8]) -> usize {
    bytes.windows(text.len()).position(|it| it == text).unwrap()
}

/// Where the bytes are whose length is at `at`.
fn counted(bytes: &[u8], at: usize) -> Range<usize> {
    let digits = bytes[at..].iter().position(|it| it & 0x80 == 0).unwrap() + 1;
    let len = bytes[at..at + digits].iter().rfold(0, |len, it| len << 7 | usize::from(it & 0x7f));
    at + digits..at + digits + len
}

/// The last of the scene's parts.
pub(crate) fn part(file: &[u8]) -> Range<usize> {
    let parts = counted(file, find(file, b"MEANWSCN") + 9);
    let next = |last: &Range<usize>| (last.end < parts.end).then(|| counted(file, last.end));
    std::iter::successors(Some(counted(file, parts.start)), next).last().unwrap()
}

/// Where the tag is in the part. The record is before it, and the image after.
pub(crate) fn tag(part: &[u8]) -> Range<usize> {
    counted(part, find(part, TAG) - 1)
}

/// Ends some bytes with the checksum of the rest.
pub(crate) fn seal(bytes: &mut [u8]) {
    let (rest, sum) = bytes.split_last_chunk_mut().unwrap();
    *sum = crc32fast::hash(rest).to_le_bytes();
}

pub(crate) fn altered(save: &SceneSave, alter: impl FnOnce(&mut [u8])) -> SceneSave {
    let mut file = save.as_bytes().to_vec();
    let part = part(&file);
    if !part.is_empty() {
        alter(&mut file[part]);
    }
    seal(&mut file);
    SceneSave::from_bytes(file).unwrap()
}

/// As another Rapier would have written it: with another tag, and an image that is of no use.
pub(crate) fn foreign(save: &SceneSave) -> SceneSave {
    altered(save, |part| {
        let (tag, version) = (tag(part), find(part, b"rapier3d ") + 9);
        part[version] = b'9';
        part[tag.end..].fill(0xa5);
        seal(part);
    })
}
