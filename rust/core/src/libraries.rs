//! Watches Python load native libraries. `jynx/_libraries.py` deals with what that finds.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use jynx_os::{fork, libraries};
use jynx_python::{Object, thread};
use pyo3::exceptions::{PyImportError, PyOSError};
use pyo3::prelude::*;
use pyo3::types::{PyCFunction, PyDict, PyTuple};

const HELPERS: &str = "jynx._libraries";

pub fn install(native: &Bound<'_, PyModule>) -> PyResult<()> {
    native.add_function(wrap_pyfunction!(open_library, native)?)?;
    native.add_function(wrap_pyfunction!(library_serving_all, native)?)
}

pub fn watch_loading(py: Python<'_>) -> PyResult<()> {
    for (name, module) in crate::modules::loaded(py).copy()? {
        notice_greenlet(&name);
        // An odd entry must not keep Python from starting.
        let _ = adjust(&module);
    }
    watch(&py.import("_imp")?, "create_dynamic")
}

#[pyfunction]
fn open_library(path: PathBuf) -> bool {
    let is_open = libraries::preload(&path);
    tracing::debug!(
        ?path,
        is_open,
        "a module needs a library that the system did not find"
    );
    is_open
}

#[pyfunction]
fn library_serving_all(name: &str) -> Option<OsString> {
    libraries::serving_all(name).map(PathBuf::into_os_string)
}

/// Wraps a function that loads a library. A wrapper in Python would show in a module's warnings.
fn watch(module: &Bound<'_, PyModule>, function: &str) -> PyResult<()> {
    let load = module.getattr(function)?.unbind();
    let watched = move |arguments: &Bound<'_, PyTuple>, keywords: Option<&Bound<'_, PyDict>>| {
        let py = arguments.py();
        if let Ok(name) = arguments.get_item(0).and_then(|spec| spec.getattr("name")) {
            notice_greenlet(&name);
        }
        loop {
            let loaded = load.bind(py).call(arguments, keywords);
            if let Err(error) = protect_stacks(py) {
                error.write_unraisable(py, None);
            }
            match loaded {
                Ok(loaded) => return adjust(&loaded).map(|()| loaded.unbind()),
                Err(error) if !mend(py, &error, arguments.as_slice().first())? => {
                    return Err(error);
                }
                Err(_) => {}
            }
        }
    };
    let watched = PyCFunction::new_closure(module.py(), None, None, watched)?;
    module.setattr(function, watched)
}

/// A vendored copy's name ends in the same way.
fn notice_greenlet(module: &Bound<'_, PyAny>) {
    if (module.extract::<&str>()).is_ok_and(|name| name.ends_with("greenlet._greenlet")) {
        thread::expect_greenlets();
    }
}

fn adjust(loaded: &Object<'_>) -> PyResult<()> {
    let Ok(module) = loaded.cast::<PyModule>() else {
        return Ok(());
    };
    let name = module.name().map(|name| name.to_string());
    match name.as_deref().unwrap_or_default() {
        "_ctypes" if module.hasattr("dlopen")? => watch(module, "dlopen"),
        // Its guess that an ended thread leaked a reference misreads a free-threaded count. A
        // pending call would then free a greenlet twice.
        name if cfg!(Py_GIL_DISABLED) && name.ends_with("greenlet._greenlet") => module
            .call_method1("enable_optional_cleanup", (false,))
            .map(drop),
        _ => Ok(()),
    }
}

fn protect_stacks(py: Python<'_>) -> PyResult<()> {
    // The linker changes the stacks only once.
    static ARE_EXECUTABLE: AtomicBool = AtomicBool::new(false);
    if !fork::is_child()
        && !crate::worker::is_one()
        && let Some(library) = libraries::with_executable_stack()
        && !ARE_EXECUTABLE.swap(true, Ordering::Relaxed)
    {
        (py.import(HELPERS)?).call_method1("restore_guard_pages", (library.as_os_str(),))?;
    }
    Ok(())
}

/// Whether loading is worth another try.
fn mend(py: Python<'_>, error: &PyErr, wanted: Option<&Object<'_>>) -> PyResult<bool> {
    if !error.is_instance_of::<PyImportError>(py) && !error.is_instance_of::<PyOSError>(py) {
        return Ok(false);
    }
    let helpers = py.import(HELPERS)?;
    helpers
        .call_method1("mend", (error.value(py), wanted))?
        .extract()
}
