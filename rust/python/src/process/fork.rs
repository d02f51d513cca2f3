//! A forked child has a copy of the JVM's memory and none of its threads, so it must keep out.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};

use libc::sigset_t;

use super::signals;
use crate::thread;

static IS_CHILD: AtomicBool = AtomicBool::new(false);

thread_local! {
    static MASK_BEFORE: Cell<Option<sigset_t>> = const { Cell::new(None) };
}

#[inline(always)]
pub fn is_child() -> bool {
    IS_CHILD.load(Ordering::Relaxed)
}

pub(super) fn watch() {
    // SAFETY: the handlers are async-signal-safe, and this library is never unloaded.
    unsafe { libc::pthread_atfork(Some(hold_signals), Some(release_signals), Some(leave_host)) };
}

/// Has each forked child run `handler`, which must be async-signal-safe.
pub fn in_each_child(handler: extern "C" fn()) {
    // SAFETY: this library is never unloaded.
    unsafe { libc::pthread_atfork(None, None, Some(handler)) };
}

/// The JVM's handler would swallow a signal that reached the child before `leave_host` ran.
extern "C" fn hold_signals() {
    let all = signals::set_of(1..=libc::SIGRTMAX());
    MASK_BEFORE.set(Some(signals::mask(libc::SIG_BLOCK, &all)));
}

extern "C" fn release_signals() {
    if let Some(before) = MASK_BEFORE.take() {
        signals::mask(libc::SIG_SETMASK, &before);
    }
}

extern "C" fn leave_host() {
    let is_hosts_child = !IS_CHILD.swap(true, Ordering::Relaxed);
    if is_hosts_child {
        thread::mark_host_gone();
        thread::mark_exiting();
        signals::drop_host_handlers();
    }
    release_signals();
    if is_hosts_child {
        signals::unblock_quit();
    }
}

/// Ends a child without the destructors of libraries, which may wait for their parent's threads.
pub fn exit(status: i32) -> ! {
    // SAFETY: neither function has preconditions.
    unsafe {
        libc::fflush(std::ptr::null_mut());
        libc::_exit(status)
    }
}
