//! Brings the process's signals to Python's main thread.
//!
//! Under `python` that is the process's first thread, which the kernel prefers. So a signal ends
//! its `time.sleep`, `os.kill` on itself takes effect at once, and what it blocks stays pending.
//! On the command line the first thread is the Java launcher's. On Linux the threads that exist therefore block
//! signals. Any other thread that gets one passes it on.

use std::ffi::c_void;
use std::mem;
use std::sync::atomic::{AtomicUsize, Ordering};

use libc::c_int;
use once_cell::sync::OnceCell;

use super::{kernel, signals};
use crate::fork;

struct Main {
    thread: libc::pthread_t,
    on_interrupt: fn(),
}

static MAIN: OnceCell<Main> = OnceCell::new();
/// By the signal's number.
static RELAYED: [AtomicUsize; 65] = [const { AtomicUsize::new(0) }; 65];

/// A handler that wants only the first argument never looks at the others.
type Handler = extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);

pub unsafe fn receive_here(on_interrupt: fn()) {
    let main = Main {
        // SAFETY: the function has no preconditions.
        thread: unsafe { libc::pthread_self() },
        on_interrupt,
    };
    if MAIN.set(main).is_ok() {
        signals::unblock_quit();
        kernel::block_signals_on_other_threads();
    }
}

pub unsafe fn relay(signal: c_int) {
    let mut action = signals::action(signal);
    if MAIN.get().is_some() && signals::has_handler(&action) {
        RELAYED[signal as usize].store(action.sa_sigaction, Ordering::Release);
        action.sa_sigaction = (handle_on_main as *const ()).expose_provenance();
        // SAFETY: the handler is async-signal-safe.
        unsafe { signals::set_action(signal, &action) };
    }
}

extern "C" fn handle_on_main(signal: c_int, details: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the main thread lasts as long as the process, `relay` has stored a handler, and all
    // that is called here is async-signal-safe.
    unsafe {
        let errno = *kernel::errno_location();
        match MAIN.get().filter(|_| !fork::is_child()) {
            Some(main) if main.thread != libc::pthread_self() => {
                libc::pthread_kill(main.thread, signal);
            }
            main => {
                let handler = RELAYED[signal as usize].load(Ordering::Acquire);
                mem::transmute::<usize, Handler>(handler)(signal, details, context);
                if let Some(main) = main.filter(|_| signal == libc::SIGINT) {
                    (main.on_interrupt)();
                }
            }
        }
        *kernel::errno_location() = errno;
    }
}
