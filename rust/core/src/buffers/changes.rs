//! Keeps a heap array and Python's copy of it in step, one changed element at a time.
//!
//! Beside the copy is a snapshot of what both held at the last sync. What differs from it on one
//! side was changed there, and nothing else is ever written, so neither side undoes the other's work.

use std::cell::Cell;
use std::ops::Range;
use std::ptr;
use std::sync::{Mutex, PoisonError};

use jynx_jvm::{Element, Env, Row, jobject};
use jynx_logic::numbers::Format;
use jynx_python::process::write_watch::{WriteWatch, page_bytes};

/// Equal stretches are passed over this many bytes at a time.
const BLOCK: usize = 512;
/// The array is read this many words at a time.
const WINDOW: usize = 8192;
/// A smaller copy is compared in no time.
const SMALLEST_WATCHED: usize = 4096;

/// Whether `bytes` bytes are the same. Other threads may be writing them, so they are no slices.
///
/// # Safety
/// Both must point to that many.
unsafe fn are_equal(first: *const u8, second: *const u8, bytes: usize) -> bool {
    // SAFETY: the caller's promise.
    unsafe { libc::memcmp(first.cast(), second.cast(), bytes) == 0 }
}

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

/// Python's copy of an array, and the snapshot.
pub struct Replica {
    /// Locked for each step, in which no Python code runs. It is dropped before the memory.
    watch: Mutex<Option<WriteWatch>>,
    /// If the copy is large enough to be watched, these are whole pages.
    copy: Range<usize>,
    snapshot: usize,
    count: usize,
    item_bytes: usize,
    /// Its spare room holds both.
    _memory: Vec<u64>,
}

