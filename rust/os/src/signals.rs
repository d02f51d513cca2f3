//! Shares the process's signals between the host, which is the JVM, and Python.

use std::ffi::c_int;

use crate::system::signals as system;

/// A signal's number, as Python's `signal` module has it.
pub type Signal = c_int;

/// Ctrl-C.
pub const INTERRUPT: Signal = libc::SIGINT;

/// Whether the JVM finds null pointers, full stacks or safepoints by this signal.
pub fn is_fault(signal: Signal) -> bool {
    system::FAULTS.contains(&signal)
}

/// Whether `python` ignores this signal from its start.
pub fn python_ignores(signal: Signal) -> bool {
    system::PYTHON_IGNORES.contains(&signal)
}

/// Notes the handlers that are installed now as the host's. Only the first call counts.
pub fn record_host() {
    system::record_host();
}

/// For a process that is Python's: runs `start`, which creates the JVM, and notes the handlers that
/// it installs as the host's. A signal that had a handler keeps it, unless it is a [fault](is_fault).
pub fn admitting_jvm<R>(start: impl FnOnce() -> R) -> R {
    system::admitting_jvm(start)
}

/// The signals that the host had handlers for, and the one that the [report](crate::report) has.
pub fn of_host() -> impl Iterator<Item = Signal> {
    system::of_host().chain([libc::SIGABRT])
}

/// Puts the host's handlers for the [faults](is_fault) back.
pub fn restore_fault_handlers() {
    system::restore_fault_handlers();
}

/// Runs `change`, and then puts back the handler that the signal had before.
pub fn keeping_handler<R>(signal: Signal, change: impl FnOnce() -> R) -> R {
    system::keeping_handler(signal, change)
}

/// From now on the calling thread gets the process's signals, as `python`'s main thread does. It
/// calls `on_interrupt` beside Python's handler for Ctrl-C. Only the first call counts.
///
/// Windows runs both on a thread of its own, and Python's handler then wakes the main thread.
///
/// # Safety
/// The thread must last as long as the process, and `on_interrupt` must be async-signal-safe.
pub unsafe fn receive_here(on_interrupt: fn()) {
    // SAFETY: the caller's promises.
    unsafe { system::receive_here(on_interrupt) }
}

/// Has the handler that was just installed run on the thread that called [`receive_here`], if any.
///
/// # Safety
/// If the signal has a handler, that must not mind which thread it runs on.
pub unsafe fn relay(signal: Signal) {
    // SAFETY: the caller's promise.
    unsafe { system::relay(signal) }
}
