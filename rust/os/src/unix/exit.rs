use std::ffi::c_int;

pub use super::kernel::call_begin_at_exit;
use super::signals::FAULTS;

pub fn halt_threads_that_crash() {
    extern "C" fn stand_still(_: c_int) {
        loop {
            // SAFETY: the function has no preconditions.
            unsafe { libc::pause() };
        }
    }
    for signal in FAULTS.into_iter().chain([libc::SIGABRT]) {
        // SAFETY: the handler is async-signal-safe.
        unsafe { libc::signal(signal, (stand_still as *const ()).expose_provenance()) };
    }
}
