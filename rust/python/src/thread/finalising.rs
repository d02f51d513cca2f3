//! Keeps the JVM's threads from harm as CPython finalises, which it does only where it is the host.
//!
//! Each stands still for good when it next wants the GIL, as CPython's own daemons do from 3.14 on.
//! Earlier versions end such a thread, which would unwind Jynx's frames without the GIL.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::{PoisonError, RwLock, RwLockReadGuard};
use std::time::{Duration, Instant};

use jynx_os::stack::Stack;
use pyo3::Python;

/// A thread's end runs the application's finalisers, which may never return.
const PATIENCE: Duration = Duration::from_secs(5);

static IS_EXPECTED: AtomicBool = AtomicBool::new(false);
/// Making a thread's state would crash afterwards, so whoever makes one holds this meanwhile.
static HAS_BEGUN: RwLock<bool> = RwLock::new(false);
/// The thread that will finalise CPython, or zero.
static FINALISER: AtomicU64 = AtomicU64::new(0);
/// How many threads are inside [`unless_finalising`].
static AT_WORK: AtomicUsize = AtomicUsize::new(0);

/// Must be called before any thread crosses.
pub fn expect_finalising() {
    IS_EXPECTED.store(true, Ordering::Relaxed);
}

pub fn begin_finalising(py: Python<'_>) {
    FINALISER.store(super::ident(), Ordering::SeqCst);
    py.detach(|| {
        *HAS_BEGUN.write().unwrap_or_else(PoisonError::into_inner) = true;
        let start = Instant::now();
        while AT_WORK.load(Ordering::SeqCst) > 0 && start.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(1));
        }
    });
}

/// For Jynx's own work as a thread comes or goes, which takes `threading`'s locks. Finalising
/// needs them too, and would wait for ever if it had stopped a thread that held one.
pub fn unless_finalising<R>(work: impl FnOnce() -> R) -> Option<R> {
    AT_WORK.fetch_add(1, Ordering::SeqCst);
    let result = (FINALISER.load(Ordering::SeqCst) == 0).then(work);
    AT_WORK.fetch_sub(1, Ordering::SeqCst);
    result
}

/// Once the JVM is gone, an exception would only have a daemon print its trace.
pub(crate) fn stand_still_if_too_late(py: Python<'_>) {
    if super::HOST_IS_GONE.load(Ordering::Relaxed)
        && ![0, super::ident()].contains(&FINALISER.load(Ordering::Relaxed))
    {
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
