//! A forked child has a copy of the JVM's memory and none of its threads, so it must keep out.

use std::sync::atomic::{AtomicBool, Ordering};

use once_cell::sync::OnceCell;

use crate::system::fork as system;

static IS_CHILD: AtomicBool = AtomicBool::new(false);
static CALLERS_FLAG: OnceCell<&AtomicBool> = OnceCell::new();

/// Always false where a process cannot fork.
#[inline(always)]
pub fn is_child() -> bool {
    IS_CHILD.load(Ordering::Relaxed)
}

/// From now on, a child raises `flag`, and drops the [host's handlers](crate::signals::record_host)
/// before any signal can reach it. Only the first call counts.
pub fn watch(flag: &'static AtomicBool) {
    if CALLERS_FLAG.set(flag).is_ok() {
        system::watch();
    }
}

/// For the system to call in each child. False in a child's child.
#[cfg(unix)]
pub(crate) fn mark_child() -> bool {
    if let Some(flag) = CALLERS_FLAG.get() {
        flag.store(true, Ordering::Relaxed);
    }
    !IS_CHILD.swap(true, Ordering::Relaxed)
}
