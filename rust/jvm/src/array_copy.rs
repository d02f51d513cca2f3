//! A native copy of a primitive array, kept in step with it one changed element at a time.
//!
//! Beside the copy is a snapshot of what both held at the last step. What differs from it on one
//! side was changed there, and nothing else is ever written, so neither side undoes the other's work.
//! Other code may write the copy at any time, so it is never a slice.

use std::ops::Range;
use std::ptr;

use jynx_os::memory::{are_equal, page_bytes};
use jynx_os::write_watch::WriteWatch;

use crate::{Elements, Result};

/// Equal stretches are passed over this many bytes at a time.
const BLOCK: usize = 512;
/// The array is read this many words at a time.
const WINDOW: usize = 8192;
/// A smaller copy is compared in no time.
const SMALLEST_WATCHED: usize = 4096;

/// Calls `action` with each longest run of elements that differ.
///
/// # Safety
/// Both must point to `count` aligned elements.
unsafe fn each_difference<T: Copy + Eq>(
    [first, second]: [*const T; 2],
    count: usize,
    mut action: impl FnMut(Range<usize>),
) {
    let (step, mut at) = (BLOCK / size_of::<T>(), 0);
    // SAFETY: every read is below `count`.
    unsafe {
        while at < count {
            let block_end = count.min(at + step);
            let bytes = (block_end - at) * size_of::<T>();
            if are_equal(first.add(at).cast(), second.add(at).cast(), bytes) {
                at = block_end;
            }
            while at < block_end {
                let start = at;
                while at < count && *first.add(at) != *second.add(at) {
                    at += 1;
                }
                if at > start {
                    action(start..at);
                }
                at += 1;
            }
        }
    }
}

/// Calls a generic method with the unsigned type that is as wide as the copy's elements.
macro_rules! by_width {
    ($copy:ident.$method:ident $arguments:tt) => {
        match $copy.item_bytes {
            1 => $copy.$method::<u8> $arguments,
            2 => $copy.$method::<u16> $arguments,
            4 => $copy.$method::<u32> $arguments,
            _ => $copy.$method::<u64> $arguments,
        }
    };
}

/// A method panics if it is given another shape of array or elements that the copy lacks, or if it
/// comes before [`ArrayCopy::load`].
pub struct ArrayCopy {
    /// It is dropped before the memory.
    watch: Option<WriteWatch>,
    /// If the copy is large enough to be watched, these are whole pages.
    copy: Range<usize>,
    snapshot: usize,
    count: usize,
    item_bytes: usize,
    is_loaded: bool,
    /// Its spare room holds both.
    _memory: Vec<u64>,
}

impl ArrayCopy {
    /// None if there is no memory.
    pub fn new(count: usize, item_bytes: usize) -> Option<Self> {
        assert!(count <= i32::MAX as usize && matches!(item_bytes, 1 | 2 | 4 | 8));
        let bytes = count * item_bytes;
        let alignment = match bytes {
            SMALLEST_WATCHED.. => page_bytes(),
            _ => size_of::<u64>(),
        };
        let room = bytes.next_multiple_of(alignment);
        let mut memory = Vec::<u64>::new();
        let words = (alignment + room + bytes).div_ceil(size_of::<u64>());
        memory.try_reserve_exact(words).ok()?;
        let start = (memory.as_mut_ptr().expose_provenance()).next_multiple_of(alignment);
        Some(Self {
            watch: None,
            copy: start..start + room,
            snapshot: start + room,
            count,
            item_bytes,
            is_loaded: false,
            _memory: memory,
        })
    }

    pub fn address(&self) -> usize {
        self.copy.start
    }

    /// The copy's and the snapshot's element at this index.
    fn sides<T>(&self, index: usize) -> [*mut T; 2] {
        [self.copy.start, self.snapshot]
            .map(|start| ptr::with_exposed_provenance_mut(start + index * self.item_bytes))
    }

    fn require_items(&self, items: &Range<usize>) {
        assert!(self.is_loaded && items.start <= items.end && items.end <= self.count);
    }

    fn require_shape(&self, array: &dyn Elements) {
        assert!(array.item_bytes() == self.item_bytes && array.length() == self.count);
    }

    pub fn load(&mut self, array: &dyn Elements) -> Result<()> {
        self.require_shape(array);
        let ([copy, snapshot], bytes) = (self.sides(0), self.count * self.item_bytes);
        // SAFETY: the array and both sides have that many bytes.
        unsafe {
            array.read(0..bytes, copy)?;
            ptr::copy_nonoverlapping(copy, snapshot, bytes);
        }
        self.is_loaded = true;
        Ok(())
    }

    /// From now on the system says what was written, if it can. See [`WriteWatch::new`].
    pub fn watch(&mut self, for_input: bool) {
        assert!(self.is_loaded);
        if self.watch.is_none() && self.count * self.item_bytes >= SMALLEST_WATCHED {
            // SAFETY: the pages hold only the loaded copy, and the watch is dropped before they are.
            self.watch = unsafe { WriteWatch::new(self.copy.clone(), for_input) };
        }
    }

