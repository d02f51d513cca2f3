//! What the `jynx` package needs of the system: forks, signals, arguments, stacks and files.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use jynx_os::{exit, files, fork, stack};
use jynx_python::process::{control_c, signals};
use jynx_python::startup::is_hosts_main_thread;
use jynx_python::thread;
use pyo3::exceptions::PyReferenceError;
use pyo3::prelude::*;

use crate::error::Error;

pub fn install(native: &Bound<'_, PyModule>) -> PyResult<()> {
    native.add_function(wrap_pyfunction!(is_forked, native)?)?;
    native.add_function(wrap_pyfunction!(exit_child, native)?)?;
    native.add_function(wrap_pyfunction!(arguments, native)?)?;
    native.add_function(wrap_pyfunction!(change_time_ns, native)?)?;
    native.add_function(wrap_pyfunction!(thread_stack_bytes, native)?)?;
    native.add_function(wrap_pyfunction!(show_pythons_signals, native)?)?;
    native.add_function(wrap_pyfunction!(unanswered_presses, native)?)?;
    native.add_function(wrap_pyfunction!(receive_signals, native)?)
}

/// A forked child ends where its parent would return to Java, as if its script had ended there.
#[inline(always)]
pub fn end_if_child(py: Python<'_>) {
    if fork::is_child() {
        end_child(py, None);
    }
}

/// Gives back an operation's error, unless it is the one that ends a forked child.
pub fn unless_child(py: Python<'_>, error: Error) -> Error {
    if fork::is_child() {
        end_child(py, Some(error.into()));
    }
    error
}

#[cold]
fn end_child(py: Python<'_>, error: Option<PyErr>) -> ! {
    let error = error.map(|error| error.into_value(py));
    let ended = (py.import("jynx._ending")).and_then(|it| it.call_method1("end_child", (error,)));
    if let Err(failure) = ended {
        failure.write_unraisable(py, None);
    }
    exit::without_destructors(1)
}

/// For code that would take a lock which another thread may have held at the fork.
pub fn require_parent() -> PyResult<()> {
    if fork::is_child() {
        return Err(PyReferenceError::new_err(
            "this process has no running JVM: it is a forked child",
        ));
    }
    Ok(())
}

#[pyfunction]
fn is_forked() -> bool {
    fork::is_child()
}

#[pyfunction]
fn exit_child(status: u32) {
    exit::without_destructors(status.cast_signed())
}

/// The process's own, which the JVM's launcher has not decoded.
#[pyfunction]
fn arguments() -> Vec<OsString> {
    env::args_os().collect()
}

#[pyfunction]
fn change_time_ns(path: PathBuf) -> PyResult<i128> {
    Ok(files::change_time(&path)?)
}

#[pyfunction]
fn thread_stack_bytes(needed: usize) -> usize {
    stack::for_new_threads(needed, thread::stack_bytes())
}

#[pyfunction]
fn show_pythons_signals(py: Python<'_>) -> PyResult<()> {
    signals::show_pythons_defaults(py)
}

/// False if this is not Python's main thread, because the process had started CPython before.
#[pyfunction]
fn receive_signals(on_control_c: Py<PyAny>) -> PyResult<bool> {
    let may = is_hosts_main_thread() || !crate::startup::is_embedded();
    if may {
        control_c::receive_signals(on_control_c)?;
    }
    Ok(may)
}

#[pyfunction]
fn unanswered_presses() -> u32 {
    control_c::unanswered_presses()
}
