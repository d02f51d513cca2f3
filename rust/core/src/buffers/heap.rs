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
use std::sync::atomic::{AtomicBool, Ordering};

use jynx_python::exception::finalise;
use pyo3::exceptions::{PyBufferError, PyMemoryError};

use super::changes::{Job, Replica, Step};
use super::copies::{Copies, ViewedArray};
use crate::context::Context;
use crate::java::{Host, upcall};
use crate::prelude::*;
use crate::wire::Upcall;

impl ViewedArray {
    fn store(&self, py: Python<'_>, items: Range<usize>) -> Result<()> {
        match self.replica.is_stored(&items, &mut 0) {
            true => Ok(()),
            false => self.sync(py, Step::Store, items),
        }
    }

    fn sync(&self, py: Python<'_>, step: Step, items: Range<usize>) -> Result<()> {
        let has_skipped = self.host.runtime.copies.has_skipped(py);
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
        upcall(py, self.host, Upcall::SyncArray, 0, operands.as_slice())?;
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
pub struct Share(Arc<ViewedArray>);

impl Share {
    /// An up-to-date copy of an array.
    pub fn of(
        host: &'static Host,
        stub: &Object<'_>,
        format: &str,
        count: usize,
        item_bytes: usize,
    ) -> Result<Self> {
        let py = stub.py();
        let (copy, is_new) = match host.runtime.copies.of(stub) {
            Some(copy) => (copy, false),
            None => (Self::load(host, stub, format, count, item_bytes)?, true),
        };
        let is_in_operation = Context::calling_host().is_some();
        let share = Self(host.runtime.copies.add_view(py, &copy, is_in_operation));
        // Another thread may have made a copy meanwhile.
        if !(is_new && Arc::ptr_eq(&share.0, &copy)) {
            share.0.sync(py, Step::Exchange, share.0.replica.all())?;
        }
        Ok(share)
    }

    fn load(
        host: &'static Host,
        stub: &Object<'_>,
        format: &str,
        count: usize,
        item_bytes: usize,
    ) -> Result<Arc<ViewedArray>> {
        let no_room = || PyMemoryError::new_err("There is no memory for a copy of the array.");
        let copy = ViewedArray {
            host,
            stub: stub.clone().unbind(),
            replica: Replica::new(count, item_bytes).ok_or_else(no_room)?,
            is_bytes: format == "b",
            is_unordered: AtomicBool::new(false),
        };
        copy.sync(stub.py(), Step::Load, copy.replica.all())?;
        Ok(Arc::new(copy))
    }

    pub fn address(&self) -> usize {
        self.0.replica.address()
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        finalise(|py| {
            // The entry stays meanwhile, so that an operation that ends waits for this store.
            let stored = self.0.store(py, self.0.replica.all());
            self.0.host.runtime.copies.remove_view(py, &self.0);
            Ok(stored?)
        });
    }
}

/// One failure does not keep the others from being stored.
fn sync_all(py: Python<'_>, copies: &[Arc<ViewedArray>], step: Step) -> Result<()> {
    let outcomes = copies.iter().map(|it| it.sync(py, step, it.replica.all()));
    outcomes.fold(Ok(()), Result::and)
}

/// Runs an operation of Java's, and then stores what Python has changed, even if it failed.
#[inline(always)]
pub fn writing_back<T>(
    py: Python<'_>,
    table: &Copies,
    call: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let start = table.clock();
    let outcome = call();
    if table.any() {
        end_operation(py, table, start)?;
    }
    outcome
}

#[cold]
fn end_operation(py: Python<'_>, table: &Copies, start: u64) -> Result<()> {
    let changed = table.changed_by_operation(py, start);
    sync_all(py, &changed, Step::Store)
}

/// Runs a call of a Java method, which may use any array.
#[cold]
pub fn around_method<'py>(
    py: Python<'py>,
    table: &Copies,
    operands: &[Object<'py>],
    call: &dyn Fn() -> Result<Object<'py>>,
) -> Result<Object<'py>> {
    let changed = table.changed_before_call(py);
    let call = || {
        if changed.is_none() {
            table.note_skipped(py);
        }
        call()
    };
    sync_all(py, changed.as_deref().unwrap_or_default(), Step::Store)?;
    around_arrays(py, table, operands, &call)
}

/// Runs one of the `jynx` package's upcalls, which uses only the arrays among its operands.
#[cold]
pub fn around_upcall<'py>(
    py: Python<'py>,
    table: &Copies,
    op: Upcall,
    operands: &[Object<'py>],
    call: &dyn Fn() -> Result<Object<'py>>,
) -> Result<Object<'py>> {
    let (array, index, count) = match (op, operands) {
        (Upcall::DescribeMemory, _) => return call(),
        (Upcall::GetItem | Upcall::SetItem, [array, index, ..]) => (array, index, 1),
        (Upcall::Fetch, [array, start, count, ..]) => (array, start, count.extract()?),
        _ => return around_arrays(py, table, operands, call),
    };
    // A loop over the elements must not compare the whole array for each.
    let Some((copy, index)) = table
        .of(array)
        .and_then(|it| Some((it, index.extract().ok()?)))
    else {
        return call();
    };
    let items = copy.items(index, count);
    copy.store(py, items.clone())?;
    let result = call()?;
    if matches!(op, Upcall::SetItem) {
        copy.sync(py, Step::Exchange, items)?;
    }
    Ok(result)
}

fn around_arrays<'py>(
    py: Python<'py>,
    table: &Copies,
    operands: &[Object<'py>],
    call: &dyn Fn() -> Result<Object<'py>>,
) -> Result<Object<'py>> {
    let copies: Vec<_> = operands.iter().filter_map(|it| table.of(it)).collect();
    for copy in &copies {
        copy.store(py, copy.replica.all())?;
    }
    let outcome = call();
    let refreshed = sync_all(py, &copies, Step::Exchange);
    outcome.and_then(|result| refreshed.map(|()| result))
}

/// Brings the views of an array that Java has just sent up to date.
#[cold]
pub fn arrived(table: &Copies, array: &Object<'_>) -> Result<()> {
    let py = array.py();
    sync_all(py, table.of(array).as_slice(), Step::Exchange)
}
