//! The steps that keep a heap array and Python's copy of it in step.

use std::cell::Cell;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use jynx_jvm::{ArrayCopy, Elements, Result};

/// Python's copy of an array.
pub struct Replica {
    /// Locked for each step, in which no Python code runs.
    copy: Mutex<ArrayCopy>,
    address: usize,
    count: usize,
    item_bytes: usize,
}

impl Replica {
    /// It holds nothing until a [`Step::Load`]. None if there is no memory.
    pub fn new(count: usize, item_bytes: usize) -> Option<Self> {
        let copy = ArrayCopy::new(count, item_bytes)?;
        Some(Self {
            address: copy.address(),
            copy: Mutex::new(copy),
            count,
            item_bytes,
        })
    }

    pub fn address(&self) -> usize {
        self.address
    }

    pub fn all(&self) -> Range<usize> {
        0..self.count
    }

    fn lock(&self) -> MutexGuard<'_, ArrayCopy> {
        self.copy.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// From now on the system says what was written, if it can. The copy must have been loaded.
    pub fn watch(&self, for_input: bool) {
        self.lock().watch(for_input);
    }

    /// Whether Java has all that Python wrote to these elements. It adds the bytes that it compared
    /// to `cost`. The copy must have been loaded.
    pub fn is_stored(&self, items: &Range<usize>, cost: &mut usize) -> bool {
        // Another thread's step may have updated the snapshot, and not yet the array.
        let Ok(copy) = self.copy.try_lock() else {
            return false;
        };
        match copy.is_touched() {
            Some(false) => true,
            Some(true) if *items == self.all() => false,
            _ => {
                *cost += items.len() * self.item_bytes;
                copy.is_unchanged(items)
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

impl Job<'_> {
    pub fn run(&self, array: &dyn Elements) -> Result<()> {
        let mut copy = self.replica.lock();
        if self.step == Step::Load {
            return copy.load(array);
        }
        if self.step == Step::Exchange || !self.is_later {
            let conflict = copy.refresh(array, self.items.clone(), self.is_later)?;
            self.conflict.set(conflict.filter(|_| !self.is_later));
        }
        copy.store(array, self.items.clone());
        array.flush();
        Ok(())
    }
}
