//! The table of the heap arrays that Python has views of. [`super::heap`] keeps their copies in step.

use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use jynx_python::{Locked, Object};
use pyo3::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::changes::Replica;
use crate::java::Host;

/// What an operation may spend on storing before its calls into Java, in bytes compared.
const CREDIT: isize = 32 << 20;
/// What each of those calls adds to it.
const CREDIT_FOR_A_CALL: isize = 1024;
/// In the same unit, the cost of looking at a copy, and of asking Java to store it.
const LOOK_COST: usize = 256;
const STORE_COST: usize = 16 << 10;
/// A copy that has outlived this many operations is worth watching.
const OPERATIONS_BEFORE_WATCHING: u32 = 4;

struct Table {
    /// By the address of the array's stub.
    copies: FxHashMap<usize, Entry>,
    credit: isize,
    /// Whether Java was called without a store since the last sweep.
    has_skipped: bool,
}

struct Entry {
    copy: Arc<ViewedArray>,
    views: usize,
    /// The thread whose running operation made the copy. Others leave the storing to it.
    owner: Option<usize>,
    made: u64,
    operations: u32,
}

pub(super) struct ViewedArray {
    pub host: &'static Host,
    pub stub: Py<PyAny>,
    pub replica: Replica,
    pub is_bytes: bool,
    /// Whether Java may have run after a change that Python has pending.
    pub is_unordered: AtomicBool,
}

fn this_thread() -> usize {
    thread_local!(static TOKEN: u8 = const { 0 });
    TOKEN.with(|token| ptr::from_ref(token).addr())
}

pub struct Copies {
    /// Counts the copies made, so that an operation knows its own.
    clock: AtomicU64,
    any: AtomicBool,
    /// One lock, since a sweep reads all the entries and spends one credit.
    table: Locked<Table>,
}

impl Copies {
    pub const fn new() -> Self {
        Self {
            clock: AtomicU64::new(0),
            any: AtomicBool::new(false),
            table: Locked::new(Table {
                copies: FxHashMap::with_hasher(FxBuildHasher),
                credit: CREDIT,
                has_skipped: false,
            }),
        }
    }

    #[inline(always)]
    pub fn any(&self) -> bool {
        self.any.load(Ordering::Relaxed)
    }

    #[inline(always)]
    pub(super) fn clock(&self) -> u64 {
        self.clock.load(Ordering::Relaxed)
    }

    pub(super) fn of(&self, stub: &Object<'_>) -> Option<Arc<ViewedArray>> {
        self.table.with(stub.py(), |table| {
            Some(table.copies.get(&stub.as_ptr().addr())?.copy.clone())
        })
    }

    /// Counts a view of the copy's array. Returns the copy that the array has, which may be older.
    pub(super) fn add_view(
        &self,
        py: Python<'_>,
        copy: &Arc<ViewedArray>,
        is_in_operation: bool,
    ) -> Arc<ViewedArray> {
        let thread = is_in_operation.then(this_thread);
        self.table.with(py, |table| {
            if !self.any.swap(true, Ordering::Relaxed) {
                (table.credit, table.has_skipped) = (CREDIT, false);
            }
            let entry = table.copies.entry(copy.stub.as_ptr().addr());
            let entry = entry.or_insert_with(|| Entry {
                copy: copy.clone(),
                views: 0,
                owner: thread,
                made: self.clock.fetch_add(1, Ordering::Relaxed),
                operations: 0,
            });
            entry.views += 1;
            entry.owner.take_if(|owner| Some(*owner) != thread);
            entry.copy.clone()
        })
    }

    pub(super) fn remove_view(&self, py: Python<'_>, copy: &Arc<ViewedArray>) {
        self.table.with(py, |table| {
            let key = copy.stub.as_ptr().addr();
            if let Some(entry) = table.copies.get_mut(&key) {
                entry.views -= 1;
                if entry.views == 0 {
                    // The caller still has the copy, so no Python code runs.
                    table.copies.remove(&key);
                    self.any.store(!table.copies.is_empty(), Ordering::Relaxed);
                }
            }
        });
    }

    /// What to store as an operation ends. `start` is the clock when it began.
    pub(super) fn changed_by_operation(&self, py: Python<'_>, start: u64) -> Vec<Arc<ViewedArray>> {
        self.table.with(py, |table| table.sweep(Some(start)))
    }

    /// What to store before a call into Java. Nothing if the operation has no credit left to look.
    pub(super) fn changed_before_call(&self, py: Python<'_>) -> Option<Vec<Arc<ViewedArray>>> {
        self.table.with(py, |table| {
            table.credit = CREDIT.min(table.credit + CREDIT_FOR_A_CALL);
            (table.credit > 0).then(|| table.sweep(None))
        })
    }

    pub(super) fn note_skipped(&self, py: Python<'_>) {
        self.table.with(py, |table| table.has_skipped = true);
    }

    pub(super) fn has_skipped(&self, py: Python<'_>) -> bool {
        self.table.with(py, |table| table.has_skipped)
    }
}

impl Table {
    /// The copies that this thread is to store. `start` is the clock when an operation began, if
    /// that operation is now ending.
    fn sweep(&mut self, start: Option<u64>) -> Vec<Arc<ViewedArray>> {
        let (thread, mut cost, mut changed) = (this_thread(), 0, Vec::new());
        let has_skipped = std::mem::take(&mut self.has_skipped);
        for entry in self.copies.values_mut() {
            let copy = &entry.copy;
            cost += LOOK_COST;
            if has_skipped {
                copy.is_unordered.store(true, Ordering::Relaxed);
            }
            if entry.owner.is_some_and(|owner| owner != thread) {
                continue;
            }
            if let Some(start) = start {
                entry.owner.take_if(|_| entry.made >= start);
                entry.operations = entry.operations.saturating_add(1);
                if entry.operations == OPERATIONS_BEFORE_WATCHING {
                    copy.replica.watch(copy.is_bytes);
                }
            }
            if copy.replica.is_stored(&copy.replica.all(), &mut cost) {
                copy.is_unordered.store(false, Ordering::Relaxed);
            } else {
                cost += STORE_COST;
                changed.push(copy.clone());
            }
        }
        self.credit = match start {
            Some(_) => CREDIT,
            None => self.credit.saturating_sub_unsigned(cost),
        };
        changed
    }
}
