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

/// Runs clean-up as a finaliser runs: on any thread, with an exception in flight set aside, and
/// with a failure going to `sys.unraisablehook`.
pub fn finalise(action: impl FnOnce(Python<'_>) -> PyResult<()>) {
    // PyO3 cannot tell when C code further up the stack has detached the thread, so CPython is asked.
    // SAFETY: the interpreter is never finalised, and the state is released below.
    let state = unsafe { ffi::PyGILState_Ensure() };
    Python::attach(|py| {
        let in_flight = PyErr::take(py);
        if let Err(error) = action(py) {
            error.write_unraisable(py, None);
        }
        if let Some(error) = in_flight {
            error.restore(py);
        }
    });
    // SAFETY: this undoes the call above, on the same thread.
    unsafe { ffi::PyGILState_Release(state) };
}
