//! Steps that no other thread gets in the middle of.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyType;

#[cfg(Py_GIL_DISABLED)]
extern_libpython! {
    fn _PyEval_StopTheWorld(interpreter: *mut ffi::PyInterpreterState);
    fn _PyEval_StartTheWorld(interpreter: *mut ffi::PyInterpreterState);
}

/// Runs `action` while no other thread runs Python code, and no collection starts. Calls into the
/// host stay attached meanwhile. Python code in `action` could wait for a stopped thread for ever.
pub fn run<R>(py: Python<'_>, action: impl FnOnce() -> R) -> R {
    let action = || catch_unwind(AssertUnwindSafe(action));
    // SAFETY: the thread is attached, nothing unwinds, and each step is undone.
    let outcome = unsafe {
        #[cfg(Py_GIL_DISABLED)]
        _PyEval_StopTheWorld(ffi::PyInterpreterState_Get());
        let collected = ffi::PyGC_Disable();
        let result = crate::thread::staying_attached(action);
        if collected != 0 {
            ffi::PyGC_Enable();
        }
        #[cfg(Py_GIL_DISABLED)]
        _PyEval_StartTheWorld(ffi::PyInterpreterState_Get());
        result
    };
    crate::thread::stand_still_if_too_late(py);
    outcome.unwrap_or_else(|panic| resume_unwind(panic))
}

/// Whether the type's methods are C's, and cannot be replaced.
pub fn is_written_in_c(class: &Bound<'_, PyType>) -> bool {
    // SAFETY: the type is alive.
    unsafe { ffi::PyType_HasFeature(class.as_type_ptr(), ffi::Py_TPFLAGS_IMMUTABLETYPE) != 0 }
}
