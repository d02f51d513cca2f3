//! What marking collections call: their slots, and the functions of `jynx._native`.

#![expect(unsafe_code, reason = "CPython's collector trusts a link's references")]

use jynx_python::marking::{self, Keeper};
use pyo3::{ffi, intern};

use super::review::{flag, suspect, while_collectable};
use crate::context::Context;
use crate::global::RUNTIME;
use crate::modules;
use crate::prelude::*;

pub fn install(native: &Bound<'_, PyModule>) -> PyResult<()> {
    native.add_function(wrap_pyfunction!(mark_changed, native)?)?;
    native.add_function(wrap_pyfunction!(note_change, native)?)?;
    native.add_function(wrap_pyfunction!(collect_garbage, native)?)
}

pub(super) struct LinkKeeper;

// SAFETY: a link owns both objects, and it only gives them up while Python code may run.
unsafe impl Keeper for LinkKeeper {
    fn owned(py: Python<'_>, address: usize) -> Option<[*mut ffi::PyObject; 2]> {
        RUNTIME.links.owned(py, address)
    }

    fn forget(py: Python<'_>, address: usize) -> Option<[Py<PyAny>; 2]> {
        RUNTIME
            .links
            .remove(py, address)
            .map(|link| [link.snapshot, link.stub])
    }

    fn changed(object: &Object<'_>) {
        suspect(&RUNTIME.links, object);
    }
}

/// What each method that changes a marking collection calls.
#[pyfunction]
fn mark_changed(collection: &Object<'_>) {
    if marking::is_marking(collection) {
        suspect(&RUNTIME.links, collection);
    }
}

/// What a marking collection's methods call for an edit that a journal may be able to note.
#[pyfunction]
fn note_change(collection: &Object<'_>, key: &Object<'_>) {
    if marking::is_marking(collection) {
        flag(&RUNTIME.links, collection, |journal| {
            journal.note(collection, key)
        });
    }
}

/// `gc.collect()`, for Java.
#[pyfunction]
fn collect_garbage(py: Python<'_>) -> Result<()> {
    let context = Context::new(Context::calling_host().ok_or_else(Error::malformed)?, false)?;
    while_collectable(&mut Crossing::new(py, &context), |_| {
        modules::import(intern!(py, "gc"))?.call_method0("collect")?;
        Ok(())
    })
}
