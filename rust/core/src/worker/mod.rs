//! The core in a worker: the user's own `python`, which a JVM has started and calls.
//!
//! Each Java thread has a thread here, and the two share a [lane](jynx_lanes). That thread does what
//! the Java thread would do in one process: it runs requests and brings answers, so all below it is the
//! same code. Each side has its own copy of the frame, and a [`line`] carries what was written on it.
//!
//! The JVM's commands come on standard input, to the [`doorman`]. [Notices](notices) go back on standard
//! error, among whatever else is printed there.

mod arrays;
mod doorman;
mod line;
mod notices;
mod protocol;

use std::io;

use jynx_python::{process, startup};
use pyo3::prelude::*;

pub use self::line::ask_jvm;
use self::protocol::{MAIN_LANE, Notice};
use crate::global::RUNTIME;
use crate::java::Way;
use crate::{libraries, package};

pub fn install(native: &Bound<'_, PyModule>) -> PyResult<()> {
    native.add_function(wrap_pyfunction!(serve_jvm, native)?)?;
    native.add_function(wrap_pyfunction!(doorman::mark_loop_thread, native)?)?;
    native.add_function(wrap_pyfunction!(doorman::take_interrupt, native)?)
}

/// Whether this process is a worker.
pub fn is_one() -> bool {
    notices::are_heard()
}

/// All that a worker's main thread does. It only returns if the worker cannot start.
#[pyfunction(pass_module)]
fn serve_jvm(native: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = native.py();
    // It must take the signals last, to pass them on to the handlers that were there.
    py.import("faulthandler")?.call_method0("disable")?;
    jynx_os::worker::lead_group();
    let (commands, errors) = jynx_os::worker::own_streams()?;
    notices::send_to(errors);
    notices::send(Notice::Hello, MAIN_LANE, [std::process::id().into(), 0], "");
    RUNTIME
        .log
        .send_with(|line| notices::send(Notice::Log, MAIN_LANE, [0; 2], line));

    process::guard_worker();
    process::prepare_report(py);
    libraries::watch_loading(py)?;
    package::boot(native)?;
    py.import("jynx._worker")?.call_method0("prepare")?;
    let host = RUNTIME.hosts.add(&RUNTIME, Way::Lanes, true);
    let host = RUNTIME.hosts.get(host)?;

    tracing::debug!("started CPython {} as a worker", Python::version_str());
    doorman::start(host, commands)?;
    startup::lend_main_thread();
    Ok(py.detach(|| -> io::Result<()> { line::serve_here(host, MAIN_LANE, false) })?)
}
