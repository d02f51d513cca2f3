//! Initialises CPython, once. The thread that does so is its main thread for good.

use std::cell::Cell;
use std::ffi::CStr;
use std::mem::MaybeUninit;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use jynx_os::text::{self, WideChar};
use pyo3::{PyErr, Python, ffi};

use crate::process;

/// `site` runs the environment's `.pth` files here, and they may import anything.
const MAIN_STACK_BYTES: usize = 16 << 20;
/// CPython wakes nobody for a pending call, so an idle main thread has to look.
const PENDING_CALL_INTERVAL: Duration = Duration::from_millis(200);

thread_local! {
    static IS_HOSTS_MAIN: Cell<bool> = const { Cell::new(false) };
}

pub enum MainThread {
    /// The calling thread, which must have a large stack and last as long as the process.
    Caller,
    /// A thread that does nothing else.
    Own,
}

/// Whether this is a host's thread that has its Python state from initialising CPython.
pub fn is_hosts_main_thread() -> bool {
    IS_HOSTS_MAIN.get()
}

/// Has the running interpreter's main thread, which this must be, serve a host's calls for good.
pub fn lend_main_thread() {
    IS_HOSTS_MAIN.set(true);
}

/// Starts the interpreter as `executable` would, then runs `prepare` in it.
///
/// # Safety
/// libpython must be loaded, and this must be the first call.
pub unsafe fn start(
    executable: &str,
    main_thread: MainThread,
    prepare: fn(Python<'_>) -> Result<(), String>,
) -> Result<(), String> {
    // SAFETY: the function has no preconditions.
    if unsafe { ffi::Py_IsInitialized() } != 0 {
        return Err(
            "it is running already, and another copy of Jynx or another library has it".into(),
        );
    }
    let executable = text::to_wide(executable);
    // SAFETY: the caller promises a first call. `initialise` leaves this thread attached.
    let start_here = move || unsafe {
        initialise(&executable)?;
        ffi::PyEval_SaveThread();
        Python::attach_unchecked(prepare)
    };
    if let MainThread::Caller = main_thread {
        IS_HOSTS_MAIN.set(true);
        return start_here();
    }
    let (report, outcome) = mpsc::channel();
    let main = move || {
        let started = start_here();
        let is_running = started.is_ok();
        let _ = report.send(started);
        // CPython's main thread state refers to this thread, so it never ends.
        loop {
            thread::sleep(PENDING_CALL_INTERVAL);
            if is_running {
                Python::attach(run_pending_calls);
            }
        }
    };
    let builder = thread::Builder::new().name("jynx-python".into());
    (builder.stack_size(MAIN_STACK_BYTES).spawn(main)).map_err(|error| error.to_string())?;
    outcome.recv().map_err(|error| error.to_string())?
}

/// Only the main thread runs what `Py_AddPendingCall` has queued.
fn run_pending_calls(py: Python<'_>) {
    // SAFETY: this thread is attached.
    if unsafe { ffi::Py_MakePendingCalls() } != 0 {
        PyErr::fetch(py).write_unraisable(py, None);
    }
}

unsafe fn initialise(executable: &[WideChar]) -> Result<(), String> {
    text::reset_locale();
    // SAFETY: each configuration is initialised by CPython before it is used, and the executable
    // ends in NUL.
    unsafe {
        let mut early = MaybeUninit::<ffi::PyPreConfig>::uninit();
        ffi::PyPreConfig_InitPythonConfig(early.as_mut_ptr());
        early.assume_init_mut().configure_locale = 0;
        check(ffi::Py_PreInitialize(early.as_ptr()))?;

        let mut config = MaybeUninit::<ffi::PyConfig>::uninit();
        let config = config.as_mut_ptr();
        ffi::PyConfig_InitPythonConfig(config);
        (*config).install_signal_handlers = 0;
        (*config).configure_c_stdio = 0;
        // faulthandler would take over SIGSEGV, which the JVM raises in normal running.
        (*config).faulthandler = 0;
        let started = [
            &raw mut (*config).program_name,
            &raw mut (*config).executable,
        ]
        .into_iter()
        .try_for_each(|field| check(ffi::PyConfig_SetString(config, field, executable.as_ptr())))
        .and_then(|()| process::guarding_host(|| check(ffi::Py_InitializeFromConfig(config))));
        ffi::PyConfig_Clear(config);
        started
    }
}

fn check(status: ffi::PyStatus) -> Result<(), String> {
    // SAFETY: the status is CPython's own, and its message is null or a static C string.
    unsafe {
        if ffi::PyStatus_Exception(status) == 0 {
            Ok(())
        } else if status.err_msg.is_null() {
            Err(format!("it asked to exit with code {}", status.exitcode))
        } else {
            Err(CStr::from_ptr(status.err_msg).to_string_lossy().into())
        }
    }
}
