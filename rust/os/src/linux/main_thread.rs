//! Brings the process's signals to Python's main thread, for the command line.
//!
//! Under `python` that is the process's first thread, which the kernel prefers. So a signal ends
//! its `time.sleep`, `os.kill` on itself takes effect at once, and what it blocks stays pending.
//! Here the first thread is the Java launcher's. The threads that exist therefore block signals,
//! and a later thread that gets one passes it on.

use std::ffi::c_void;
use std::sync::atomic::{AtomicI32, AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{fs, mem, thread};

use libc::{c_int, pid_t};
use once_cell::sync::OnceCell;

use super::signals;
use crate::fork;

/// Nothing else uses it, and a late one is ignored.
const MESSENGER: c_int = libc::SIGURG;
/// For threads that block the messenger, and so never answer.
const PATIENCE: Duration = Duration::from_millis(250);

struct Main {
    thread: libc::pthread_t,
    on_interrupt: fn(),
}

static MAIN: OnceCell<Main> = OnceCell::new();
/// CPython has one C handler for every signal.
static PYTHONS_HANDLER: AtomicUsize = AtomicUsize::new(0);
static LAST_TO_ANSWER: AtomicI32 = AtomicI32::new(0);

pub unsafe fn receive_here(on_interrupt: fn()) {
    let main = Main {
        thread: super::thread::ident(),
        on_interrupt,
    };
    if MAIN.set(main).is_ok() {
        signals::unblock_quit();
        block_on_other_threads();
    }
}

pub unsafe fn relay(signal: c_int) {
    let mut action = signals::action(signal);
    if MAIN.get().is_some() && signals::has_handler(&action) {
        PYTHONS_HANDLER.store(action.sa_sigaction, Ordering::Release);
        action.sa_sigaction = (handle_on_main as *const ()).expose_provenance();
        // SAFETY: the handler is async-signal-safe.
        unsafe { signals::set_action(signal, &action) };
    }
}

extern "C" fn handle_on_main(signal: c_int) {
    // SAFETY: the main thread lasts as long as the process, `relay` has stored a handler, and all
    // that is called here is async-signal-safe.
    unsafe {
        let errno = *libc::__errno_location();
        match MAIN.get().filter(|_| !fork::is_child()) {
            Some(main) if main.thread != libc::pthread_self() => {
                libc::pthread_kill(main.thread, signal);
            }
            main => {
                let handler = PYTHONS_HANDLER.load(Ordering::Acquire);
                mem::transmute::<usize, extern "C" fn(c_int)>(handler)(signal);
                if let Some(main) = main.filter(|_| signal == libc::SIGINT) {
                    (main.on_interrupt)();
                }
            }
        }
        *libc::__errno_location() = errno;
    }
}

/// A thread's mask can only be changed by that thread, so each is sent a signal.
fn block_on_other_threads() {
    let before = signals::action(MESSENGER);
    let mut action = before;
    action.sa_sigaction = (block_on_return as *const ()).expose_provenance();
    action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
    // SAFETY: the handler is async-signal-safe.
    unsafe { signals::set_action(MESSENGER, &action) };

    let deadline = Instant::now() + PATIENCE;
    let tasks = fs::read_dir("/proc/self/task").into_iter().flatten();
    let tasks = tasks.filter_map(|task| task.ok()?.file_name().to_str()?.parse().ok());
    for task in tasks.filter(|&task| task != own_task()) {
        let mut is_alive = send(task, MESSENGER);
        while is_alive
            && LAST_TO_ANSWER.load(Ordering::Acquire) != task
            && Instant::now() < deadline
        {
            thread::sleep(Duration::from_micros(10));
            is_alive = send(task, 0);
        }
    }
    if Instant::now() >= deadline {
        tracing::debug!("a thread did not block signals in time, so it passes them on instead");
    }
    // SAFETY: this action was installed a moment ago.
    unsafe { signals::set_action(MESSENGER, &before) };
}

extern "C" fn block_on_return(_: c_int, _: *mut libc::siginfo_t, context: *mut c_void) {
    // The JVM prints its threads on SIGQUIT, and wakes a blocked channel by SIGRTMAX - 2.
    let kept = [libc::SIGTRAP, libc::SIGQUIT, libc::SIGRTMAX() - 2];
    for signal in 1..=libc::SIGRTMAX() {
        if !kept.contains(&signal) && !signals::FAULTS.contains(&signal) {
            // SAFETY: the kernel passes the context that it restores when the handler returns.
            unsafe {
                let mask = &raw mut (*context.cast::<libc::ucontext_t>()).uc_sigmask;
                libc::sigaddset(mask, signal);
            }
        }
    }
    LAST_TO_ANSWER.store(own_task(), Ordering::Release);
}

fn own_task() -> pid_t {
    // SAFETY: the call has no preconditions.
    unsafe { libc::syscall(libc::SYS_gettid) as pid_t }
}

/// False if the thread has ended.
fn send(task: pid_t, signal: c_int) -> bool {
    // SAFETY: the call reaches only this process's threads.
    unsafe { libc::syscall(libc::SYS_tgkill, libc::getpid(), task, signal) == 0 }
}
