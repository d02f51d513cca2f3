//! What Python's `signal` module shows of the JVM's handlers.

use jynx_os::{fork, signals};
use pyo3::prelude::*;

/// Gives `SIGINT` to Python, and has `signal.getsignal` report `python`'s defaults for the JVM's
/// other signals. It would report None, which a library could not put back after its own handler.
///
/// Only Python's main thread can do this.
pub fn show_pythons_defaults(py: Python<'_>) -> PyResult<()> {
    let module = py.import("_signal")?;
    let install =
        |signal, handler| module.call_method1("signal", (signal, module.getattr(handler)?));
    for signal in signals::of_host().filter(|&it| fork::is_child() || !signals::is_fault(it)) {
        if !module.call_method1("getsignal", (signal,))?.is_none() {
            continue;
        }
        if signal == signals::INTERRUPT {
            install(signal, "default_int_handler")?;
        } else {
            let default = if signals::python_ignores(signal) {
                "SIG_IGN"
            } else {
                "SIG_DFL"
            };
            signals::keeping_handler(signal, || install(signal, default))?;
        }
    }
    Ok(())
}
