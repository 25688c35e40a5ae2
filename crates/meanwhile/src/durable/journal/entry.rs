//! The head of an entry, which its value follows.
//!
//! ```text
//!  bit 7         bits 6, 5                    bits 4 to 0
//!  it begins     step: 1, 2, 3, or a number   the operation's code, or 31 and a
//!  a resume      that follows                 number that follows, to add to it
//! ```

use crate::durable::encoding::codes::Op;
use crate::durable::encoding::{Reader, Writer};

const RESUME: u8 = 0x80;
const STEP_SHIFT: u8 = 5;
const FAR: u8 = 3;
const CODE: u8 = 0b1_1111;

#[derive(Clone, Copy)]
pub(super) struct Head {
    pub(super) code: u8,
    pub(super) begins_resume: bool,
    /// Its owner's ordinal, less that of the last entry that had an owner. It does not depend on how far
    /// the body has got, so no other operation can take the entry for its own.
    pub(super) step: i32,
}

impl Head {
    #[inline]
    pub(super) fn is(self, op: Op) -> bool {
        self.code == op as u8
    }

    #[inline(always)]
    pub(super) fn write(self, out: &mut Writer) {
        let near = (self.step.wrapping_sub(1) as u32).min(FAR.into()) as u8;
        out.byte(
            (u8::from(self.begins_resume) * RESUME) | near << STEP_SHIFT | self.code.min(CODE),
        );
        if self.code >= CODE {
            out.number(self.code - CODE);
        }
        if near == FAR {
            out.number((self.step << 1 ^ self.step >> 31) as u32);
        }
    }

    #[inline(always)]
    pub(super) fn read(saved: &mut Reader<'_>) -> Option<Self> {
        let tag = saved.byte().ok()?;
        let code = match tag & CODE {
            CODE => CODE.checked_add(saved.number().ok()?)?,
            code => code,
        };
        let step = match (tag & !RESUME) >> STEP_SHIFT {
            FAR => saved.number().map(|it: u32| (it >> 1) as i32 ^ -((it & 1) as i32)).ok()?,
            near => i32::from(near) + 1,
        };
        Some(Self { code, begins_resume: tag & RESUME != 0, step })
    }

    /// In every format, the first byte says so.
    #[inline]
    pub(super) fn begins_resume(first_byte: u8) -> bool {
        first_byte & RESUME != 0
    }

    /// Could an entry that begins with this byte be `op`'s, or one that says that it was polled in vain?
    #[inline(always)]
    pub(super) fn may_concern(first_byte: u8, op: Op) -> bool {
        [op as u8, CODE].contains(&(first_byte & CODE))
    }
}
