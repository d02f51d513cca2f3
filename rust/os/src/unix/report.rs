use std::ffi::c_int;
use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::os::fd::AsRawFd;
use std::sync::Mutex;
use std::{mem, thread};

use once_cell::sync::OnceCell;

use super::signals::{action, has_handler, keeping_handler};

/// It is ignored by default, so one that arrives while it is borrowed loses nothing.
const BORROWED: c_int = libc::SIGURG;
const HEADING: &[u8] = b"\nPython's threads as the process aborts:\n";

struct Report {
    print: extern "C" fn(c_int),
    printed: PipeWriter,
    reader: Mutex<PipeReader>,
}

static REPORT: OnceCell<Option<Report>> = OnceCell::new();

pub fn prepare(install: impl FnOnce(c_int, c_int)) {
    REPORT.get_or_init(|| {
        let (reader, printed) = io::pipe().ok()?;
        let before = action(BORROWED);
        let after = keeping_handler(BORROWED, || {
            install(BORROWED, printed.as_raw_fd());
            action(BORROWED)
        });
        (has_handler(&after) && after.sa_sigaction != before.sa_sigaction).then(|| Report {
            // SAFETY: the caller of the public function promises that.
            print: unsafe { mem::transmute::<usize, extern "C" fn(c_int)>(after.sa_sigaction) },
            printed,
            reader: Mutex::new(reader),
        })
    });
}

pub fn take() -> Option<Vec<u8>> {
    let report = REPORT.get()?.as_ref()?;
    let reader = report.reader.lock().ok()?;
    let mut text = Vec::new();
    // The report may be longer than the pipe. A NUL marks its end.
    thread::scope(|scope| {
        let print = || {
            (report.print)(BORROWED);
            (&report.printed).write_all(&[0])
        };
        thread::Builder::new().spawn_scoped(scope, print).ok()?;
        BufReader::new(&*reader).read_until(0, &mut text).ok()
    })?;
    text.pop();
    Some(text)
}

pub fn print_on_abort() {
    if action(libc::SIGABRT).sa_sigaction == libc::SIG_DFL {
        // SAFETY: the handler is async-signal-safe, and the core is never unloaded.
        unsafe { libc::signal(libc::SIGABRT, (aborted as *const ()).expose_provenance()) };
    }
}

pub(super) fn stop_printing_on_abort() {
    if action(libc::SIGABRT).sa_sigaction == (aborted as *const ()).addr() {
        // SAFETY: this installs no function.
        unsafe { libc::signal(libc::SIGABRT, libc::SIG_DFL) };
    }
}

extern "C" fn aborted(signal: c_int) {
    // SAFETY: these functions are async-signal-safe, and the process ends here.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        if let Some(Some(report)) = REPORT.get() {
            libc::write(libc::STDERR_FILENO, HEADING.as_ptr().cast(), HEADING.len());
            libc::dup2(libc::STDERR_FILENO, report.printed.as_raw_fd());
            (report.print)(BORROWED);
        }
        libc::raise(signal);
    }
}
