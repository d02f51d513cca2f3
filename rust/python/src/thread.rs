//! Entering Python from a host thread, and leaving it for a call back into the host.
//!
//! Each operating-system thread keeps one Python thread state until it ends.

use std::cell::{Cell, OnceCell};
use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use pyo3::exceptions::{PyRecursionError, PyRuntimeError};
use pyo3::{PyResult, Python, ffi};

pub use crate::stack::STACK_BYTES;
use crate::stack::{self, SecondStack};

/// What a nested call into the host needs of the thread's own stack. The JVM keeps about 100 KB
/// for itself, and an overflow while it initialises a class would leave that class unusable.
const HOST_STACK_BYTES: usize = 160 << 10;

/// Set once the process is ending, when waiting for the GIL could hold up the exit.
static EXITING: AtomicBool = AtomicBool::new(false);

static BEFORE_END: OnceLock<fn(Python<'_>)> = OnceLock::new();

thread_local! {
    static THREAD: OnceCell<Thread> = const { OnceCell::new() };
}

struct Thread {
    /// The state that this layer made. A thread that Python started has its own, and its own stack.
    state: Option<*mut ffi::PyThreadState>,
    stack: Option<SecondStack>,
    own_floor: usize,
    /// Whether a call into the host is waiting further up the stack.
    has_left: Cell<bool>,
    stays_attached: Cell<bool>,
}

impl Thread {
    #[cold]
    fn new() -> io::Result<Self> {
        let mut thread = Self {
            state: None,
            stack: None,
            own_floor: stack::own_floor(),
            has_left: Cell::new(false),
            stays_attached: Cell::new(false),
        };
        // SAFETY: the interpreter is running. The state outlives `Ensure` because it is not released.
        unsafe {
            if ffi::PyGILState_GetThisThreadState().is_null() {
                let stack = SecondStack::new()?;
                ffi::PyGILState_Ensure();
                thread.stack = announce(&stack).then_some(stack);
                thread.state = Some(ffi::PyEval_SaveThread());
            }
        }
        Ok(thread)
    }

    #[inline]
    fn has_room_for_host(&self) -> bool {
        let own_top = match &self.stack {
            Some(stack) => stack.other_top(),
            None => psm::stack_pointer().addr(),
        };
        own_top.wrapping_sub(self.own_floor) >= HOST_STACK_BYTES
    }

    /// # Safety
    /// `action` must not unwind.
    #[inline(always)]
    unsafe fn on_stack<R>(&self, pythons: bool, action: impl FnOnce() -> R) -> R {
        match &self.stack {
            // SAFETY: the caller's promise is passed on.
            Some(stack) => unsafe { stack.run(pythons, action) },
            None => action(),
        }
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        if let Some(state) = self.state
            && !EXITING.load(Ordering::Acquire)
        {
            // SAFETY: this undoes `new`, on the same thread, and C code does not unwind.
            unsafe {
                self.on_stack(true, || {
                    ffi::PyEval_RestoreThread(state);
                    if let Some(hook) = BEFORE_END.get() {
                        Python::attach_unchecked(hook);
                    }
                    ffi::PyGILState_Release(ffi::PyGILState_STATE::PyGILState_UNLOCKED);
                });
            }
        }
    }
}

/// Tells CPython which stack this thread's state runs on. False if it cannot be told.
///
/// # Safety
/// The thread must be attached.
unsafe fn announce(stack: &SecondStack) -> bool {
    if cfg!(not(Py_3_14)) {
        // Older versions count calls and never look at the stack pointer.
        return true;
    }
    type Protect = unsafe extern "C" fn(*mut ffi::PyThreadState, usize, usize) -> std::ffi::c_int;
    let bounds = stack.bounds();
    // SAFETY: the symbol has this signature; 3.14.0 lacks it, so it is looked up.
    unsafe {
        let name = c"PyUnstable_ThreadState_SetStackProtection";
        let protect: Option<Protect> =
            std::mem::transmute(libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()));
        protect.is_some_and(|set| set(ffi::PyThreadState_Get(), bounds.start, bounds.len()) == 0)
    }
}

