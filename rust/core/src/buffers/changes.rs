//! Keeps a heap array and Python's copy of it in step, one changed element at a time.
//!
//! Beside the copy is a snapshot of what both held at the last sync. What differs from it on one
//! side was changed there, and nothing else is ever written, so neither side undoes the other's work.

use std::ops::Range;
use std::ptr;

use jynx_jvm::{Element, Env, jobject};

use super::numbers::{Format, Row};
use crate::wire::ArraySync;

/// Equal stretches are passed over this many bytes at a time.
const BLOCK: usize = 512;

/// Whether `bytes` bytes are the same. Other threads may be writing them, so they are no slices.
///
/// # Safety
/// Both must point to that many.
pub unsafe fn are_equal(first: *const u8, second: *const u8, bytes: usize) -> bool {
    // SAFETY: the caller's promise.
    unsafe { libc::memcmp(first.cast(), second.cast(), bytes) == 0 }
}

/// Calls `action` with each longest run of elements that differ.
///
/// # Safety
/// Both must point to `count` aligned elements.
unsafe fn each_difference<T: Copy + Eq>(
    [first, second]: [*const u8; 2],
    count: usize,
    action: &mut dyn FnMut(Range<usize>),
) {
    let (first, second, step) = (
        first.cast::<T>(),
        second.cast::<T>(),
        BLOCK / size_of::<T>(),
    );
    let mut at = 0;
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

/// An array, and memory that holds Python's copy and then the snapshot.
pub struct Replica {
    pub env: Env,
    pub array: jobject,
    pub element: Element,
    pub count: usize,
    pub memory: *mut u8,
}

impl Replica {
    /// # Safety
    /// The array must be live and have `count` of `element`, and the memory room for twice as many.
    pub unsafe fn sync(&self, step: i32) {
        let bytes = self.count * self.element.bytes();
        // SAFETY: the caller's promise.
        unsafe {
            let (copy, snapshot) = (self.memory, self.memory.add(bytes));
            if step == ArraySync::Load as i32 {
                if self.env.copy_array(self.array, copy, bytes) {
                    ptr::copy_nonoverlapping(copy, snapshot, bytes);
                }
                return;
            }
            self.transfer(copy, snapshot, &mut |run| self.store(snapshot, run));
            if step == ArraySync::Exchange as i32 {
                self.refresh(copy, snapshot, bytes);
            }
        }
    }

    /// Copies each run in which `source` differs into the snapshot, and then tells `action`.
    unsafe fn transfer(
        &self,
        source: *const u8,
        snapshot: *mut u8,
        action: &mut dyn FnMut(Range<usize>),
    ) {
        let sides = [source, snapshot.cast_const()];
        // SAFETY: both hold `count` elements, and a run is among them.
        unsafe {
            let action = &mut |run: Range<usize>| {
                self.copy_run(source, snapshot, &run);
                action(run);
            };
            match self.element.bytes() {
                1 => each_difference::<u8>(sides, self.count, action),
                2 => each_difference::<u16>(sides, self.count, action),
                4 => each_difference::<u32>(sides, self.count, action),
                _ => each_difference::<u64>(sides, self.count, action),
            }
        }
    }

    unsafe fn copy_run(&self, source: *const u8, target: *mut u8, run: &Range<usize>) {
        let (offset, bytes) = (
            run.start * self.element.bytes(),
            run.len() * self.element.bytes(),
        );
        // SAFETY: both hold `count` elements, and the run is among them.
        unsafe { ptr::copy_nonoverlapping(source.add(offset), target.add(offset), bytes) }
    }

    unsafe fn store(&self, snapshot: *const u8, run: Range<usize>) {
        let (env, array, element) = (self.env, self.array, self.element);
        // SAFETY: the run is in the snapshot and in the array.
        unsafe {
            let first = snapshot.add(run.start * element.bytes());
            // Python can put any byte where Java allows only 0 and 1.
            if element == Element::Boolean
                && let Some(format) = Format::parse(b"?", 1)
            {
                let row = Row {
                    first,
                    stride: 1,
                    count: run.len(),
                    format,
                };
                let _always_fits = row.copy_to(env, array, element, run.start);
            } else {
                env.set_region(array, element, run.start, run.len(), first);
            }
        }
    }

    /// Brings in what Java has changed.
    unsafe fn refresh(&self, copy: *mut u8, snapshot: *mut u8, bytes: usize) {
        let Some(mut room) = room_for(bytes) else {
            let reason = "There is no memory for a copy of the array.";
            return self.env.throw(c"java/lang/OutOfMemoryError", reason);
        };
        let present = room.as_mut_ptr().cast();
        // SAFETY: all three have room for the array.
        unsafe {
            if self.env.copy_array(self.array, present, bytes) {
                self.transfer(present, snapshot, &mut |run| {
                    self.copy_run(present, copy, &run)
                });
            }
        }
    }
}

/// An empty vector whose spare room is at least `bytes`, aligned for any element.
pub fn room_for(bytes: usize) -> Option<Vec<u64>> {
    let mut room = Vec::new();
    room.try_reserve_exact(bytes.div_ceil(size_of::<u64>()))
        .ok()?;
    Some(room)
}
