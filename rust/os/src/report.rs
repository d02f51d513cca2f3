//! A report that a signal handler prints, such as that of Python's `faulthandler`, without the signal.
//! Windows has no such handler, and so no report.

use std::ffi::c_int;

use crate::signals::Signal;
use crate::system::report as system;

/// Has `install` set a handler for a signal that prints to a descriptor, and keeps the handler. The
/// signal is then as it was before. Only the first call counts.
///
/// # Safety
/// The handler must take just the signal's number, and be safe to run on any thread at any time.
pub unsafe fn prepare(install: impl FnOnce(Signal, c_int)) {
    system::prepare(install);
}

/// Runs the handler, and gives what it has printed.
pub fn take() -> Option<Vec<u8>> {
    system::take()
}

/// From now on `abort` prints the report to standard error, unless something else handles it. That is
/// also how the JVM ends after a crash.
pub fn print_on_abort() {
    system::print_on_abort();
}
