//! A worker: a process that the JVM has started, and that must not outlive it.

use std::ffi::c_int;
use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::system::worker as system;

static ABORTS_ON_PURPOSE: AtomicBool = AtomicBool::new(false);

/// Copies of this process's standard input and error, which its children do not inherit.
pub fn own_streams() -> io::Result<(File, File)> {
    system::own_streams()
}

/// Makes this process the leader of a group that its children join, away from any terminal.
/// It comes before any handler for `SIGABRT` that passes the signal on, as `faulthandler`'s does.
pub fn lead_group() {
    system::lead_group();
    // SAFETY: the handler is async-signal-safe, and the core is never unloaded.
    unsafe { libc::signal(libc::SIGABRT, (aborted as *const ()).expose_provenance()) };
}

/// Kills what is left of that leader's group. Windows does so by itself when the leader ends.
pub fn end_group(leader: u32) {
    system::end_group(leader);
}

/// Ends this process, which leads a group, and with it the group.
pub fn end_own_group() -> ! {
    crate::exit::flush_briefly();
    end_group(std::process::id());
    crate::exit::end_process(0)
}

/// Gives Ctrl-C to Python's main thread, which ends a blocking call there.
///
/// # Safety
/// That thread must be running, and have this [identifier](crate::thread::ident).
pub unsafe fn interrupt(main_thread: u64) {
    // SAFETY: the caller's promise.
    unsafe { system::signal_thread(main_thread, libc::SIGINT) }
}

/// Runs the handler for `SIGABRT`, on that thread if the system can, and then ends the process with
/// no core dump.
///
/// # Safety
/// A thread with this [identifier](crate::thread::ident) must be running.
pub unsafe fn abort(thread: u64) {
    ABORTS_ON_PURPOSE.store(true, Ordering::SeqCst);
    // SAFETY: the caller's promise.
    unsafe { system::signal_thread(thread, libc::SIGABRT) }
}

extern "C" fn aborted(signal: c_int) {
    if ABORTS_ON_PURPOSE.load(Ordering::SeqCst) {
        crate::exit::end_process(128 + signal);
    }
    // SAFETY: both functions are async-signal-safe.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}
