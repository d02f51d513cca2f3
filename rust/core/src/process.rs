//! Forks, signals and extension modules, as the `jynx` package sees them.

use std::sync::atomic::{AtomicBool, Ordering};

use jynx_python::process::{control_c, fork, libraries, main_thread, signals};
use jynx_python::{startup, thread};
use pyo3::exceptions::{PyImportError, PyReferenceError};
use pyo3::prelude::*;
use pyo3::types::{PyCFunction, PyTuple};

use crate::error::Error;

pub fn install(native: &Bound<'_, PyModule>) -> PyResult<()> {
    // A thread that ends in a child must not detach from the JVM.
    extern "C" fn stay_attached() {
        jynx_jvm::mark_exiting();
    }
    fork::in_each_child(stay_attached);
    native.add_function(wrap_pyfunction!(is_forked, native)?)?;
    native.add_function(wrap_pyfunction!(exit_child, native)?)?;
    native.add_function(wrap_pyfunction!(show_pythons_signals, native)?)?;
    native.add_function(wrap_pyfunction!(receive_signals, native)?)?;
    native.add_function(wrap_pyfunction!(watch_extensions, native)?)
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
    fork::exit(1)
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
fn exit_child(status: i32) {
    fork::exit(status)
}

#[pyfunction]
fn show_pythons_signals(py: Python<'_>) -> PyResult<()> {
    signals::show_pythons_defaults(py)
}

/// False if this is not Python's main thread, because the process had started CPython before.
#[pyfunction]
fn receive_signals(on_control_c: Py<PyAny>) -> PyResult<bool> {
    let is_main = startup::is_hosts_main_thread();
    if is_main {
        control_c::watch(on_control_c)?;
        main_thread::receive_signals();
    }
    Ok(is_main)
}

/// Wraps the loading of extension modules. A wrapper in Python would show in their warnings.
#[pyfunction]
fn watch_extensions(py: Python<'_>) -> PyResult<()> {
    for name in crate::package::modules(py).keys() {
        notice_greenlet(&name);
    }
    let imp = py.import("_imp")?;
    let load = imp.getattr("create_dynamic")?.unbind();
    let watched = move |arguments: &Bound<'_, PyTuple>, _: Option<&Bound<'_, _>>| {
        let py = arguments.py();
        if let Ok(name) = arguments.get_item(0).and_then(|spec| spec.getattr("name")) {
            notice_greenlet(&name);
        }
        let loaded = load.call1(py, arguments);
        if let Err(failure) = after_loading(py, loaded.as_ref().err()) {
            failure.write_unraisable(py, None);
        }
        loaded
    };
    let watched = PyCFunction::new_closure(py, Some(c"create_dynamic"), None, watched)?;
    imp.setattr("create_dynamic", watched)
}

/// A vendored copy's name ends in the same way.
fn notice_greenlet(module: &Bound<'_, PyAny>) {
    if (module.extract::<&str>()).is_ok_and(|name| name.ends_with("greenlet._greenlet")) {
        thread::expect_greenlets();
    }
}

fn after_loading(py: Python<'_>, error: Option<&PyErr>) -> PyResult<()> {
    // The linker changes the stacks only once.
    static ARE_STACKS_EXECUTABLE: AtomicBool = AtomicBool::new(false);
    if !fork::is_child()
        && let Some(library) = libraries::with_executable_stack()
        && !ARE_STACKS_EXECUTABLE.swap(true, Ordering::Relaxed)
    {
        let library = (library.as_os_str(),);
        (py.import("jynx._libraries")?).call_method1("restore_guard_pages", library)?;
    }
    if let Some(error) = error.filter(|error| error.is_instance_of::<PyImportError>(py)) {
        (py.import("jynx._libraries")?).call_method1("explain", (error.value(py),))?;
    }
    Ok(())
}
