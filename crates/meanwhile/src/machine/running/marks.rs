use crate::machine::definition::Index;

/// A set of states. It allocates only for those past the 64th.
#[derive(Default)]
pub(crate) struct Marks {
    first: u64,
    others: Vec<Index>,
}

impl Marks {
    #[inline]
    pub(crate) fn add(&mut self, state: Index) {
        match 1_u64.checked_shl(state) {
            Some(bit) => self.first |= bit,
            None if self.others.contains(&state) => {}
            None => self.others.push(state),
        }
    }

    #[inline]
    pub(crate) fn has(&self, state: Index) -> bool {
        1_u64
            .checked_shl(state)
            .map_or_else(|| self.others.contains(&state), |bit| self.first & bit != 0)
    }
}
