use std::ffi::{c_int, c_void};
use std::{mem, ptr};

use super::signals::FAULTS;

unsafe extern "C" {
    /// Like `atexit`, and the handler is told the status.
    fn on_exit(handler: unsafe extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
}

pub fn at_exit(handler: fn(i32)) {
    unsafe extern "C" fn run(status: c_int, handler: *mut c_void) {
        // SAFETY: the argument is the function that was registered with this one.
        let handler = unsafe { mem::transmute::<*mut c_void, fn(i32)>(handler) };
        handler(status);
    }
    // SAFETY: the core is never unloaded.
    unsafe { on_exit(run, handler as *mut c_void) };
}

pub fn flush_streams() {
    // SAFETY: null means every stream.
    unsafe { libc::fflush(ptr::null_mut()) };
}

pub fn end_process(status: i32) -> ! {
    // SAFETY: the function has no preconditions.
    unsafe { libc::_exit(status) }
}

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
