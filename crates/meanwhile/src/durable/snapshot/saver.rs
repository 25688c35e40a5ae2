use crate::Handle;
use crate::durable::encoding::{Writer, WrittenNames};
use crate::durable::routine::RegisteredRoutine;
use crate::runtime::{CleanupId, Runtime, WaitKey};

/// What each coroutine in turn writes its own part through.
pub(crate) struct Saver<'a> {
    pub(crate) out: Writer,
    pub(crate) runtime: &'a Runtime,
    /// Those of machines and their parts.
    pub(crate) names: WrittenNames,
    /// The place in the save of each routine so far, by its number, and how many there are.
    routines: (Vec<Option<u32>>, u32),
    pub(super) owner: Handle,
    /// Its open waits with their orders, oldest first.
    pub(super) waits: Vec<(u64, WaitKey)>,
    /// How many of those it has accounted for.
    pub(super) claimed: usize,
}

impl<'a> Saver<'a> {
    pub(super) fn new(runtime: &'a Runtime, out: Writer) -> Self {
        let (names, routines, owner, waits, claimed) = Default::default();
        Self { out, runtime, names, routines, owner, waits, claimed }
    }

    pub(crate) fn waits(&self) -> impl Iterator<Item = WaitKey> {
        self.waits.iter().map(|&(_, key)| key)
    }

    /// Accounts for a wait, and gives its position among the coroutine's, if it is open.
    #[inline]
    pub(crate) fn claim_wait(&mut self, key: WaitKey) -> Option<usize> {
        let position = match self.waits.len() {
            ..8 => self.waits().position(|it| it == key)?,
            _ => {
                let order = self.runtime.peek().tasks.find_wait(key)?.order;
                self.waits.binary_search(&(order, key)).ok()?
            }
        };
        self.claimed += 1;
        Some(position)
    }

    pub(crate) fn claim_all(&mut self) {
        self.claimed = self.waits.len();
    }

    #[inline]
    pub(crate) fn cleanup_position(&self, id: CleanupId) -> Option<usize> {
        self.runtime.peek().tasks.cleanup_position(self.owner, id)
    }

    #[inline]
    pub(crate) fn position(&mut self, position: Option<usize>) {
        self.out.count(position.map_or(0, |position| position + 1));
    }

    /// Writes which of the coroutine's waits `key` is, if any.
    pub(crate) fn wait(&mut self, key: WaitKey) {
        let position = self.claim_wait(key);
        self.position(position);
    }

    /// Its name and version are written once, and after that its place.
    #[inline]
    pub(crate) fn routine(&mut self, routine: &RegisteredRoutine) {
        let (places, count) = &mut self.routines;
        if let Some(&Some(place)) = places.get(routine.number) {
            return self.out.number(place);
        }
        places.resize(places.len().max(routine.number + 1), None);
        places[routine.number] = Some(*count);
        self.out.number(std::mem::replace(count, *count + 1));
        self.out.bytes(routine.name.as_bytes());
        self.out.number(routine.version);
    }

    /// Writes what `write` does after its length.
    #[inline]
    pub(crate) fn sized<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.out.begin_sized();
        let result = write(self);
        self.out.end_sized(start);
        result
    }
}
