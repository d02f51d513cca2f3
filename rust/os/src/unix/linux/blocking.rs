//! Has the threads that exist block signals, so that the kernel gives them to the calling thread.

use std::ffi::c_void;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{fs, process, thread};

use libc::{c_int, pid_t};

use crate::system::signals;

/// Nothing else uses it, and a late one is ignored.
const MESSENGER: c_int = libc::SIGURG;
/// For threads that block the messenger, and so never answer.
const PATIENCE: Duration = Duration::from_millis(250);

static ANSWERS: AtomicUsize = AtomicUsize::new(0);

/// A thread's mask can only be changed by that thread, so each is sent a signal.
pub fn block_signals_on_other_threads() {
    if own_task().cast_unsigned() == process::id() {
        return; // The kernel prefers it anyway.
    }
    let before = signals::action(MESSENGER);
    let mut action = before;
    action.sa_sigaction = (block_on_return as *const ()).expose_provenance();
    action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
    // SAFETY: the handler is async-signal-safe.
    unsafe { signals::set_action(MESSENGER, &action) };

    let deadline = Instant::now() + PATIENCE;
    let mut told = Vec::new();
    // A thread may start another before it has answered.
    while Instant::now() < deadline {
        let known = told.len();
        let new =
            Vec::from_iter(tasks().filter(|task| *task != own_task() && !told.contains(task)));
        told.extend(new.into_iter().filter(|&task| send(task, MESSENGER)));
        if told.len() == known {
            break;
        }
        let alive = || told.iter().filter(|&&task| send(task, 0)).count();
        while ANSWERS.load(Ordering::Acquire) < alive() && Instant::now() < deadline {
            thread::sleep(Duration::from_micros(10));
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
    for signal in signals::all() {
        if !kept.contains(&signal) && !signals::FAULTS.contains(&signal) {
            // SAFETY: the kernel passes the context that it restores when the handler returns.
            unsafe {
                let mask = &raw mut (*context.cast::<libc::ucontext_t>()).uc_sigmask;
                libc::sigaddset(mask, signal);
            }
        }
    }
    ANSWERS.fetch_add(1, Ordering::Release);
}

fn tasks() -> impl Iterator<Item = pid_t> {
    let tasks = fs::read_dir("/proc/self/task").into_iter().flatten();
    tasks.filter_map(|task| task.ok()?.file_name().to_str()?.parse().ok())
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
