//! An exception's own fields, whatever attributes its class overrides.

use pyo3::exceptions::PyBaseException;
use pyo3::ffi;
use pyo3::prelude::*;

use crate::Object;

/// The traceback, or `None`.
pub fn traceback<'py>(exception: &Bound<'py, PyBaseException>) -> Object<'py> {
    let py = exception.py();
    // SAFETY: the function takes an exception, and returns a new reference or null.
    let found = unsafe {
        Bound::from_owned_ptr_or_opt(py, ffi::PyException_GetTraceback(exception.as_ptr()))
    };
    found.unwrap_or_else(|| py.None().into_bound(py))
}
