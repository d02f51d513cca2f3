//! The C runtime makes signals of the console's events. The JVM's faults are exceptions, and no
//! signal's handler sees them.

use std::ffi::c_int;
use std::mem;
use std::sync::atomic::{AtomicUsize, Ordering};

use libc::{SIG_DFL, SIG_GET, SIG_IGN, SIGINT, SIGTERM, sighandler_t};
use once_cell::sync::OnceCell;

/// Ctrl-Break, on which the JVM prints its threads.
const SIGBREAK: c_int = 21;

pub const PYTHON_IGNORES: [c_int; 0] = [];
pub const FAULTS: [c_int; 0] = [];

static HOSTS: OnceCell<Vec<c_int>> = OnceCell::new();
static ON_INTERRUPT: OnceCell<fn()> = OnceCell::new();
static PYTHONS_HANDLER: AtomicUsize = AtomicUsize::new(0);

fn handler_of(signal: c_int) -> Option<sighandler_t> {
    // SAFETY: this only asks. The callers pass signals that the C runtime knows.
    let handler = unsafe { libc::signal(signal, SIG_GET) };
    (![SIG_DFL, SIG_IGN].contains(&handler)).then_some(handler)
}

pub fn record_host() {
    let all = [SIGINT, SIGTERM, SIGBREAK].into_iter();
    HOSTS.get_or_init(|| all.filter(|&it| handler_of(it).is_some()).collect());
}

/// With `-Xrs` the JVM installs no handler.
pub fn admitting_jvm<R>(start: impl FnOnce() -> R) -> R {
    start()
}

pub fn of_host() -> impl Iterator<Item = c_int> {
    HOSTS.get().into_iter().flatten().copied()
}

pub fn restore_fault_handlers() {}

pub fn keeping_handler<R>(signal: c_int, change: impl FnOnce() -> R) -> R {
    let before = handler_of(signal);
    let result = change();
    if let Some(handler) = before {
        // SAFETY: this handler was installed a moment ago.
        unsafe { libc::signal(signal, handler) };
    }
    result
}

pub unsafe fn receive_here(on_interrupt: fn()) {
    let _ = ON_INTERRUPT.set(on_interrupt);
}

pub unsafe fn relay(signal: c_int) {
    if signal == SIGINT
        && ON_INTERRUPT.get().is_some()
        && let Some(handler) = handler_of(SIGINT)
    {
        PYTHONS_HANDLER.store(handler, Ordering::Release);
        install();
    }
}

fn install() {
    // SAFETY: the handler may run on any thread.
    unsafe { libc::signal(SIGINT, (interrupt as *const ()).expose_provenance()) };
}

extern "C" fn interrupt(signal: c_int) {
    // First, so that the main thread finds what it has left when Python's handler wakes that thread.
    ON_INTERRUPT.wait()();
    // SAFETY: `relay` has stored a handler.
    unsafe {
        let handler = PYTHONS_HANDLER.load(Ordering::Acquire);
        mem::transmute::<usize, extern "C" fn(c_int)>(handler)(signal);
    }
    // A handler serves once, and Python's has just put itself back.
    install();
}
