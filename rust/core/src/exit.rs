//! The exit, once the JVM has halted. Python's handlers run here if no class loader had a hook left.

use std::sync::mpsc;
use std::time::Duration;

use jynx_python::thread;
use once_cell::sync::OnceCell;
use pyo3::prelude::*;

static LIMIT: OnceCell<Duration> = OnceCell::new();

/// Has Python's handlers run after the JVM has halted, unless a hook has run them by then.
pub fn run_after_jvm(limit: Duration) {
    let _ = LIMIT.set(limit);
}

pub fn limit_destructors(limit: Duration) {
    jynx_os::exit::limit_destructors(run_owed_handlers, limit);
}

/// From now on, a thread that ends waits for neither the JVM nor the GIL. False if that was so.
pub fn mark() -> bool {
    jynx_jvm::mark_exiting();
    thread::mark_exiting()
}

fn run_owed_handlers() {
    let is_first = mark();
    let Some(&limit) = LIMIT.get().filter(|_| is_first) else {
        return;
    };
    thread::mark_host_gone();
    run_handlers(limit);
}

/// Returns when they have run, or when the time is up.
pub fn run_handlers(limit: Duration) {
    let (done, wait) = mpsc::channel();
    let handlers = move |py: Python<'_>| {
        let run =
            |exit: Bound<'_, PyModule>| exit.call_method1("run", (limit.as_secs_f64(),)).map(drop);
        if let Err(error) = py.import("jynx._exit").and_then(run) {
            error.write_unraisable(py, None);
        }
    };
    let _ = std::thread::Builder::new().spawn(move || done.send(thread::enter(handlers)));
    let _ = wait.recv_timeout(limit);
}
