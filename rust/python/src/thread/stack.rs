//! A second stack for each host thread, which Python code runs on.
//!
//! A JVM thread has 1 MB of stack or less, while CPython's recursion limit and libraries such as
//! OpenBLAS assume the 8 MB of a main thread, and overflow anything smaller.

use std::ffi::c_int;
use std::io;
use std::ops::Range;

use jynx_os::stack::{self, Stack};
use jynx_os::{libraries, memory};
use once_cell::sync::{Lazy, OnceCell};
use pyo3::ffi;

/// What `python` has for its main thread.
const USUAL_BYTES: usize = 8 << 20;
/// Before 3.12 a raised recursion limit lets Python itself go this deep. Later versions stop much
/// sooner, and the rest is for extension modules.
const DEFAULT_BYTES: usize = if cfg!(Py_3_12) { 64 << 20 } else { 256 << 20 };
/// Where address space is limited, this many threads would take all of it. Without a GIL,
/// CPython's allocator needs much of it for each thread too.
const THREADS_TO_FILL_LIMIT: usize = if cfg!(Py_GIL_DISABLED) { 2048 } else { 512 };

static STACK_BYTES: OnceCell<usize> = OnceCell::new();

/// Chooses the size of each second stack, or with zero that there is none. It is too late once
/// Python has started.
pub fn set_stack_bytes(bytes: usize) {
    STACK_BYTES.get_or_init(|| {
        if bytes == 0 {
            0
        } else {
            stack::usable_bytes(bytes)
        }
    });
}

/// Address space only: a page is committed when it is first touched.
pub fn stack_bytes() -> usize {
    *STACK_BYTES.get_or_init(|| {
        let share = memory::address_space_limit() / THREADS_TO_FILL_LIMIT;
        let bytes = stack::usable_bytes(share.clamp(USUAL_BYTES, DEFAULT_BYTES));
        if bytes < DEFAULT_BYTES {
            let megabytes = bytes >> 20;
            tracing::debug!(
                megabytes,
                "address space is limited, so Python's stacks are smaller"
            );
        }
        bytes
    })
}

/// None if second stacks are turned off.
pub fn allocate() -> io::Result<Option<Stack>> {
    let bytes = stack_bytes();
    (bytes != 0)
        .then(|| Stack::new(bytes))
        .transpose()
        .map_err(|error| {
            io::Error::other(format!(
                "there is no room for its stack of {} MB ({error}). Choose a smaller one with \
             -Djynx.stack.size.",
                bytes >> 20
            ))
        })
}

/// The part in which CPython may recurse. Given more, it takes minutes to refuse a deep `repr`.
pub fn pythons_share(stack: &Stack) -> Range<usize> {
    let bounds = stack.bounds();
    bounds.end - (bounds.len() / 8).max(USUAL_BYTES).min(bounds.len())..bounds.end
}

/// Tells CPython which addresses this thread's state may recurse in. False if it cannot be told.
///
/// # Safety
/// The thread must be attached.
pub unsafe fn announce(bounds: Range<usize>) -> bool {
    type Protect = unsafe extern "C" fn(*mut ffi::PyThreadState, usize, usize) -> c_int;
    static PROTECT: Lazy<Option<Protect>> = Lazy::new(|| {
        let symbol = libraries::shared_symbol(c"PyUnstable_ThreadState_SetStackProtection");
        if symbol.is_none() {
            tracing::debug!("Python 3.14.0 cannot change stacks, so it runs on each thread's own");
        }
        // SAFETY: the symbol has this signature.
        unsafe { std::mem::transmute(symbol) }
    });
    if cfg!(not(Py_3_14)) {
        // Older versions count calls and never look at the stack pointer.
        return true;
    }
    // SAFETY: the caller's promise.
    PROTECT.is_some_and(
        |set| unsafe { set(ffi::PyThreadState_Get(), bounds.start, bounds.len()) } == 0,
    )
}
