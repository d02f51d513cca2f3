//! Forks, signals and the locale. They belong to the whole process, so this is a program of its own.

#![cfg(unix)]

use std::ffi::CStr;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};
use std::{mem, ptr};

use jynx_os::{exit, fork, signals, text, thread};

static HANDLED_ON: AtomicU64 = AtomicU64::new(0);
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

extern "C" fn hosts_handler(_: i32) {}

extern "C" fn pythons_handler(_: i32) {
    HANDLED_ON.store(thread::ident(), Ordering::SeqCst);
}

fn install(signal: i32, handler: usize) {
    // SAFETY: the test's handlers are async-signal-safe.
    unsafe { libc::signal(signal, handler) };
}

fn handler_of(signal: i32) -> usize {
    // SAFETY: the call only fills the struct.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action.sa_sigaction
    }
}

#[test]
fn numbers_are_read_as_in_the_c_locale() {
    // SAFETY: no other test uses the locale, and a query gives a C string.
    let name = unsafe {
        assert!(
            !libc::setlocale(
                libc::LC_NUMERIC,
                if cfg!(target_os = "macos") {
                    c"en_US.UTF-8"
                } else {
                    c"C.UTF-8"
                }
                .as_ptr()
            )
            .is_null()
        );
        text::reset_locale();
        CStr::from_ptr(libc::setlocale(libc::LC_NUMERIC, ptr::null()))
    };
    assert_eq!(name, c"C");
}

#[test]
fn the_host_and_python_share_the_signals() {
    let hosts = hosts_handler as *const () as usize;
    for signal in [libc::SIGFPE, libc::SIGTERM, libc::SIGPIPE] {
        install(signal, hosts);
    }
    signals::record_host();
    assert!(signals::of_host().any(|it| it == libc::SIGTERM));
    assert!(signals::of_host().all(|it| it != libc::SIGUSR1));

    install(libc::SIGFPE, libc::SIG_DFL);
    signals::restore_fault_handlers();
    signals::keeping_handler(libc::SIGTERM, || install(libc::SIGTERM, libc::SIG_DFL));
    assert_eq!([libc::SIGFPE, libc::SIGTERM].map(handler_of), [hosts; 2]);

    a_child_knows_it_and_has_pythons_defaults();
    a_signal_is_handled_on_the_receiving_thread();
}

fn a_child_knows_it_and_has_pythons_defaults() {
    static FLAG: AtomicBool = AtomicBool::new(false);
    fork::watch(&FLAG);
    let state = || {
        let handlers = [libc::SIGTERM, libc::SIGPIPE].map(handler_of);
        [
            fork::is_child(),
            FLAG.load(Ordering::SeqCst),
            handlers == [libc::SIG_DFL, libc::SIG_IGN],
        ]
    };
    let mut status = -1;
    // SAFETY: the child takes no lock.
    unsafe {
        match libc::fork() {
            0 => exit::without_destructors((state() != [true; 3]).into()),
            child => libc::waitpid(child, &mut status, 0),
        };
    }
    assert_eq!((status, state()), (0, [false; 3]));
}

fn a_signal_is_handled_on_the_receiving_thread() {
    install(signals::INTERRUPT, pythons_handler as *const () as usize);
    // SAFETY: no signal comes after this thread has ended, and both handlers only store.
    unsafe {
        signals::receive_here(|| INTERRUPTED.store(true, Ordering::SeqCst));
        signals::relay(signals::INTERRUPT);
    }
    // SAFETY: the signal has a handler, and goes only to the new thread.
    std::thread::spawn(|| unsafe { libc::raise(signals::INTERRUPT) })
        .join()
        .unwrap();
    let start = Instant::now();
    while !INTERRUPTED.load(Ordering::SeqCst) {
        assert!(start.elapsed() < Duration::from_secs(30));
        std::thread::yield_now();
    }
    assert_eq!(HANDLED_ON.load(Ordering::SeqCst), thread::ident());
}
