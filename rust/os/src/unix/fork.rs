use std::cell::Cell;

use libc::sigset_t;

use super::signals;

thread_local! {
    static MASK_BEFORE: Cell<Option<sigset_t>> = const { Cell::new(None) };
}

pub fn watch() {
    // SAFETY: the handlers are async-signal-safe, and the core is never unloaded.
    unsafe { libc::pthread_atfork(Some(hold_signals), Some(release_signals), Some(leave_host)) };
}

/// The JVM's handler would swallow a signal that reached the child before `leave_host` ran.
extern "C" fn hold_signals() {
    let all = signals::set_of(signals::all());
    MASK_BEFORE.set(Some(signals::mask(libc::SIG_BLOCK, &all)));
}

extern "C" fn release_signals() {
    if let Some(before) = MASK_BEFORE.take() {
        signals::mask(libc::SIG_SETMASK, &before);
    }
}

extern "C" fn leave_host() {
    let is_hosts_child = crate::fork::mark_child();
    if is_hosts_child {
        signals::drop_host_handlers();
    }
    release_signals();
    if is_hosts_child {
        signals::unblock_quit();
    }
}
