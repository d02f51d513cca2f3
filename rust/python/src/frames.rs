//! The Python code that this thread is running.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::{Borrowed, ffi};

use crate::Object;

/// The innermost frame.
pub fn running(py: Python<'_>) -> Option<Object<'_>> {
    // SAFETY: the thread is attached, and the function lends a frame or gives null.
    unsafe { Bound::from_borrowed_ptr_or_opt(py, ffi::PyEval_GetFrame().cast()) }
}

/// The innermost frame's globals, for which no frame object has to be made.
#[inline]
pub fn running_globals(py: Python<'_>) -> Option<Bound<'_, PyDict>> {
    // SAFETY: the thread is attached, and the function lends an object or gives null.
    let globals = unsafe { Borrowed::from_ptr_or_opt(py, ffi::PyEval_GetGlobals()) }?;
    globals.to_owned().cast_into().ok()
}
