//! Entering Python from a host thread, and leaving it for the host again.
//!
//! Each operating-system thread keeps one Python thread state until it ends. The host and Python
//! each have a stack of their own, and take turns: the host sends a [`Message`], and Python gives
//! back a word. Neither side keeps a pointer into the other's stack while that side runs, because
//! greenlet moves Python's frames about. [`nested`] deals with the order in which calls then end.

mod finalising;
mod host_side;
mod leave;
mod nested;
mod resident;
mod stack;
mod switch;
mod tracing_hooks;

use std::cell::Cell;
use std::io;
use std::ops::Range;
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering};

use jynx_os::fork;
use jynx_os::stack::Stack;
pub use jynx_os::thread::ident;
use once_cell::sync::OnceCell;
use pyo3::{Python, ffi};

pub(crate) use self::finalising::stand_still_if_too_late;
pub use self::finalising::{begin_finalising, expect_finalising, unless_finalising};
pub use self::host_side::{answer, call, enter};
pub use self::leave::{Answer, Callee, Question, ask, mark_host_gone};
pub(crate) use self::leave::{HOST_IS_GONE, staying_attached};
use self::nested::Nested;
pub use self::nested::{Turn, expect_greenlets, greenlets_are_expected};
pub use self::stack::{set_stack_bytes, stack_bytes};
use self::switch::Switch;

/// What the host asks for. Only the [`Server`] knows what the words mean.
pub type Words = [u64; 3];

/// The address of the server's context, and the words.
type Request = [u64; 4];

/// Runs the host's requests. Each method returns the word that the host gets, which must not be
/// `u64::MAX - 2`. A panic ends the process.
pub trait Server {
    /// What the host lends with each request.
    type Context;

    /// The word for a call that was ended early, so that an older one could return.
    const ABANDONED: u64;

