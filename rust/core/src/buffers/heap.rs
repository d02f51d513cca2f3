//! The copies through which heap arrays export the buffer protocol.
//!
//! An array has one copy for as long as it has any view. Python's changes are stored when an
//! operation ends, when a view is dropped, and before Python calls a Java method. Java's are brought
//! in when the array crosses.
//!
//! Storing before each call is what orders the two sides' changes: one that Python still has pending
//! is later than any of Java's. Where that would cost too much the order is unknown, and an element
//! that both sides changed is an error.

use std::cell::Cell;
use std::ops::Range;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use jynx_python::Locked;
use jynx_python::exception::finalise;
use pyo3::exceptions::{PyBufferError, PyMemoryError};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::changes::{Job, Replica, Step};
use crate::context::Context;
use crate::java::ask;
use crate::prelude::*;
use crate::runtime::Runtime;
use crate::wire::Upcall;

/// What an operation may spend on storing before its calls into Java, in bytes compared.
const CREDIT: isize = 32 << 20;
/// What each of those calls adds to it.
const CREDIT_FOR_A_CALL: isize = 1024;
/// In the same unit, the cost of looking at a copy, and of asking Java to store it.
const LOOK_COST: usize = 256;
const STORE_COST: usize = 16 << 10;
/// A copy that has outlived this many operations is worth watching.
const OPERATIONS_BEFORE_WATCHING: u32 = 4;

/// Counts the copies made, so that an operation knows its own.
static CLOCK: AtomicU64 = AtomicU64::new(0);
static ANY_COPY: AtomicBool = AtomicBool::new(false);
static TABLE: Locked<Table> = Locked::new(Table {
    copies: FxHashMap::with_hasher(FxBuildHasher),
    credit: CREDIT,
    has_skipped: false,
});

struct Table {
    /// By the address of the array's stub.
    copies: FxHashMap<usize, Entry>,
    credit: isize,
    /// Whether Java was called without a store since the last sweep.
    has_skipped: bool,
}

struct Entry {
    link: Arc<Link>,
    views: usize,
    /// The thread whose running operation made the copy. Others leave the storing to it.
    owner: Option<usize>,
    made: u64,
    operations: u32,
}

struct Link {
    runtime: &'static Runtime,
    stub: Py<PyAny>,
    replica: Replica,
    is_bytes: bool,
    /// Whether Java may have run after a change that Python has pending.
    is_unordered: AtomicBool,
}

fn this_thread() -> usize {
    thread_local!(static TOKEN: u8 = const { 0 });
    TOKEN.with(|token| ptr::from_ref(token).addr())
}

impl Link {
    fn of(py: Python<'_>, stub: &Object<'_>) -> Option<Arc<Self>> {
        TABLE.with(py, |table| {
            Some(table.copies.get(&stub.as_ptr().addr())?.link.clone())
        })
    }

    fn store(&self, py: Python<'_>, items: Range<usize>) -> Result<()> {
        match self.replica.is_stored(&items, &mut 0) {
            true => Ok(()),
            false => self.sync(py, Step::Store, items),
        }
    }

    fn sync(&self, py: Python<'_>, step: Step, items: Range<usize>) -> Result<()> {
        let has_skipped = TABLE.with(py, |table| table.has_skipped);
        let is_unordered = match items == self.replica.all() {
            true => self.is_unordered.swap(false, Ordering::Relaxed),
            false => self.is_unordered.load(Ordering::Relaxed),
        };
        let job = Job {
            replica: &self.replica,
            step,
            items,
            is_later: !(has_skipped || is_unordered),
            conflict: Cell::new(None),
        };
        let operands = (&self.stub, ptr::from_ref(&job).expose_provenance()).into_pyobject(py)?;
        ask(self.runtime, Upcall::SyncArray, operands.as_slice())?;
        job.conflict.get().map_or(Ok(()), |index| {
            Err(PyBufferError::new_err(format!(
                "Java and a view both changed element {index} of an array, in an unknown order. \
                 It keeps Java's value. Take the view again after Java has changed the array."
            ))
            .into())
        })
    }

