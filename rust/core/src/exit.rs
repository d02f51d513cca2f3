//! The exit, once the JVM has halted. Python's handlers run here if no class loader had a hook left.

use std::sync::{OnceLock, mpsc};
use std::time::Duration;

use jynx_python::{process, thread};
use pyo3::prelude::*;

static LIMIT: OnceLock<Duration> = OnceLock::new();

/// Has Python's handlers run after the JVM has halted, unless a hook has run them by then.
pub fn run_after_jvm(limit: Duration) {
    let _ = LIMIT.set(limit);
}

pub fn limit_destructors(limit: Duration) {
    process::exit::limit_destructors(run_owed_handlers, limit);
}

fn run_owed_handlers() {
    jynx_jvm::mark_exiting();
    let is_first = thread::mark_exiting();
    let Some(&limit) = LIMIT.get().filter(|_| is_first) else {
        return;
    };
    thread::mark_host_gone();
    let (done, wait) = mpsc::channel();
    let handlers = move |py: Python<'_>| {
        let run =
            |exit: Bound<'_, PyModule>| exit.call_method1("run", (limit.as_secs_f64(),)).map(drop);
        if let Err(error) = py.import("jynx._exit").and_then(run) {
            error.write_unraisable(py, None);
        }
    };
    // SAFETY: CPython runs, since a host has used it, and the handlers do not panic.
    let _ =
        std::thread::Builder::new().spawn(move || done.send(unsafe { thread::enter(handlers) }));
    let _ = wait.recv_timeout(limit);
}
