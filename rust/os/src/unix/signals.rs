use std::mem;
use std::ptr;

use libc::{SIG_DFL, SIG_IGN, c_int, sighandler_t, sigset_t};
use once_cell::sync::OnceCell;

pub use super::main_thread::{receive_here, relay};

pub const PYTHON_IGNORES: [c_int; 2] = [libc::SIGPIPE, libc::SIGXFSZ];
pub const FAULTS: [c_int; 4] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL];

static HOSTS: OnceCell<Vec<(c_int, libc::sigaction)>> = OnceCell::new();

pub(super) fn all() -> impl Iterator<Item = c_int> {
    1..=super::kernel::last_signal()
}

fn hosts() -> impl Iterator<Item = &'static (c_int, libc::sigaction)> {
    HOSTS.get().into_iter().flatten()
}

pub fn of_host() -> impl Iterator<Item = c_int> {
    hosts().map(|(signal, _)| *signal)
}

pub fn record_host() {
    let actions = all().map(|signal| (signal, action(signal)));
    HOSTS.get_or_init(|| actions.filter(|(_, action)| has_handler(action)).collect());
}

pub fn admitting_jvm<R>(start: impl FnOnce() -> R) -> R {
    let before = Vec::from_iter(all().map(|signal| (signal, action(signal))));
    let result = start();
    let mut taken = Vec::new();
    for (signal, old) in before {
        let new = action(signal);
        if new.sa_sigaction == old.sa_sigaction {
            continue;
        }
        if old.sa_sigaction == SIG_DFL || FAULTS.contains(&signal) {
            taken.push((signal, new));
        } else {
            // SAFETY: this action was installed a moment ago.
            unsafe { set_action(signal, &old) };
        }
    }
    if !taken.is_empty() {
        let _ = HOSTS.set(taken);
    }
    result
}

pub fn restore_fault_handlers() {
    for (signal, action) in hosts().filter(|(signal, _)| FAULTS.contains(signal)) {
        // SAFETY: the host installed this action for this signal.
        unsafe { set_action(*signal, action) };
    }
}

/// For a forked child, where the threads that those handlers wake do not exist.
pub(super) fn drop_host_handlers() {
    super::report::stop_printing_on_abort();
    for signal in all() {
        // The JVM has one handler for all the signals that Java code asks for, now or later.
        let handler = action(signal).sa_sigaction;
        if hosts().any(|(_, action)| action.sa_sigaction == handler) {
            // SAFETY: this installs no function.
            unsafe { libc::signal(signal, pythons_default(signal)) };
        }
    }
}

fn pythons_default(signal: c_int) -> sighandler_t {
    match PYTHON_IGNORES.contains(&signal) {
        true => SIG_IGN,
        false => SIG_DFL,
    }
}

pub fn keeping_handler<R>(signal: c_int, change: impl FnOnce() -> R) -> R {
    let before = action(signal);
    let result = change();
    // SAFETY: this action was installed a moment ago.
    unsafe { set_action(signal, &before) };
    result
}

pub(super) fn has_handler(action: &libc::sigaction) -> bool {
    ![SIG_DFL, SIG_IGN].contains(&action.sa_sigaction)
}

pub(super) fn action(signal: c_int) -> libc::sigaction {
    // SAFETY: zeros are the default action, which stays if the number is no signal's.
    unsafe {
        let mut action = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action
    }
}

/// # Safety
/// The handler must be safe to run on any thread at any time.
pub(super) unsafe fn set_action(signal: c_int, action: &libc::sigaction) {
    // SAFETY: the caller's promise.
    unsafe { libc::sigaction(signal, action, ptr::null_mut()) };
}

pub(super) fn set_of(signals: impl IntoIterator<Item = c_int>) -> sigset_t {
    // SAFETY: zeros are the empty set, and a number that the C library keeps is refused.
    unsafe {
        let mut set = mem::zeroed();
        for signal in signals {
            libc::sigaddset(&mut set, signal);
        }
        set
    }
}

/// Changes this thread's mask, and returns the old one.
pub(super) fn mask(how: c_int, signals: &sigset_t) -> sigset_t {
    let mut before = set_of([]);
    // SAFETY: both sets are initialised.
    unsafe { libc::pthread_sigmask(how, signals, &mut before) };
    before
}

/// The JVM blocks it on Java's threads, and `python` does not.
pub(super) fn unblock_quit() {
    mask(libc::SIG_UNBLOCK, &set_of([libc::SIGQUIT]));
}
