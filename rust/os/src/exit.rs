//! The last part of the exit, in which the C library runs the destructors of native libraries.
//!
//! Python's threads are still running then. A destructor may wait for one of them for ever, as
//! OpenBLAS's does, or free what one is using.

use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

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
pub fn limit_destructors(first: fn(), limit: Duration) {
    *PLAN.lock().unwrap_or_else(PoisonError::into_inner) = Some(Plan { first, limit });
    system::at_exit(begin);
}

/// Flushes C's streams, and ends the process without the destructors of libraries.
pub fn without_destructors(status: i32) -> ! {
    system::flush_streams();
    system::end_process(status)
}

fn begin(status: i32) {
    if fork::is_child() {
        return;
    }
    let Some(plan) = PLAN.lock().unwrap_or_else(PoisonError::into_inner).take() else {
        return;
    };
    (plan.first)();
    let end = move || {
        thread::sleep(plan.limit);
        let _ = thread::Builder::new().spawn(system::flush_streams);
        thread::sleep(FLUSH_TIME);
        system::end_process(status)
    };
    if thread::Builder::new().spawn(end).is_ok() {
        // A thread whose library is gone must not change the exit status.
        system::halt_threads_that_crash();
    }
}