/// Runs `action` attached to the interpreter, on the stack that this thread keeps for Python.
///
/// # Safety
/// The interpreter must be running, and `action` must not unwind.
#[inline(always)]
pub unsafe fn enter<R>(action: impl for<'py> FnOnce(Python<'py>) -> R) -> io::Result<R> {
    let entered = THREAD.try_with(|slot| {
        let thread = match slot.get() {
            Some(thread) => thread,
            None => {
                let thread = Thread::new()?;
                slot.get_or_init(|| thread)
            }
        };
        // SAFETY: the caller's promises are passed on.
        Ok(unsafe { thread.on_stack(true, || Python::attach_unchecked(action)) })
    });
    entered.map_err(io::Error::other)?
}

/// Runs `action`, in which [`leave`] changes stacks but does not detach.
pub(crate) fn staying_attached<R>(action: impl FnOnce() -> R) -> R {
    let set = |stays| THREAD.with(|slot| slot.get().map(|thread| thread.stays_attached.set(stays)));
    set(true);
    let result = action();
    set(false);
    result
}

/// Runs `action` detached from the interpreter, on the thread's own stack.
///
/// # Safety
/// `action` must neither unwind nor touch a Python object.
#[inline(always)]
pub unsafe fn leave<R>(py: Python<'_>, action: impl FnOnce() -> R) -> PyResult<R> {
    struct SameThread<T>(T);
    // SAFETY: `detach` asks for `Send` only to keep Python objects out, and runs on this thread.
    unsafe impl<T> Send for SameThread<T> {}
    impl<T> SameThread<T> {
        fn into_inner(self) -> T {
            self.0
        }
    }

    let left = THREAD.try_with(|slot| {
        let thread = slot.get();
        let nested = thread.is_some_and(|thread| thread.has_left.replace(true));
        if nested && thread.is_some_and(|thread| !thread.has_room_for_host()) {
            return Err(PyRecursionError::new_err(
                "calls between Java and Python fill this thread's stack",
            ));
        }
        let outside = SameThread(|| match thread {
            // SAFETY: the caller's promise is passed on.
            Some(thread) => unsafe { thread.on_stack(false, action) },
            None => action(),
        });
        let result = match thread {
            Some(thread) if thread.stays_attached.get() => outside.into_inner()(),
            _ => py
                .detach(|| SameThread(outside.into_inner()()))
                .into_inner(),
        };
        thread.inspect(|thread| thread.has_left.set(nested));
        Ok(result)
    });
    left.unwrap_or_else(|_| {
        Err(PyRuntimeError::new_err(
            "a thread that is ending cannot call Java",
        ))
    })
}

/// This thread's identifier, as `threading.get_ident` gives it.
#[inline]
pub fn ident() -> u64 {
    // SAFETY: the function has no preconditions.
    unsafe { libc::pthread_self() }
}

/// Has that thread raise `KeyboardInterrupt` when it next runs Python code.
pub fn interrupt(_attached: Python<'_>, ident: u64) {
    // SAFETY: this thread is attached, and the function only sets a field of the other's state.
    unsafe { ffi::PyThreadState_SetAsyncExc(ident as _, ffi::PyExc_KeyboardInterrupt) };
}

/// Drops an interrupt that came too late for the call that it was meant for.
#[cold]
pub fn discard_interrupt(py: Python<'_>) {
    // Clearing the field instead would leave the interpreter checking for it ever after.
    let _ = py.eval(
        c"(lambda: None)()",
        Some(&pyo3::types::PyDict::new(py)),
        None,
    );
}

/// Sets what runs, attached, as a host thread ends. It must not unwind.
pub fn before_each_end(hook: fn(Python<'_>)) {
    let _ = BEFORE_END.set(hook);
}

/// From now on, a thread that ends leaves its Python state behind.
pub fn mark_exiting() {
    EXITING.store(true, Ordering::Release);
}
