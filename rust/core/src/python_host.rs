//! The core as an extension module, for a process in which Python starts the JVM.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use jynx_python::{process, thread};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::startup;

static HAS_JVM: AtomicBool = AtomicBool::new(false);

/// The wheel's `jynx._native`.
#[pymodule(gil_used = false)]
fn _native(native: &Bound<'_, PyModule>) -> PyResult<()> {
    thread::expect_finalising();
    // A JVM tells its worker the size, which must be settled before the module is filled.
    let options = native.py().import("sys")?.getattr("_xoptions")?;
    if let Ok(bytes) = options.get_item("jynx_stack_bytes") {
        thread::set_stack_bytes(bytes.extract::<&str>()?.parse()?);
    }
    startup::adopt(native)
}

pub fn install(native: &Bound<'_, PyModule>) -> PyResult<()> {
    native.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    native.add_function(wrap_pyfunction!(is_started, native)?)?;
    native.add_function(wrap_pyfunction!(start_jvm, native)?)?;
    native.add_function(wrap_pyfunction!(leave_jvm, native)?)
}

/// Whether this process has a JVM or works for one, or had one before it forked.
#[pyfunction]
fn is_started() -> bool {
    startup::is_embedded() || crate::worker::is_one() || HAS_JVM.load(Ordering::Acquire)
}

#[pyfunction]
fn start_jvm(
    py: Python<'_>,
    java_home: PathBuf,
    options: Vec<String>,
    is_main_thread: bool,
) -> PyResult<()> {
    py.detach(|| startup::create_jvm(&java_home, &options, is_main_thread))
        .map_err(PyRuntimeError::new_err)?;
    HAS_JVM.store(true, Ordering::Release);
    process::guard_guest(py)?;
    process::prepare_report(py);
    jynx_os::report::print_on_abort();
    crate::libraries::watch_loading(py)
}

/// Parts the two, so that CPython can finalise while Java's daemons run.
#[pyfunction]
fn leave_jvm(py: Python<'_>) {
    thread::begin_finalising(py);
    thread::mark_host_gone();
}
