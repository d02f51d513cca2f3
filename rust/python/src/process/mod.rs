//! What CPython shares with the JVM because they are one process. All of it is specific to Linux.

mod builtins;
pub mod control_c;
pub mod exit;
pub mod fork;
pub mod libraries;
mod locale;
pub mod main_thread;
pub mod signals;
pub mod write_watch;

/// Runs `initialise`, which starts CPython and with it the environment's `sitecustomize`.
///
/// # Safety
/// CPython must be pre-initialised and not yet initialised.
pub(crate) unsafe fn guarding_host<R>(initialise: impl FnOnce() -> R) -> R {
    signals::record_host();
    fork::watch();
    locale::coerce();
    // SAFETY: the caller's promise.
    unsafe { builtins::guard() };
    let result = initialise();
    signals::restore_fault_handlers();
    result
}

pub(crate) use self::locale::reset as reset_locale;
