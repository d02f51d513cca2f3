//! What CPython shares with the JVM because they are one process.

mod builtins;
pub mod control_c;
pub mod signals;

/// Runs `initialise`, which starts CPython and with it the environment's `sitecustomize`.
///
/// # Safety
/// CPython must be pre-initialised and not yet initialised.
pub(crate) unsafe fn guarding_host<R>(initialise: impl FnOnce() -> R) -> R {
    jynx_os::signals::record_host();
    jynx_os::fork::watch(&crate::thread::HOST_IS_GONE);
    jynx_os::text::coerce_locale();
    // SAFETY: the caller's promise.
    unsafe { builtins::guard() };
    let result = initialise();
    // An extension module that `sitecustomize` imported may have replaced them.
    jynx_os::signals::restore_fault_handlers();
    result
}

/// Has `faulthandler` print every thread's frames as the [report](jynx_os::report), which needs no GIL.
pub fn prepare_report(py: pyo3::Python<'_>) {
    use pyo3::types::PyAnyMethods;

    let register = |signal, descriptor| {
        let module = py.import("faulthandler");
        let registered =
            module.and_then(|it| it.call_method1("register", (signal, descriptor, true)));
        if let Err(error) = registered {
            tracing::debug!(%error, "Python's frames cannot be read without the GIL");
        }
    };
    // SAFETY: faulthandler's handler is made for that.
    unsafe { jynx_os::report::prepare(register) };
}

/// A worker shares only this with its JVM: a forked child must keep off the lanes.
pub fn guard_worker() {
    jynx_os::fork::watch(&crate::thread::HOST_IS_GONE);
}

/// As [`guarding_host`], for a JVM that a running CPython has just created.
pub fn guard_guest(py: pyo3::Python<'_>) -> pyo3::PyResult<()> {
    jynx_os::fork::watch(&crate::thread::HOST_IS_GONE);
    builtins::guard_running(py)
}
