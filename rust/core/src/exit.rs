//! Python's exit handlers, for a process in which no class loader has a shutdown hook left.

use std::sync::{OnceLock, mpsc};
use std::time::Duration;

use jynx_python::thread;
use pyo3::prelude::*;

static LIMIT: OnceLock<Duration> = OnceLock::new();

/// Has the C library run them after the JVM has halted, unless a hook has by then.
pub fn run_after_jvm(limit: Duration) {
    if LIMIT.set(limit).is_ok() {
        // SAFETY: the handler does not unwind, and this library is never unloaded.
        unsafe { libc::atexit(run) };
    }
}

extern "C" fn run() {
    let Some(&limit) = LIMIT.get().filter(|_| thread::mark_exiting()) else {
        return;
    };
    thread::mark_host_gone();
    jynx_jvm::mark_exiting();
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
