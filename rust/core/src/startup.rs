//! Starts CPython, and makes it the interpreter of the process's runtime.

#![expect(unsafe_code, reason = "CPython can be initialised only once")]

use std::time::Instant;

use jynx_python::startup::MainThread;
use jynx_python::thread;
use once_cell::sync::OnceCell;
use pyo3::Python;

use crate::global::RUNTIME;
use crate::server::Operations;
use crate::types::BUILTINS;
use crate::{activity, package};

/// Starts CPython the first time. A failure is final, because it cannot be initialised twice.
pub fn start(executable: &str, main_thread: MainThread) -> Result<(), String> {
    static STARTED: OnceCell<Result<(), String>> = OnceCell::new();
    let started = STARTED.get_or_init(|| {
        let start = Instant::now();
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
    RUNTIME.registry.register_builtins(&BUILTINS[..])?;
    thread::install::<Operations>(|py| activity::end_thread(py, &RUNTIME.orphans));
    package::install(py, &RUNTIME).map_err(|error| error.to_string())
}