impl Replica {
    /// It holds nothing until a [`Step::Load`]. None if there is no memory.
    pub fn new(count: usize, item_bytes: usize) -> Option<Self> {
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
            watch: Mutex::new(None),
            copy: start..start + room,
            snapshot: start + room,
            count,
            item_bytes,
            _memory: memory,
        })
    }

    pub fn address(&self) -> usize {
        self.copy.start
    }

    pub fn all(&self) -> Range<usize> {
        0..self.count
    }

    /// The copy's and the snapshot's element at this index.
    fn sides<T>(&self, index: usize) -> [*mut T; 2] {
        [self.copy.start, self.snapshot]
            .map(|start| ptr::with_exposed_provenance_mut(start + index * self.item_bytes))
    }

    /// From now on the kernel says what was written, if it can. The copy must have been loaded.
    pub fn watch(&self, for_input: bool) {
        if self.count * self.item_bytes >= SMALLEST_WATCHED {
            let mut watch = self.watch.lock().unwrap_or_else(PoisonError::into_inner);
            // SAFETY: the pages hold only the copy, and the watch is dropped before they are.
            *watch =
                (watch.take()).or_else(|| unsafe { WriteWatch::new(self.copy.clone(), for_input) });
        }
    }

    /// Whether Java has all that Python wrote to these elements. It adds the bytes that it compared
    /// to `cost`. The copy must have been loaded.
    pub fn is_stored(&self, items: &Range<usize>, cost: &mut usize) -> bool {
        // Another thread's step may have updated the snapshot, and not yet the array.
        let Ok(watch) = self.watch.try_lock() else {
            return false;
        };
        match &*watch {
            Some(watch) if watch.is_untouched() => true,
            Some(_) if *items == self.all() => false,
            _ => {
                let [copy, snapshot] = self.sides(items.start);
                let bytes = (items.start..items.end.min(self.count)).len() * self.item_bytes;
                *cost += bytes;
                // SAFETY: the bytes are those of elements that both sides have.
                unsafe { are_equal(copy, snapshot, bytes) }
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    /// Fills the copy.
    Load,
    /// Writes Python's changes into the array.
    Store,
    /// Also brings in Java's changes.
    Exchange,
}

/// One step. Java is given its address, and runs it with the array.
pub struct Job<'a> {
    pub replica: &'a Replica,
    pub step: Step,
    /// Elements of the replica.
    pub items: Range<usize>,
    /// Whether Python's changes are known to be later than Java's, and so replace them.
    pub is_later: bool,
    /// Otherwise, an element that both changed. It keeps Java's value.
    pub conflict: Cell<Option<usize>>,
}

pub struct JavaArray {
    pub env: Env,
    pub array: jobject,
    pub element: Element,
}

impl Job<'_> {
    /// # Safety
    /// The array must be live, and the one that the replica was made for.
    pub unsafe fn run(&self, java: &JavaArray) {
        // SAFETY: the caller's promise, and each type has the size of an element.
        unsafe {
            match self.replica.item_bytes {
                1 => self.run_on::<u8>(java),
                2 => self.run_on::<u16>(java),
                4 => self.run_on::<u32>(java),
                _ => self.run_on::<u64>(java),
            }
        }
    }

    unsafe fn run_on<T: Copy + Eq>(&self, java: &JavaArray) {
        let replica = self.replica;
        let watch = replica.watch.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the array and both sides have all the elements.
        unsafe {
            if self.step == Step::Load {
                let [copy, snapshot] = replica.sides::<T>(0);
                let bytes = 0..replica.count * size_of::<T>();
                if java.env.copy_array(java.array, copy.cast(), bytes) {
                    ptr::copy_nonoverlapping(copy, snapshot, replica.count);
                }
                return;
            }
            if (self.step == Step::Exchange || !self.is_later) && !self.refresh::<T>(java) {
                return;
            }
            match watch.as_ref().filter(|_| self.items == replica.all()) {
                Some(watch) => watch.take_written().into_iter().for_each(|bytes| {
                    let end = replica.count.min(bytes.end / size_of::<T>());
                    self.store::<T>(java, bytes.start / size_of::<T>()..end);
                }),
                None => self.store::<T>(java, self.items.clone()),
            }
        }
    }

    unsafe fn store<T: Copy + Eq>(&self, java: &JavaArray, items: Range<usize>) {
        let [copy, snapshot] = self.replica.sides::<T>(items.start);
        // SAFETY: a run is among the items, which the array and both sides have.
        unsafe {
            each_difference([copy, snapshot], items.len(), |run| {
                let first = snapshot.add(run.start);
                ptr::copy_nonoverlapping(copy.add(run.start), first, run.len());
                java.set(items.start + run.start, run.len(), first.cast());
            });
        }
    }

    /// Brings in what Java has changed. False if an exception is pending.
    unsafe fn refresh<T: Copy + Eq>(&self, java: &JavaArray) -> bool {
        let words = WINDOW.min((self.items.len() * size_of::<T>()).div_ceil(size_of::<u64>()));
        let mut window = Vec::<u64>::with_capacity(words);
        let present = window.as_mut_ptr().cast::<T>();
        let step = WINDOW * size_of::<u64>() / size_of::<T>();
        for start in self.items.clone().step_by(step) {
            let end = self.items.end.min(start + step);
            let bytes = start * size_of::<T>()..end * size_of::<T>();
            let [copy, snapshot] = self.replica.sides::<T>(start);
            // SAFETY: the window, the array and both sides have the elements from `start` to `end`.
            unsafe {
                if !java.env.copy_array(java.array, present.cast(), bytes) {
                    return false;
                }
                each_difference([present, snapshot], end - start, |run| {
                    for at in run {
                        let (javas, pythons) = (*present.add(at), *copy.add(at));
                        let both_changed = pythons != *snapshot.add(at) && pythons != javas;
                        if both_changed && !self.is_later {
                            self.conflict.set(Some(start + at));
                        }
                        if !(both_changed && self.is_later) {
                            *copy.add(at) = javas;
                        }
                        *snapshot.add(at) = javas;
                    }
                });
            }
        }
        true
    }
}

impl JavaArray {
    unsafe fn set(&self, start: usize, count: usize, first: *const u8) {
        let (env, array, element) = (self.env, self.array, self.element);
        // SAFETY: the caller has that many elements, and the array has room for them.
        unsafe {
            // Python can put any byte where Java allows only 0 and 1.
            if element == Element::Boolean
                && let Some(format) = Format::parse(b"?", 1)
            {
                let row = Row {
                    first,
                    stride: 1,
                    count,
                    format,
                };
                let _always_fits = row.copy_to(env, array, element, start);
            } else {
                env.set_region(array, element, start, count, first);
            }
        }
    }
}
