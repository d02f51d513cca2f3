//! Makes CPython the interpreter of the process's runtime. Either Java starts it, or it starts Java.

#![expect(
    unsafe_code,
    reason = "CPython and the JVM can each be started only once"
)]

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use jynx_python::startup::MainThread;
use jynx_python::thread;
use once_cell::sync::OnceCell;
use pyo3::exceptions::PyImportError;
use pyo3::prelude::*;

use crate::entry_points::jynx_core_register;
use crate::global::RUNTIME;
use crate::server::Operations;
use crate::types::BUILTINS;
use crate::{activity, package};

static IS_EMBEDDED: AtomicBool = AtomicBool::new(false);

/// Whether Java has started CPython.
pub fn is_embedded() -> bool {
    IS_EMBEDDED.load(Ordering::Acquire)
}

/// Starts CPython the first time. A failure is final, because it cannot be initialised twice.
pub fn start(executable: &str, main_thread: MainThread) -> Result<(), String> {
    static STARTED: OnceCell<Result<(), String>> = OnceCell::new();
    let started = STARTED.get_or_init(|| {
        let start = Instant::now();
        IS_EMBEDDED.store(true, Ordering::Release);
        RUNTIME.log.install();
        // SAFETY: the loader opened libpython before this library, and the cell runs this once.
        unsafe { jynx_python::startup::start(executable, main_thread, prepare) }?;
        report(executable, start);
        Ok(())
    });
    started.clone()
}

fn report(executable: &str, start: Instant) {
    let python = Python::version_str().split(' ').next().unwrap_or_default();
    let core = concat!(env!("CARGO_PKG_VERSION"), " for ", env!("JYNX_PYTHON_ABI"));
    let millis = start.elapsed().as_millis();
    tracing::debug!(executable, core, "started CPython {python} in {millis} ms");
}

fn prepare(py: Python<'_>) -> Result<(), String> {
    let embed = || {
        let native = PyModule::new(py, "jynx._native")?;
        fill(&native)?;
        crate::libraries::watch_loading(py)?;
        jynx_python::process::prepare_report(py);
        jynx_os::report::print_on_abort();
        package::boot(&native)
    };
    embed().map_err(|error| error.to_string())
}

/// Takes the interpreter that is importing the core.
pub fn adopt(native: &Bound<'_, PyModule>) -> PyResult<()> {
    RUNTIME.log.install();
    fill(native)
}

fn fill(native: &Bound<'_, PyModule>) -> PyResult<()> {
    (RUNTIME.registry.register_builtins(&BUILTINS[..])).map_err(PyImportError::new_err)?;
    thread::install::<Operations>(|py| activity::end_thread(py, &RUNTIME.orphans));
    package::fill(native, &RUNTIME)
}

/// Creates the JVM, and has its `PythonHost` join the adopted interpreter.
pub fn create_jvm(java_home: &Path, options: &[String], is_main: bool) -> Result<(), String> {
    let classes = [
        "dev/jynx/internal/wire/Natives",
        "dev/jynx/internal/embed/PythonHost",
    ];
    // SAFETY: the function is that of `Natives`.
    let created =
        unsafe { jynx_jvm::create_jvm(java_home, options, is_main, classes, jynx_core_register) };
    created.map_err(|error| match error.source() {
        Some(cause) => format!("{error}: {cause}"),
        None => error.to_string(),
    })
}
