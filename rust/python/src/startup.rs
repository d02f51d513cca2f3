//! Initialises CPython, once, on a thread of its own that then stands in as its main thread.

use std::ffi::CStr;
use std::mem::MaybeUninit;
use std::sync::mpsc;
use std::thread;

use pyo3::{Python, ffi};

/// `site` runs the environment's `.pth` files here, and they may import anything.
const MAIN_STACK_BYTES: usize = 16 << 20;

/// Starts the interpreter as `executable` would, then runs `prepare` in it.
///
/// # Safety
/// libpython must be loaded, and this must be the first call.
pub unsafe fn start(
    executable: &str,
    prepare: fn(Python<'_>) -> Result<(), String>,
) -> Result<(), String> {
    let executable: Vec<_> = (executable.chars().chain(['\0']))
        .map(|character| character as libc::wchar_t)
        .collect();
    // SAFETY: the handler only sets a flag, and this library is never unloaded.
    unsafe { libc::pthread_atfork(None, None, Some(crate::thread::mark_host_gone)) };
    let (report, outcome) = mpsc::channel();
    let main = move || {
        // SAFETY: the caller promises a first call. `initialise` leaves this thread attached.
        let started = unsafe {
            initialise(&executable).and_then(|()| {
                ffi::PyEval_SaveThread();
                Python::attach_unchecked(prepare)
            })
        };
        let _ = report.send(started);
        // CPython's main thread state refers to this thread, so it never ends.
        loop {
            thread::park();
        }
    };
    let builder = thread::Builder::new().name("jynx-python".into());
    (builder.stack_size(MAIN_STACK_BYTES).spawn(main)).map_err(|error| error.to_string())?;
    outcome.recv().map_err(|error| error.to_string())?
}

unsafe fn initialise(executable: &[libc::wchar_t]) -> Result<(), String> {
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
        .and_then(|()| check(ffi::Py_InitializeFromConfig(config)));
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
