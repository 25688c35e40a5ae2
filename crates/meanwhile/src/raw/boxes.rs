//! Keeps the memory of ended bodies for the next starts, which spares a brief coroutine the allocator.

use std::alloc::{Layout, dealloc};
use std::cell::Cell;
use std::mem::MaybeUninit;
use std::pin::Pin;
use std::ptr::NonNull;

/// Boxes of this alignment are kept, by size. A body that has a wait in it nearly always has it.
const ALIGN: usize = 8;
const SIZES: usize = 64;

/// The most bytes that are kept. When starts ask for more, all begins anew, so sizes that have gone
/// out of use cannot crowd out the others.
const LIMIT: usize = 1 << 20;

/// A spare block begins with the address of the next one of its size.
type Link = Option<NonNull<u8>>;

/// Every block on the list at `i` came from the global allocator with `layout_of(i)`, holds no value,
/// and is owned by that list alone.
struct List {
    first: Cell<Link>,
    /// How many more it may keep. No more come back than have been asked for.
    room: Cell<usize>,
}

impl List {
    #[inline(always)]
    fn pop(&self) -> Link {
        let block = self.first.get()?;
        // SAFETY: `recycle` wrote a link there.
        let next = unsafe { block.cast::<Link>().read() };
        self.first.set(next);
        super::prefetch(next.map_or(std::ptr::null(), |next| next.as_ptr()));
        Some(block)
    }
}

pub(crate) struct Boxes {
    lists: [List; SIZES],
    /// The bytes that the lists hold or have room for.
    granted: Cell<usize>,
}

#[inline(always)]
fn list_of(layout: Layout) -> Option<usize> {
    let list = (layout.size() / ALIGN).wrapping_sub(1);
    (layout.align() == ALIGN && list < SIZES).then_some(list)
}

fn layout_of(list: usize) -> Layout {
    Layout::from_size_align((list + 1) * ALIGN, ALIGN).expect("the size is small")
}

impl Boxes {
    pub(crate) fn new() -> Self {
        let lists = [const { List { first: Cell::new(None), room: Cell::new(0) } }; SIZES];
        Self { lists, granted: Cell::new(0) }
    }

    /// `Box::pin`, in a spare block if there is one. The value is made last, so that it is made in place.
    #[inline(always)]
    pub(crate) fn pin<T>(&self, make: impl FnOnce() -> T) -> Pin<Box<T>> {
        Box::into_pin(Box::write(self.empty_box(), make()))
    }

    #[inline(always)]
    fn empty_box<T>(&self) -> Box<MaybeUninit<T>> {
        let Some(list) = list_of(Layout::new::<T>()) else { return Box::new_uninit() };
        let list = &self.lists[list];
        let Some(block) = list.pop() else {
            self.grant(list, size_of::<T>());
            return Box::new_uninit();
        };
        list.room.update(|room| room + 1);
        // SAFETY: the block is ours alone, and was allocated with exactly the layout of a `T`.
        unsafe { Box::from_raw(block.cast().as_ptr()) }
    }

    /// Drops the value, and keeps its block if there is room.
    #[inline(always)]
    pub(crate) fn recycle<T: ?Sized>(&self, boxed: Pin<Box<T>>) {
        /// Keeps the block even if the value's destructor panics.
        struct Keep<'a>(&'a List, NonNull<u8>);
        impl Drop for Keep<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                let Self(list, block) = *self;
                // SAFETY: the value has been dropped, and its block is large enough for a link.
                unsafe { block.cast::<Link>().write(list.first.replace(Some(block))) };
            }
        }
        let list = list_of(Layout::for_value::<T>(&boxed)).map(|list| &self.lists[list]);
        let Some(list) = list.filter(|list| list.room.get() > 0) else { return free(boxed) };
        list.room.update(|room| room - 1);
        // SAFETY: the value is dropped where it is, before its memory is used again, as pinning asks.
        // A box is never null, and has its value's layout.
        unsafe {
            let value = NonNull::new_unchecked(Box::into_raw(Pin::into_inner_unchecked(boxed)));
            let _keep = Keep(list, value.cast());
            value.drop_in_place();
        }
    }

    #[inline(never)]
    fn grant(&self, list: &List, size: usize) {
        if self.granted.get() + size > LIMIT {
            self.free_all();
        }
        self.granted.update(|granted| granted + size);
        list.room.update(|room| room + 1);
    }

    fn free_all(&self) {
        for (index, list) in self.lists.iter().enumerate() {
            while let Some(block) = list.pop() {
                // SAFETY: see `List`.
                unsafe { dealloc(block.as_ptr(), layout_of(index)) };
            }
            list.room.set(0);
        }
        self.granted.set(0);
    }
}

