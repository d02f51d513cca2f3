//! The names of Java's threads, and what each thread is running in Python.

use std::fmt::Write;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

use jynx_os::thread::ident;
use jynx_os::{fork, report};
use jynx_python::thread::unless_finalising;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyString;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::modules;

/// Python code gives the GIL up within milliseconds, so after this a C function has it.
const PATIENCE: Duration = Duration::from_millis(500);
/// Each is a thread that may wait for the GIL for ever.
const MAX_WAITING_DUMPS: usize = 8;

static NAMES: Mutex<FxHashMap<u64, String>> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));

fn names() -> MutexGuard<'static, FxHashMap<u64, String>> {
    NAMES.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn install(native: &Bound<'_, PyModule>) -> PyResult<()> {
    native.add_function(wrap_pyfunction!(name_thread, native)?)?;
    native.add_function(wrap_pyfunction!(java_thread_name, native)?)
}

/// Java calls this before a thread's first operation.
#[pyfunction]
fn name_thread(name: &Bound<'_, PyString>) -> PyResult<()> {
    let (py, name) = (name.py(), name.to_string_lossy().into_owned());
    names().insert(ident(), name);
    // py-spy only knows the threads that `threading` lists. Another thread may be importing that.
    if let Some(threading) = modules::loaded(py).get_item(intern!(py, "threading"))?
        && threading.hasattr(intern!(py, "_jynx_names_threads"))?
    {
        unless_finalising(|| threading.call_method0(intern!(py, "current_thread"))).transpose()?;
    }
    Ok(())
}

#[pyfunction]
fn java_thread_name(ident: u64) -> Option<String> {
    // Another thread may have had the lock at the fork.
    (!fork::is_child()).then(|| names().get(&ident).cloned())?
}

pub fn forget_this_thread() {
    names().remove(&ident());
}

/// Any thread may call this, and it returns whatever Python is doing.
pub fn dump() -> String {
    dump_with_gil().unwrap_or_else(|| {
        // No frame changes while the one thread that may run is in a C function.
        let printed = report::take().unwrap_or_default();
        let mut text = String::from("A thread has held the GIL for over half a second.\n");
        for line in String::from_utf8_lossy(&printed).lines() {
            let _ = match thread_in(line) {
                Some(ident) => writeln!(text, "{}", heading(ident)),
                None => writeln!(text, "{line}"),
            };
        }
        text
    })
}

/// For a line of `faulthandler` such as `Thread 0x00007f1c (most recent call first):`.
fn thread_in(line: &str) -> Option<u64> {
    let digits = line.strip_prefix("Thread 0x")?.split(' ').next()?;
    u64::from_str_radix(digits, 16).ok()
}

fn heading(ident: u64) -> String {
    let name = java_thread_name(ident).unwrap_or_else(|| format!("{ident:#x}"));
    format!("Thread \"{name}\" (most recent call first):")
}

fn dump_with_gil() -> Option<String> {
    static WAITING: AtomicUsize = AtomicUsize::new(0);
    let (sender, receiver) = mpsc::channel();
    let work = move || {
        let text = Python::try_attach(|py| -> PyResult<String> {
            let _ = sender.send(None);
            py.import("jynx._threads")?.call_method0("dump")?.extract()
        });
        WAITING.fetch_sub(1, Ordering::Relaxed);
        let _ = sender.send(text.and_then(Result::ok));
    };
    if WAITING.fetch_add(1, Ordering::Relaxed) >= MAX_WAITING_DUMPS
        || std::thread::Builder::new().spawn(work).is_err()
    {
        WAITING.fetch_sub(1, Ordering::Relaxed);
        return None;
    }
    // The first message says that it has had the GIL, so other threads are running too.
    receiver.recv_timeout(PATIENCE).ok()?;
    let text = receiver.recv_timeout(10 * PATIENCE).ok().flatten();
    Some(text.unwrap_or_else(|| "Python's threads could not be read. Try again.\n".into()))
}
