//! Entering Python from a host thread, and leaving it for a call back into the host.
//!
//! Each operating-system thread keeps one Python thread state until it ends.

use std::cell::OnceCell;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use pyo3::{Python, ffi};

use crate::stack::SecondStack;

/// Set once the process is ending, when waiting for the GIL could hold up the exit.
static EXITING: AtomicBool = AtomicBool::new(false);

thread_local! {
    static THREAD: OnceCell<Thread> = const { OnceCell::new() };
}

struct Thread {
    /// The state that this layer made. A thread that Python started has its own, and its own stack.
    state: Option<*mut ffi::PyThreadState>,
    stack: Option<SecondStack>,
}

impl Thread {
    #[cold]
    fn new() -> io::Result<Self> {
        // SAFETY: the interpreter is running. The state outlives `Ensure` because it is not released.
        unsafe {
            if !ffi::PyGILState_GetThisThreadState().is_null() {
                return Ok(Self {
                    state: None,
                    stack: None,
                });
            }
            let stack = SecondStack::new()?;
            ffi::PyGILState_Ensure();
            let stack = announce(&stack).then_some(stack);
            Ok(Self {
                state: Some(ffi::PyEval_SaveThread()),
                stack,
            })
        }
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

/// Runs `action` detached from the interpreter, on the thread's own stack.
///
/// It fails only in a finaliser that runs while the thread is ending.
///
/// # Safety
/// `action` must neither unwind nor touch a Python object.
#[inline(always)]
pub unsafe fn leave<R>(py: Python<'_>, action: impl FnOnce() -> R) -> io::Result<R> {
    struct SameThread<T>(T);
    // SAFETY: `detach` asks for `Send` only to keep Python objects out, and runs on this thread.
    unsafe impl<T> Send for SameThread<T> {}
    impl<T> SameThread<T> {
        fn into_inner(self) -> T {
            self.0
        }
    }

    let outside = SameThread(|| {
        THREAD.try_with(|slot| match slot.get() {
            // SAFETY: the caller's promise is passed on.
            Some(thread) => unsafe { thread.on_stack(false, action) },
            None => action(),
        })
    });
    let left = py.detach(|| SameThread(outside.into_inner()()));
    left.into_inner().map_err(io::Error::other)
}

/// From now on, a thread that ends leaves its Python state behind.
pub fn mark_exiting() {
    EXITING.store(true, Ordering::Release);
}