    /// Whether the copy may have been written since it was last stored. None if it is not watched.
    #[inline]
    pub fn is_touched(&self) -> Option<bool> {
        Some(!self.watch.as_ref()?.is_untouched())
    }

    /// Whether these elements of the copy are as the last step left them.
    pub fn is_unchanged(&self, items: &Range<usize>) -> bool {
        self.require_items(items);
        let [copy, snapshot] = self.sides(items.start);
        // SAFETY: the bytes are those of elements that both sides have.
        unsafe { are_equal(copy, snapshot, items.len() * self.item_bytes) }
    }

    /// Writes the copy's changes among these elements into the array.
    pub fn store(&mut self, array: &dyn Elements, items: Range<usize>) {
        self.require_shape(array);
        self.require_items(&items);
        let store = |items: Range<usize>| {
            // SAFETY: the items are among those that were checked, and the type has their width.
            unsafe { by_width!(self.store_as(array, items)) }
        };
        match self.watch.as_ref().filter(|_| items.len() == self.count) {
            Some(watch) => (watch.take_written().into_iter())
                .map(|it| it.start / self.item_bytes..self.count.min(it.end / self.item_bytes))
                .for_each(store),
            None => store(items),
        }
    }

    unsafe fn store_as<T: Copy + Eq>(&self, array: &dyn Elements, items: Range<usize>) {
        let [copy, snapshot] = self.sides::<T>(items.start);
        // SAFETY: a run is among the items, which the array and both sides have.
        unsafe {
            each_difference([copy, snapshot], items.len(), |run| {
                let (first, start) = (snapshot.add(run.start), items.start + run.start);
                ptr::copy_nonoverlapping(copy.add(run.start), first, run.len());
                array.write(start, run.len(), first.cast());
            });
        }
    }

    /// Brings in the array's changes among these elements, and gives the last that both sides
    /// changed. Such an element takes the array's value, unless `copy_is_later`.
    pub fn refresh(
        &mut self,
        array: &dyn Elements,
        items: Range<usize>,
        copy_is_later: bool,
    ) -> Result<Option<usize>> {
        self.require_shape(array);
        self.require_items(&items);
        // SAFETY: both were checked, and the type has the elements' width.
        unsafe { by_width!(self.refresh_as(array, items, copy_is_later)) }
    }

    unsafe fn refresh_as<T: Copy + Eq>(
        &self,
        array: &dyn Elements,
        items: Range<usize>,
        copy_is_later: bool,
    ) -> Result<Option<usize>> {
        let words = WINDOW.min((items.len() * size_of::<T>()).div_ceil(size_of::<u64>()));
        let mut window = Vec::<u64>::with_capacity(words);
        let present = window.as_mut_ptr().cast::<T>();
        let step = WINDOW * size_of::<u64>() / size_of::<T>();
        let mut conflict = None;
        for start in items.clone().step_by(step) {
            let end = items.end.min(start + step);
            let bytes = start * size_of::<T>()..end * size_of::<T>();
            let [copy, snapshot] = self.sides::<T>(start);
            // SAFETY: the window, the array and both sides have the elements from `start` to `end`.
            unsafe {
                array.read(bytes, present.cast())?;
                each_difference([present, snapshot], end - start, |run| {
                    for at in run {
                        let (javas, ours) = (*present.add(at), *copy.add(at));
                        let both_changed = ours != *snapshot.add(at) && ours != javas;
                        if both_changed {
                            conflict = Some(start + at);
                        }
                        if !(both_changed && copy_is_later) {
                            *copy.add(at) = javas;
                        }
                        *snapshot.add(at) = javas;
                    }
                });
            }
        }
        Ok(conflict)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn differences(count: usize, changed: impl IntoIterator<Item = usize>) -> Vec<(usize, usize)> {
        let (before, mut after, mut runs) = (vec![0_u32; count], vec![0; count], Vec::new());
        changed.into_iter().for_each(|at| after[at] = 1);
        let sides = [before.as_ptr(), after.as_ptr()];
        // SAFETY: both vectors have that many.
        unsafe { each_difference(sides, count, |run| runs.push((run.start, run.end))) };
        runs
    }

    #[test]
    fn each_run_is_whole_even_across_blocks_and_at_the_ends() {
        assert_eq!(differences(1000, []), []);
        assert_eq!(
            differences(1000, [0, 2, 999]),
            [(0, 1), (2, 3), (999, 1000)]
        );
        assert_eq!(differences(1000, 120..400), [(120, 400)]);
    }

    #[test]
    #[should_panic(expected = "is_loaded")]
    fn a_copy_that_was_never_loaded_is_not_read() {
        ArrayCopy::new(8, 4).unwrap().is_unchanged(&(0..8));
    }
}
