//! Gives a host's thread the trace and profile functions that `threading` gives its own.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::{ffi, intern};

/// coverage.py and debuggers reach new threads through `threading.settrace`.
pub fn inherit(py: Python<'_>) {
    // A thread that cannot be traced must still run.
    let _ = try_to_inherit(py);
}

fn try_to_inherit(py: Python<'_>) -> PyResult<()> {
    // SAFETY: the thread is attached, and the interpreter keeps the borrowed object.
    let modules = unsafe { Bound::from_borrowed_ptr_or_err(py, ffi::PyImport_GetModuleDict())? };
    let modules = modules.cast_into::<PyDict>()?;
    let (Some(threading), Some(sys)) = (
        modules.get_item(intern!(py, "threading"))?,
        modules.get_item(intern!(py, "sys"))?,
    ) else {
        return Ok(());
    };
    // Not `gettrace()`: no Python frame may run before the thread is on its own stack.
    for (name, setter) in [("_trace_hook", "settrace"), ("_profile_hook", "setprofile")] {
        let hook = threading.getattr(name)?;
        if !hook.is_none() {
            sys.call_method1(setter, (hook,))?;
        }
    }
    Ok(())
}