    fn serve(py: Python<'_>, context: &Self::Context, words: Words) -> u64;

    /// Serves a request that the host makes while it works on a question.
    fn serve_nested(py: Python<'_>, context: &Self::Context, words: Words, turn: &Turn) -> u64;
}

/// Python's frames cannot be unwound, so a panic in `action` ends the process.
#[inline(always)]
fn without_unwinding<R>(action: impl FnOnce() -> R) -> R {
    struct Abort;
    impl Drop for Abort {
        fn drop(&mut self) {
            std::process::abort();
        }
    }
    // Not `catch_unwind`, which may put the action behind a call and its arguments in memory.
    let on_unwinding = Abort;
    let result = action();
    std::mem::forget(on_unwinding);
    result
}

/// # Safety
/// The request must come from a running [`call`] for this server.
#[inline(always)]
unsafe fn serve<S: Server>(py: Python<'_>, [context, words @ ..]: Request) -> u64 {
    // SAFETY: the caller's promise.
    let context = unsafe { &*ptr::with_exposed_provenance(context as usize) };
    without_unwinding(
        #[inline(always)]
        || S::serve(py, context, words),
    )
}

/// # Safety
/// As for [`serve`], unless the call has been abandoned.
unsafe fn serve_nested<S: Server>(py: Python<'_>, request: Request, turn: &Turn) -> u64 {
    // A finaliser has switched greenlets, and the host has taken the request back.
    if turn.is_abandoned() {
        return S::ABANDONED;
    }
    let [context, words @ ..] = request;
    // SAFETY: the caller's promise.
    let context = unsafe { &*ptr::with_exposed_provenance(context as usize) };
    without_unwinding(|| S::serve_nested(py, context, words, turn))
}

/// What the host says to Python.
#[derive(Clone, Copy)]
enum Message {
    Request(Request),
    Answer(Answer),
    Run(*mut dyn FnMut(Python<'_>)),
    End,
}

/// The server's functions, for code that is not generic over it.
struct Installed {
    reside: unsafe fn(&Thread, Message),
    serve: unsafe fn(Python<'_>, Request) -> u64,
    serve_nested: unsafe fn(Python<'_>, Request, &Turn) -> u64,
    abandoned: u64,
    before_end: fn(Python<'_>),
}

static INSTALLED: OnceCell<Installed> = OnceCell::new();

/// Sets the process's server, and what runs, attached, as a host thread ends. That must not unwind.
pub fn install<S: Server>(before_end: fn(Python<'_>)) {
    INSTALLED.get_or_init(|| Installed {
        reside: resident::reside::<S>,
        serve: serve::<S>,
        serve_nested: serve_nested::<S>,
        abandoned: S::ABANDONED,
        before_end,
    });
}

fn installed() -> &'static Installed {
    INSTALLED.get().expect("start-up installs the server")
}

/// Set once the process is ending, when waiting for the GIL could hold up the exit.
static EXITING: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// It has no destructor, which makes it faster to read.
    static CURRENT: Cell<*const Thread> = const { Cell::new(ptr::null()) };
}

struct Thread {
    /// The state that this layer made. A thread that Python started has its own.
    state: Option<*mut ffi::PyThreadState>,
    /// It is dropped before the stack, which it reads as it closes.
    switch: Switch,
    /// Without one, Python runs on the thread's own stack.
    stack: Option<Stack>,
    own_stack: Range<usize>,
    host_stack_bytes: usize,
    nested: Nested,
    /// Whether a call from the host is running.
    is_busy: Cell<bool>,
    /// How many calls into the host lie on the same stack as Python's frames.
    calls_in_place: Cell<usize>,
    /// Set during such a call, if a greenlet could switch its frames away.
    refuses_calls: Cell<bool>,
    stays_attached: Cell<bool>,
}

impl Thread {
    #[cold]
    fn new() -> io::Result<Self> {
        let (mut state, mut stack) = (None, None);
        // SAFETY: the interpreter is running. The state outlives `Ensure` because it is not released.
        unsafe {
            if ffi::PyGILState_GetThisThreadState().is_null()
                || crate::startup::is_hosts_main_thread()
            {
                stack = stack::allocate()?;
                let _admission = finalising::wait_for_admission();
                ffi::PyGILState_Ensure();
                if !crate::startup::is_hosts_main_thread() {
                    Python::attach_unchecked(tracing_hooks::inherit);
                }
                stack = stack.filter(|stack| stack::announce(stack::pythons_share(stack)));
                state = Some(ffi::PyEval_SaveThread());
            }
        }
        Ok(Self {
            state,
            switch: Switch::new(stack.is_some()),
            stack,
            own_stack: jynx_os::stack::own_bounds().unwrap_or_default(),
            host_stack_bytes: jynx_os::stack::for_call_into_jvm(),
            nested: Nested::default(),
            is_busy: Cell::new(false),
            calls_in_place: Cell::new(0),
            refuses_calls: Cell::new(false),
            stays_attached: Cell::new(false),
        })
    }

    /// # Safety
    /// The thread must be detached, and must not use Python again.
    unsafe fn release_state(&self) {
        if let Some(state) = self.state {
            // SAFETY: this undoes `new`, on the same thread.
            unless_finalising(|| unsafe {
                ffi::PyEval_RestoreThread(state);
                Python::attach_unchecked(installed().before_end);
                ffi::PyGILState_Release(ffi::PyGILState_STATE::PyGILState_UNLOCKED);
            });
        }
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        CURRENT.set(ptr::null());
        if self.is_busy.get() {
            // C's `exit` runs this destructor, perhaps on that very stack.
            std::mem::forget(self.stack.take());
        } else if !EXITING.load(Ordering::Acquire) && !fork::is_child() {
            // SAFETY: no call is running, and none can start.
            unsafe {
                match self.stack {
                    Some(_) => _ = self.switch.to_python(&Message::End),
                    None => self.release_state(),
                }
            }
        }
    }
}

/// # Safety
/// The reference must not be used once this thread begins to end.
#[inline(always)]
unsafe fn current<'a>() -> Option<&'a Thread> {
    // SAFETY: the pointer is null unless `adopt` has set it and the thread has not ended.
    unsafe { CURRENT.get().as_ref() }
}

/// # Safety
/// As for [`current`], and the interpreter must be running.
#[inline(always)]
unsafe fn current_or_adopted<'a>() -> io::Result<&'a Thread> {
    // SAFETY: the caller's promises.
    unsafe { current().map_or_else(|| adopt(), Ok) }
}

#[cold]
unsafe fn adopt<'a>() -> io::Result<&'a Thread> {
    if jynx_os::thread::is_ending() {
        return Err(io::Error::other("it is ending"));
    }
    let thread = Box::into_raw(Box::new(Thread::new()?));
    CURRENT.set(thread);
    // SAFETY: the box stays in place until the thread ends, and so outlives its resident.
    unsafe {
        jynx_os::thread::at_end(move || drop(Box::from_raw(thread)));
        finalising::protect((*thread).stack.as_ref());
        resident::start(&*thread);
        Ok(&*thread)
    }
}

/// Has that thread raise an exception of this class when it next runs Python code.
pub fn interrupt(ident: u64, class: &crate::Object<'_>) {
    // SAFETY: this thread is attached, and the function only sets a field of the other's state.
    unsafe { ffi::PyThreadState_SetAsyncExc(ident as _, class.as_ptr()) };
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

/// From now on, a thread that ends leaves its Python state behind. False if that was already so.
pub fn mark_exiting() -> bool {
    !EXITING.swap(true, Ordering::AcqRel)
}
