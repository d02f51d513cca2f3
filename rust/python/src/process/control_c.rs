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

static LISTENER: OnceCell<Py<PyAny>> = OnceCell::new();
static WATCHER: OnceCell<Thread> = OnceCell::new();
/// Presses since the main thread last ran Python code.
static UNANSWERED: AtomicU32 = AtomicU32::new(0);

/// Brings the process's signals to this thread, which must be Python's main one. `listener` is called
/// on another thread while presses wait, and on this one when it has come back to Python.
pub fn receive_signals(listener: Py<PyAny>) -> io::Result<()> {
    if LISTENER.set(listener).is_err() {
        return Ok(());
    }
    let tell = || _ = Python::try_attach(tell_listener);
    let watch = move || {
        loop {
            thread::park();
            thread::sleep(GRACE);
            if unanswered_presses() > 0 {
                // A thread that stayed attached to the JVM would delay its exit.
                thread::scope(|scope| drop(thread::Builder::new().spawn_scoped(scope, tell)));
            }
        }
    };
    let watcher = (thread::Builder::new().name("jynx-control-c".into())).spawn(watch)?;
    let _ = WATCHER.set(watcher.thread().clone());
    // SAFETY: the main thread lasts as long as the process, and `pressed` takes no lock that it holds.
    unsafe { jynx_os::signals::receive_here(pressed) };
    // SAFETY: any thread may get Ctrl-C, so its handler cannot mind.
    unsafe { jynx_os::signals::relay(jynx_os::signals::INTERRUPT) };
    Ok(())
}

pub fn unanswered_presses() -> u32 {
    UNANSWERED.load(Ordering::Acquire)
}

fn tell_listener(py: Python<'_>) {
    if let Err(error) = LISTENER.wait().call0(py) {
        error.write_unraisable(py, None);
    }
}

/// Called by the signal's handler: on the main thread, or on one that Python does not know.
fn pressed() {
    // SAFETY: the check only reads. A detached thread does not hold the lock of the pending calls.
    unsafe {
        if ffi::PyGILState_Check() == 0 {
            count_press();
        }
    }
}

/// # Safety
/// This thread must not hold the lock of CPython's pending calls.
pub(super) unsafe fn count_press() {
    extern "C" fn answered(_: *mut c_void) -> c_int {
        UNANSWERED.store(0, Ordering::Release);
        // A further press may raise in the listener, and must reach the code that was running.
        let tell = |py: Python<'_>| LISTENER.wait().call0(py).map_err(|error| error.restore(py));
        match Python::try_attach(|py| tell(py).is_ok()) {
            Some(false) => -1,
            _ => 0,
        }
    }
    let Some(watcher) = WATCHER.get() else { return };
    if UNANSWERED.fetch_add(1, Ordering::AcqRel) == 0
        // SAFETY: the caller's promise.
        && unsafe { ffi::Py_AddPendingCall(Some(answered), ptr::null_mut()) } != 0
    {
        UNANSWERED.store(0, Ordering::Release);
    }
    watcher.unpark();
}
