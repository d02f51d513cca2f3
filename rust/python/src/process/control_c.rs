//! Notices a Ctrl-C that Python's main thread cannot act on, because it is in a long call.

use std::ffi::{c_int, c_void};
use std::io;
use std::ptr;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread::{self, Thread};
use std::time::Duration;

use once_cell::sync::OnceCell;
use pyo3::ffi;
use pyo3::prelude::*;

/// A system call that the signal has ended is back in Python long before this.
const GRACE: Duration = Duration::from_millis(50);

static WATCHER: OnceCell<Thread> = OnceCell::new();
/// Presses since the main thread last ran Python code.
static UNANSWERED: AtomicU32 = AtomicU32::new(0);

/// Brings the process's signals to this thread, and has `listener` called with the number of presses
/// that wait for it. False if it is not a host's thread that is Python's main one.
pub fn receive_signals(listener: Py<PyAny>) -> io::Result<bool> {
    if !crate::startup::is_hosts_main_thread() {
        return Ok(false);
    }
    let tell = move || {
        Python::attach(|py| {
            let presses = UNANSWERED.load(Ordering::Acquire);
            if presses > 0
                && let Err(error) = listener.call1(py, (presses,))
            {
                error.write_unraisable(py, None);
            }
        });
    };
    let watch = move || {
        loop {
            thread::park();
            thread::sleep(GRACE);
            if UNANSWERED.load(Ordering::Acquire) > 0 {
                // A thread that stayed attached to the JVM would delay its exit.
                thread::scope(|scope| drop(thread::Builder::new().spawn_scoped(scope, &tell)));
            }
        }
    };
    let watcher = (thread::Builder::new().name("jynx-control-c".into())).spawn(watch)?;
    let _ = WATCHER.set(watcher.thread().clone());
    // SAFETY: the main thread lasts as long as the process, and `pressed` takes no lock that it holds.
    unsafe { jynx_os::signals::receive_here(pressed) };
    Ok(true)
}

/// Called by the signal's handler: on the main thread, or on one that Python does not know.
fn pressed() {
    extern "C" fn answered(_: *mut c_void) -> c_int {
        UNANSWERED.store(0, Ordering::Release);
        0
    }
    // SAFETY: the check only reads. A detached thread does not hold the lock of the pending calls.
    unsafe {
        if let Some(watcher) = WATCHER.get()
            && ffi::PyGILState_Check() == 0
        {
            if UNANSWERED.fetch_add(1, Ordering::AcqRel) == 0
                && ffi::Py_AddPendingCall(Some(answered), ptr::null_mut()) != 0
            {
                answered(ptr::null_mut());
            }
            watcher.unpark();
        }
    }
}
