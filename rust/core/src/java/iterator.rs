//! Iterates over a Java list or array by index, as Python does over its own, but in batches.
//!
//! What was read ahead is dropped as soon as anything else crosses, because Java code has then run
//! and may have changed the list. So a loop sees each change that it makes or waits for.

use jynx_python::Locked;
use jynx_python::iteration::{ReadsAhead, try_ready_first};
use pyo3::types::{PyInt, PyTuple};
use pyo3::{PyTraverseError, PyVisit};

use super::method::use_items;
use super::stubs::held_by;
use crate::global::RUNTIME;
use crate::prelude::*;
use crate::runtime::Runtime;
use crate::wire::Upcall;

const FIRST_BATCH: usize = 16;
const LARGEST_BATCH: usize = 512;

#[derive(Default)]
struct Cursor {
    /// The position of the batch's first item.
    start: usize,
    batch: Option<Py<PyTuple>>,
    /// How many items of the batch have been given out.
    used: usize,
    epoch: u64,
    ended: bool,
}

#[pyclass(frozen, immutable_type, module = "jynx")]
struct JavaItems {
    runtime: &'static Runtime,
    source: Py<PyAny>,
    cursor: Locked<Cursor>,
}

pub(super) fn install(native: &Bound<'_, PyModule>) -> PyResult<()> {
    native.add_class::<JavaItems>()?;
    try_ready_first::<JavaItems>(native.py());
    Ok(())
}

impl ReadsAhead for JavaItems {
    #[inline(always)]
    fn ready<'py>(iterator: &Bound<'py, Self>) -> Option<Object<'py>> {
        iterator.get().take_ready(iterator.py())
    }
}

impl JavaItems {
    #[inline(always)]
    fn take_ready<'py>(&self, py: Python<'py>) -> Option<Object<'py>> {
        self.cursor.with(py, |cursor| {
            let batch = cursor.batch.as_ref()?.bind(py).as_slice();
            let is_fresh = self.runtime.epoch.is_still(cursor.epoch);
            let item = batch.get(cursor.used).filter(|_| is_fresh)?.clone();
            cursor.used += 1;
            Some(item)
        })
    }

    #[cold]
    fn fetch<'py>(&self, py: Python<'py>) -> Result<Option<Object<'py>>> {
        let (position, used, ended, stale) = self.cursor.with(py, |cursor| {
            let Cursor {
                start, used, ended, ..
            } = *cursor;
            (start + used, used, ended, cursor.batch.take())
        });
        if ended {
            return Ok(None);
        }
        // A loop that calls Java for each item gets them one at a time.
        let count = match stale.map(|batch| batch.into_bound(py)) {
            None => FIRST_BATCH,
            Some(_) if used == 1 && position % FIRST_BATCH != 0 => 1,
            Some(_) => (used * 4).min(LARGEST_BATCH),
        };
        let source = self.source.bind(py);
        let number = |value: usize| PyInt::new(py, value).into_any();
        let operands = [source.clone(), number(position), number(count)];
        let batch = use_items(
            py,
            held_by(self.runtime, source)?.host,
            Upcall::Fetch,
            &operands,
        )?;
        let batch = batch.cast_into::<PyTuple>()?;
        let first = batch.as_slice().first().cloned();
        let next = Cursor {
            start: position,
            batch: Some(batch.unbind()),
            used: 1,
            epoch: self.runtime.epoch.watch(),
            ended: first.is_none(),
        };
        drop(
            self.cursor
                .with(py, |cursor| std::mem::replace(cursor, next)),
        );
        Ok(first)
    }
}

#[pymethods]
impl JavaItems {
    #[new]
    fn new(source: Py<PyAny>) -> Self {
        Self {
            runtime: &RUNTIME,
            source,
            cursor: Locked::default(),
        }
    }

    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> Result<Option<Object<'py>>> {
        (self.take_ready(py)).map_or_else(|| self.fetch(py), |item| Ok(Some(item)))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        visit.call(&self.source)
    }
}
