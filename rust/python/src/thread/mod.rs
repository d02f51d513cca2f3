//! Entering Python from a host thread.
//!
//! Each operating-system thread keeps one Python thread state until it ends.

mod leave;
mod resident;
mod stack;

use std::cell::{Cell, OnceCell};
use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use pyo3::{Python, ffi};

pub(crate) use self::leave::staying_attached;
pub use self::leave::{Exit, leave, mark_host_gone};
pub use self::resident::{Request, Server};
use self::resident::{Resident, State};
pub use self::stack::STACK_BYTES;
use self::stack::SecondStack;

/// Set once the process is ending, when waiting for the GIL could hold up the exit.
static EXITING: AtomicBool = AtomicBool::new(false);

static BEFORE_END: OnceLock<fn(Python<'_>)> = OnceLock::new();

thread_local! {
    static OWNER: OnceCell<Thread> = const { OnceCell::new() };
    /// What `OWNER` holds. It has no destructor, which makes it faster to read.
    static CURRENT: Cell<*const Thread> = const { Cell::new(std::ptr::null()) };
}

struct Thread {
    /// The state that this layer made. A thread that Python started has its own, and its own stack.
    state: Option<*mut ffi::PyThreadState>,
    resident: Resident,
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
            resident: Resident::default(),
            stack: None,
            own_floor: stack::own_floor(),
            has_left: Cell::new(false),
            stays_attached: Cell::new(false),
        };
        // SAFETY: the interpreter is running. The state outlives `Ensure` because it is not released.
        unsafe {
            if ffi::PyGILState_GetThisThreadState().is_null()
                || crate::startup::is_hosts_main_thread()
            {
                let stack = SecondStack::new()?;
                ffi::PyGILState_Ensure();
                thread.stack = announce(&stack).then_some(stack);
                thread.state = Some(ffi::PyEval_SaveThread());
            }
        }
        Ok(thread)
    }

    /// # Safety
    /// `action` must not unwind.
    #[inline(always)]
    unsafe fn on_stack(&self, pythons: bool, action: &mut impl FnMut()) {
        match &self.stack {
            // SAFETY: the caller's promise is passed on.
            Some(stack) => unsafe { stack.run(pythons, action) },
            None => stack::run_here(action),
        }
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        CURRENT.set(std::ptr::null());
        if let Some(state) = self.state
            && !EXITING.load(Ordering::Acquire)
            && self.resident.state.get() == State::Idle
        {
            // SAFETY: this undoes `new`, on the same thread, and C code does not unwind.
            unsafe {
                if let Some(stack) = &self.stack {
                    self.resident.end(stack);
                }
                self.on_stack(true, &mut || {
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

/// Has the server run a request. Returns its word, or a question that it puts with [`Exit::ask`].
///
/// # Safety
/// As for [`enter`] and [`Server::serve`]. A process has only one server.
#[inline(always)]
pub unsafe fn call<S: Server>(request: &Request) -> io::Result<u64> {
    // SAFETY: the reference is not kept past this call. An idle resident's state is detached.
    unsafe {
        match current() {
            Some(Thread {
                resident,
                stack: Some(stack),
                ..
            }) if resident.state.get() == State::Idle => Ok(resident.call::<S>(stack, request)),
            _ => call_elsewhere::<S>(request),
        }
    }
}

/// A thread's first call, a nested call, or one on a thread that Python started.
#[inline(never)]
unsafe fn call_elsewhere<S: Server>(request: &Request) -> io::Result<u64> {
    let mut reply = 0;
    // SAFETY: the caller's promises are passed on.
    unsafe {
        if current().is_none() {
            adopt()?;
            return call::<S>(request);
        }
        enter(|py| reply = S::serve(py, *request))?;
    }
    Ok(reply)
}

/// Goes on with the call that has put a question. Returns as [`call`] does.
///
/// # Safety
/// This thread's question must be waiting, and every call made since must have ended.
#[inline(always)]
pub unsafe fn answer(answer: Option<i64>) -> u64 {
    // SAFETY: the caller's promises. Only a thread that has a second stack puts questions.
    unsafe {
        let thread = current().unwrap_unchecked();
        (thread.resident).answer(thread.stack.as_ref().unwrap_unchecked(), answer)
    }
}

/// Runs `action` attached to the interpreter, on the stack that this thread keeps for Python.
///
/// # Safety
/// The interpreter must be running, and `action` must not unwind.
#[inline(always)]
pub unsafe fn enter(mut action: impl for<'py> FnMut(Python<'py>)) -> io::Result<()> {
    // SAFETY: the reference is not kept past this call.
    let thread = match unsafe { current() } {
        Some(thread) => thread,
        None => adopt()?,
    };
    let before = thread.resident.state.replace(State::Blocked);
    // SAFETY: the caller's promises are passed on.
    unsafe { thread.on_stack(true, &mut || Python::attach_unchecked(&mut action)) };
    thread.resident.state.set(before);
    Ok(())
}

/// # Safety
/// The reference must not be used once this thread begins to end.
#[inline(always)]
unsafe fn current<'a>() -> Option<&'a Thread> {
    // SAFETY: the pointer is null unless this thread's `OWNER` holds what it points to.
    unsafe { CURRENT.get().as_ref() }
}

#[cold]
fn adopt<'a>() -> io::Result<&'a Thread> {
    let adopted = OWNER.try_with(|slot| {
        let thread = Thread::new()?;
        CURRENT.set(slot.get_or_init(|| thread));
        // SAFETY: callers use the reference only during their own call.
        unsafe { current() }.ok_or_else(|| io::Error::other("the thread was just adopted"))
    });
    adopted.map_err(io::Error::other)?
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

/// From now on, a thread that ends leaves its Python state behind. False if that was already so.
pub fn mark_exiting() -> bool {
    !EXITING.swap(true, Ordering::AcqRel)
}