    /// The elements from an index, which may count from the end, that the array has.
    fn items(&self, index: isize, count: usize) -> Range<usize> {
        let length = self.replica.all().end;
        let start = match usize::try_from(index) {
            Ok(start) => start.min(length),
            Err(_) => length.saturating_add_signed(index),
        };
        start..length.min(start.saturating_add(count))
    }
}

/// One view's share in a copy.
pub struct HeapCopy(Arc<Link>);

impl HeapCopy {
    /// An up-to-date copy of an array.
    pub fn of(
        runtime: &'static Runtime,
        stub: &Object<'_>,
        format: &str,
        count: usize,
        item_bytes: usize,
    ) -> Result<Self> {
        let py = stub.py();
        let (link, is_new) = match Link::of(py, stub) {
            Some(link) => (link, false),
            None => (Self::load(runtime, stub, format, count, item_bytes)?, true),
        };
        let thread = Context::calling_host().map(|_| this_thread());
        let copy = TABLE.with(py, |table| {
            if !ANY_COPY.swap(true, Ordering::Relaxed) {
                (table.credit, table.has_skipped) = (CREDIT, false);
            }
            let entry = table.copies.entry(stub.as_ptr().addr());
            let entry = entry.or_insert_with(|| Entry {
                link: link.clone(),
                views: 0,
                owner: thread,
                made: CLOCK.fetch_add(1, Ordering::Relaxed),
                operations: 0,
            });
            entry.views += 1;
            entry.owner.take_if(|owner| Some(*owner) != thread);
            Self(entry.link.clone())
        });
        // Another thread may have made a copy meanwhile.
        if !(is_new && Arc::ptr_eq(&copy.0, &link)) {
            copy.0.sync(py, Step::Exchange, copy.0.replica.all())?;
        }
        Ok(copy)
    }

    fn load(
        runtime: &'static Runtime,
        stub: &Object<'_>,
        format: &str,
        count: usize,
        item_bytes: usize,
    ) -> Result<Arc<Link>> {
        let no_room = || PyMemoryError::new_err("There is no memory for a copy of the array.");
        let link = Link {
            runtime,
            stub: stub.clone().unbind(),
            replica: Replica::new(count, item_bytes).ok_or_else(no_room)?,
            is_bytes: format == "b",
            is_unordered: AtomicBool::new(false),
        };
        link.sync(stub.py(), Step::Load, link.replica.all())?;
        Ok(Arc::new(link))
    }

    pub fn address(&self) -> usize {
        self.0.replica.address()
    }
}

impl Drop for HeapCopy {
    fn drop(&mut self) {
        finalise(|py| {
            // The entry stays meanwhile, so that an operation that ends waits for this store.
            let stored = self.0.store(py, self.0.replica.all());
            TABLE.with(py, |table| {
                let key = self.0.stub.as_ptr().addr();
                if let Some(entry) = table.copies.get_mut(&key) {
                    entry.views -= 1;
                    if entry.views == 0 {
                        // This is not the link's last reference, so no Python code runs.
                        table.copies.remove(&key);
                        ANY_COPY.store(!table.copies.is_empty(), Ordering::Relaxed);
                    }
                }
            });
            Ok(stored?)
        });
    }
}

impl Table {
    /// The copies that this thread is to store. `start` is the clock when an operation began, if
    /// that operation is now ending.
    fn sweep(&mut self, start: Option<u64>) -> Vec<Arc<Link>> {
        let (thread, mut cost, mut changed) = (this_thread(), 0, Vec::new());
        let has_skipped = std::mem::take(&mut self.has_skipped);
        for entry in self.copies.values_mut() {
            let link = &entry.link;
            cost += LOOK_COST;
            if has_skipped {
                link.is_unordered.store(true, Ordering::Relaxed);
            }
            if entry.owner.is_some_and(|owner| owner != thread) {
                continue;
            }
            if let Some(start) = start {
                entry.owner.take_if(|_| entry.made >= start);
                entry.operations = entry.operations.saturating_add(1);
                if entry.operations == OPERATIONS_BEFORE_WATCHING {
                    link.replica.watch(link.is_bytes);
                }
            }
            if link.replica.is_stored(&link.replica.all(), &mut cost) {
                link.is_unordered.store(false, Ordering::Relaxed);
            } else {
                cost += STORE_COST;
                changed.push(link.clone());
            }
        }
        self.credit = match start {
            Some(_) => CREDIT,
            None => self.credit.saturating_sub_unsigned(cost),
        };
        changed
    }
}

