//! From 3.13, `threading.local` finds a thread's attributes by two fields of the thread state.
//!
//! No function reaches them, so the struct is declared here. Nothing is written through that
//! declaration until CPython has been seen to agree with it.

use std::ffi::{c_int, c_uint, c_ulong, c_void};

use pyo3::exceptions::PySystemError;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PySet};

/// `threading_local_key` and `threading_local_sentinel`.
pub type Pair = [Option<Py<PyAny>>; 2];

type Pointer = *mut c_void;

/// `PyThreadState` as far as those fields, from `Include/cpython/pystate.h`. It is the same with and
/// without a GIL.
#[repr(C)]
struct ThreadState {
    prev: Pointer,
    next: Pointer,
    interp: Pointer,
    eval_breaker: usize,
    status: c_uint,
    #[cfg(Py_3_14)]
    holds_gil: c_int,
    #[cfg(Py_3_15)]
    gil_requested: c_int,
    whence: c_int,
    state: c_int,
    py_recursion_remaining: c_int,
    py_recursion_limit: c_int,
    #[cfg(not(Py_3_14))]
    c_recursion_remaining: c_int,
    recursion_headroom: c_int,
    tracing: c_int,
    what_event: c_int,
    current_frame: Pointer,
    #[cfg(Py_3_15)]
    base_frame: Pointer,
    #[cfg(Py_3_15)]
    last_profiled_frame: Pointer,
    #[cfg(Py_3_15)]
    last_profiled_frame_seq: usize,
    c_profilefunc: Pointer,
    c_tracefunc: Pointer,
    c_profileobj: Pointer,
    c_traceobj: Pointer,
    current_exception: Pointer,
    exc_info: Pointer,
    dict: Pointer,
    gilstate_counter: c_int,
    async_exc: Pointer,
    thread_id: c_ulong,
    native_thread_id: c_ulong,
    delete_later: Pointer,
    critical_section: usize,
    coroutine_origin_tracking_depth: c_int,
    async_gen_firstiter: Pointer,
    async_gen_finalizer: Pointer,
    context: Pointer,
    context_ver: u64,
    id: u64,
    datastack_chunk: Pointer,
    datastack_top: Pointer,
    datastack_limit: Pointer,
    #[cfg(Py_3_15)]
    datastack_cached_chunk: Pointer,
    exc_state: [Pointer; 2],
    executor: Pointer,
    #[cfg(Py_3_15)]
    jit_exit: Pointer,
    dict_global_version: u64,
    threading_local: [*mut ffi::PyObject; 2],
}

fn fields(_attached: Python<'_>) -> *mut [*mut ffi::PyObject; 2] {
    // SAFETY: an attached thread has a state, and CPython's own struct goes on well past this one.
    unsafe { &raw mut (*ffi::PyThreadState_Get().cast::<ThreadState>()).threading_local }
}

/// A new local has one key in a dict, and one weak reference to the sentinel in a set. Both must be
/// what the declared fields hold.
fn is_declared_right(py: Python<'_>) -> PyResult<bool> {
    let local = py.import("_thread")?.call_method0("_local")?;
    let (mut key, mut sentinel) = (None, None);
    for part in (py.import("gc")?.call_method1("get_referents", (&local,))?).try_iter()? {
        let part = part?;
        if let Ok(by_thread) = part.cast::<PyDict>() {
            key = by_thread.keys().iter().next();
        } else if let Ok(watches) = part.cast::<PySet>() {
            sentinel = watches.iter().next().map(|it| it.call0()).transpose()?;
        }
    }
    // SAFETY: the words are inside this thread's state, and are only compared.
    let declared = unsafe { fields(py).read() };
    Ok([key, sentinel].map(|it| Some(it?.as_ptr())) == declared.map(Some))
}

/// Exchanges the pair with this thread's.
pub fn swap(py: Python<'_>, pair: &mut Pair) -> PyResult<()> {
    static IS_DECLARED_RIGHT: PyOnceLock<bool> = PyOnceLock::new();
    if !*IS_DECLARED_RIGHT.get_or_try_init(py, || is_declared_right(py))? {
        return Err(PySystemError::new_err(
            "this Python's thread state is not one that Jynx knows",
        ));
    }
    // SAFETY: each field owns a reference or is null, as a `Pair`'s halves are, and only this
    // thread uses them.
    unsafe { fields(py).cast::<Pair>().swap(pair) };
    Ok(())
}