#[inline(never)]
fn free<T>(boxed: T) {
    drop(boxed);
}

impl Drop for Boxes {
    fn drop(&mut self) {
        self.free_all();
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;
    use crate::panic::catch;

    fn address<T: ?Sized>(boxed: &Pin<Box<T>>) -> usize {
        std::ptr::from_ref::<T>(boxed).addr()
    }

    fn kept(boxes: &Boxes) -> usize {
        let rooms = boxes.lists.iter().enumerate();
        boxes.granted.get()
            - rooms.map(|(i, it)| it.room.get() * layout_of(i).size()).sum::<usize>()
    }

    #[test]
    fn a_block_goes_to_the_next_value_of_its_layout() {
        let (boxes, owner) = (Boxes::new(), Rc::new(()));
        let first: Pin<Box<dyn std::any::Any>> = boxes.pin(|| (owner.clone(), 1_u64));
        let block = address(&first);
        boxes.recycle(first);
        assert_eq!(Rc::strong_count(&owner), 1);
        let (larger, looser, same) =
            (boxes.pin(|| [2_u64; 3]), boxes.pin(|| [3_u32; 4]), boxes.pin(|| [4_u64; 2]));
        assert!(address(&larger) != block && address(&looser) != block && address(&same) == block);
        assert_eq!((*larger, *looser, *same, kept(&boxes)), ([2; 3], [3; 4], [4; 2], 0));
    }

    #[test]
    fn other_layouts_and_boxes_that_were_not_asked_for_are_not_kept() {
        let boxes = Boxes::new();
        boxes.recycle(boxes.pin(|| [0_u64; 0]));
        boxes.recycle(boxes.pin(|| [0_u64; SIZES + 1]));
        boxes.recycle(boxes.pin(|| 0_u32));
        boxes.recycle(Box::pin(0_u64));
        assert_eq!(kept(&boxes), 0);
    }

    #[test]
    fn no_more_than_the_limit_is_kept() {
        let boxes = Boxes::new();
        let fitting = LIMIT / size_of::<[u64; SIZES]>();
        let all: Vec<_> = (0..fitting).map(|_| boxes.pin(|| [0_u64; SIZES])).collect();
        all.into_iter().for_each(|boxed| boxes.recycle(boxed));
        assert_eq!(kept(&boxes), LIMIT);
        boxes.recycle(boxes.pin(|| 0_u64));
        assert!(kept(&boxes) == 8 && boxes.lists[SIZES - 1].first.get().is_none());
    }

    #[test]
    fn a_destructor_may_use_the_boxes_and_panic() {
        struct Awkward(Rc<Boxes>, u64);
        impl Drop for Awkward {
            fn drop(&mut self) {
                self.0.recycle(self.0.pin(|| [self.1; 2]));
                panic!("in a destructor");
            }
        }
        let boxes = Rc::new(Boxes::new());
        let result = catch(|| boxes.recycle(boxes.pin(|| Awkward(boxes.clone(), 0))));
        assert_eq!((result, kept(&boxes)), (Err("in a destructor".into()), 32));
    }
}
