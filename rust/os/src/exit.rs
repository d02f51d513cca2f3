//! The last part of the exit, in which the C library runs the destructors of native libraries.
//!
//! Python's threads are still running then. A destructor may wait for one of them for ever, as
//! OpenBLAS's does, or free what one is using.

use std::sync::{Mutex, PoisonError, mpsc};
use std::time::Duration;
use std::{ptr, thread};

use crate::fork;
use crate::system::exit as system;

/// Another thread may hold a C stream's lock for good.
const FLUSH_TIME: Duration = Duration::from_millis(20);

static PLAN: Mutex<Option<Plan>> = Mutex::new(None);

#[derive(Clone, Copy)]
struct Plan {
    first: fn(),
    limit: Duration,
}

/// Has `exit` run `first`, and then give destructors no longer than `limit`. A later call replaces
/// this one, and comes before the destructors of the libraries that were loaded meanwhile.
///
/// Only Linux has the limit, because no other system tells a handler the status to exit with.
/// Windows needs none: it ends the other threads before it runs a library's destructors.
pub fn limit_destructors(first: fn(), limit: Duration) {
    *PLAN.lock().unwrap_or_else(PoisonError::into_inner) = Some(Plan { first, limit });
    system::call_begin_at_exit();
}

/// Flushes C's streams, and ends the process without the destructors of libraries.
pub fn without_destructors(status: i32) -> ! {
    flush_streams();
    end_process(status)
}

/// For a process in which other threads are running.
pub(crate) fn flush_briefly() {
    let (done, wait) = mpsc::channel::<()>();
    let _ = thread::Builder::new().spawn(move || {
        flush_streams();
        drop(done);
    });
    let _ = wait.recv_timeout(FLUSH_TIME);
}

fn flush_streams() {
    // SAFETY: null means every stream.
    unsafe { libc::fflush(ptr::null_mut()) };
}

pub(crate) fn end_process(status: i32) -> ! {
    // SAFETY: the function has no preconditions.
    unsafe { libc::_exit(status) }
}

/// For the system to call from `exit`.
pub(crate) fn begin(status: Option<i32>) {
    if fork::is_child() {
        return;
    }
    let Some(plan) = PLAN.lock().unwrap_or_else(PoisonError::into_inner).take() else {
        return;
    };
    (plan.first)();
    let Some(status) = status else { return };
    let end = move || {
        thread::sleep(plan.limit);
        flush_briefly();
        end_process(status)
    };
    if thread::Builder::new().spawn(end).is_ok() {
        // A thread whose library is gone must not change the exit status.
        system::halt_threads_that_crash();
    }
}