/// One failure does not keep the others from being stored.
fn sync_all(py: Python<'_>, links: &[Arc<Link>], step: Step) -> Result<()> {
    let outcomes = links.iter().map(|it| it.sync(py, step, it.replica.all()));
    outcomes.fold(Ok(()), Result::and)
}

#[inline(always)]
pub fn any_views() -> bool {
    ANY_COPY.load(Ordering::Relaxed)
}

/// Runs an operation of Java's, and then stores what Python has changed, even if it failed.
#[inline(always)]
pub fn writing_back<T>(py: Python<'_>, call: impl FnOnce() -> Result<T>) -> Result<T> {
    let start = CLOCK.load(Ordering::Relaxed);
    let outcome = call();
    if any_views() {
        end_operation(py, start)?;
    }
    outcome
}

#[cold]
fn end_operation(py: Python<'_>, start: u64) -> Result<()> {
    let changed = TABLE.with(py, |table| table.sweep(Some(start)));
    sync_all(py, &changed, Step::Store)
}

/// Runs a call of a Java method, which may use any array.
#[cold]
pub fn around_method<'py>(
    py: Python<'py>,
    operands: &[Object<'py>],
    call: &dyn Fn() -> Result<Object<'py>>,
) -> Result<Object<'py>> {
    let changed = TABLE.with(py, |table| {
        table.credit = CREDIT.min(table.credit + CREDIT_FOR_A_CALL);
        (table.credit > 0).then(|| table.sweep(None))
    });
    let call = || {
        if changed.is_none() {
            TABLE.with(py, |table| table.has_skipped = true);
        }
        call()
    };
    sync_all(py, changed.as_deref().unwrap_or_default(), Step::Store)?;
    around_arrays(py, operands, &call)
}

/// Runs one of the `jynx` package's upcalls, which uses only the arrays among its operands.
#[cold]
pub fn around_upcall<'py>(
    py: Python<'py>,
    op: Upcall,
    operands: &[Object<'py>],
    call: &dyn Fn() -> Result<Object<'py>>,
) -> Result<Object<'py>> {
    let (array, index, count) = match (op, operands) {
        (Upcall::SyncArray | Upcall::DescribeMemory, _) => return call(),
        (Upcall::GetItem | Upcall::SetItem, [array, index, ..]) => (array, index, 1),
        (Upcall::Fetch, [array, start, count, ..]) => (array, start, count.extract()?),
        _ => return around_arrays(py, operands, call),
    };
    // A loop over the elements must not compare the whole array for each.
    let Some((link, index)) = Link::of(py, array).and_then(|it| Some((it, index.extract().ok()?)))
    else {
        return call();
    };
    let items = link.items(index, count);
    link.store(py, items.clone())?;
    let result = call()?;
    if matches!(op, Upcall::SetItem) {
        link.sync(py, Step::Exchange, items)?;
    }
    Ok(result)
}

fn around_arrays<'py>(
    py: Python<'py>,
    operands: &[Object<'py>],
    call: &dyn Fn() -> Result<Object<'py>>,
) -> Result<Object<'py>> {
    let links: Vec<_> = operands.iter().filter_map(|it| Link::of(py, it)).collect();
    for link in &links {
        link.store(py, link.replica.all())?;
    }
    let outcome = call();
    let refreshed = sync_all(py, &links, Step::Exchange);
    outcome.and_then(|result| refreshed.map(|()| result))
}

/// Brings the views of an array that Java has just sent up to date.
#[cold]
pub fn arrived(array: &Object<'_>) -> Result<()> {
    let py = array.py();
    sync_all(py, Link::of(py, array).as_slice(), Step::Exchange)
}
