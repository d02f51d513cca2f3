//! The last part of the exit, in which the C library runs the destructors of native libraries.
//!
//! Python's threads are still running then. A destructor may wait for one of them for ever, as
//! OpenBLAS's does, or free what one is using.

use std::ffi::c_void;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{ptr, thread};

use libc::c_int;

use super::{fork, signals};

/// Another thread may hold a C stream's lock for good.
const FLUSH_TIME: Duration = Duration::from_millis(20);

static PLAN: Mutex<Option<Plan>> = Mutex::new(None);

#[derive(Clone, Copy)]
struct Plan {
    first: fn(),
    limit: Duration,
}

unsafe extern "C" {
    /// Like `atexit`, and the handler is told the status.
    fn on_exit(handler: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
}

/// Has `exit` run `first`, and then give destructors no longer than `limit`. A later call replaces
/// this one, and comes before the destructors of the libraries that were loaded meanwhile.
pub fn limit_destructors(first: fn(), limit: Duration) {
    *PLAN.lock().unwrap_or_else(PoisonError::into_inner) = Some(Plan { first, limit });
    // SAFETY: the handler does not unwind, and this library is never unloaded.
    unsafe { on_exit(begin, ptr::null_mut()) };
}

extern "C" fn begin(status: c_int, _: *mut c_void) {
    if fork::is_child() {
        return;
    }
    let Some(plan) = PLAN.lock().unwrap_or_else(PoisonError::into_inner).take() else {
        return;
    };
    (plan.first)();
    let end = move || {
        thread::sleep(plan.limit);
        // SAFETY: the function has no preconditions.
        let _ = thread::Builder::new().spawn(|| unsafe { libc::fflush(ptr::null_mut()) });
        thread::sleep(FLUSH_TIME);
        // SAFETY: as above.
        unsafe { libc::_exit(status) }
    };
    if thread::Builder::new().spawn(end).is_ok() {
        for signal in signals::FAULTS.into_iter().chain([libc::SIGABRT]) {
            // SAFETY: the handler is async-signal-safe.
            unsafe { libc::signal(signal, (stand_still as *const ()).expose_provenance()) };
        }
    }
}

/// A thread whose library is gone must not change the exit status.
extern "C" fn stand_still(_: c_int) {
    loop {
        // SAFETY: the function has no preconditions.
        unsafe { libc::pause() };
    }
}
