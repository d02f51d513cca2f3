pub use super::kernel::before_unwinding;
use crate::thread::Actions;

#[inline]
pub fn ident() -> u64 {
    // SAFETY: the function has no preconditions.
    unsafe { libc::pthread_self() as _ }
}

/// None once they are being dropped. C's `exit` drops those of the thread that calls it.
pub(crate) fn with_actions<R>(visit: impl FnOnce(&Actions) -> R) -> Option<R> {
    thread_local!(static ACTIONS: Actions = Actions::default());
    ACTIONS.try_with(visit).ok()
}
