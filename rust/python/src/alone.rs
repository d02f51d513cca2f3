//! Steps that no other thread gets in the middle of.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::heap;

/// Runs `action` while no other thread does. It must not run Python code, which might wait for one.
pub fn run<R>(py: Python<'_>, action: impl FnOnce() -> R) -> R {
    let step = || catch_unwind(AssertUnwindSafe(action));
    // SAFETY: nothing unwinds, and the callers keep to functions that are written in C.
    unsafe { heap::frozen(py, step) }.unwrap_or_else(|panic| resume_unwind(panic))
}

/// Whether the type's methods are C's, and cannot be replaced.
pub fn is_written_in_c(class: &Bound<'_, PyType>) -> bool {
    // SAFETY: the type is alive.
    unsafe { ffi::PyType_HasFeature(class.as_type_ptr(), ffi::Py_TPFLAGS_IMMUTABLETYPE) != 0 }
}
