//! Keeps the JVM's threads from harm as CPython finalises, which it does only where it is the host.
//!
//! Each stands still for good when it next wants the GIL, as CPython's own daemons do from 3.14 on.
//! Earlier versions end such a thread, which would unwind Jynx's frames without the GIL.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use jynx_os::stack::Stack;
use pyo3::Python;

static IS_EXPECTED: AtomicBool = AtomicBool::new(false);
/// Making a thread's state would crash afterwards, so whoever makes one holds this meanwhile.
static HAS_BEGUN: RwLock<bool> = RwLock::new(false);
/// The thread that will finalise CPython, or zero.
static FINALISER: AtomicU64 = AtomicU64::new(0);

/// Must be called before any thread crosses.
pub fn expect_finalising() {
    IS_EXPECTED.store(true, Ordering::Relaxed);
}

pub fn begin_finalising(py: Python<'_>) {
    FINALISER.store(super::ident(), Ordering::Relaxed);
    py.detach(|| *HAS_BEGUN.write().unwrap_or_else(PoisonError::into_inner) = true);
}

/// For a thread that finds the JVM gone. An exception would only have a daemon print its trace.
#[cold]
pub(super) fn stand_still_unless_finaliser(py: Python<'_>) {
    if ![0, super::ident()].contains(&FINALISER.load(Ordering::Relaxed)) {
        py.detach(|| drop(wait_for_admission()));
    }
}

/// Never returns once finalising has begun.
pub(super) fn wait_for_admission() -> RwLockReadGuard<'static, bool> {
    loop {
        let has_begun = HAS_BEGUN.read().unwrap_or_else(PoisonError::into_inner);
        if !*has_begun {
            return has_begun;
        }
        drop(has_begun);
        std::thread::park();
    }
}

/// # Safety
/// The stack must be this thread's second one, if it has one.
pub(super) unsafe fn protect(second: Option<&Stack>) {
    extern "C" fn stand_still_if_finalising() {
        drop(wait_for_admission());
    }
    if IS_EXPECTED.load(Ordering::Relaxed) {
        // SAFETY: the caller's promise.
        unsafe { jynx_os::thread::before_unwinding(second, stand_still_if_finalising) };
    }
}
