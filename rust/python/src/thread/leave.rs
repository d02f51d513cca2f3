//! Leaving Python for a call back into the host.

use std::sync::atomic::{AtomicBool, Ordering};

use pyo3::exceptions::{PyRecursionError, PyReferenceError};
use pyo3::{PyResult, Python};

use super::resident::State;
use super::stack::SecondStack;
use super::{Thread, adopt, current};

/// What a nested call into the host needs of the thread's own stack. The JVM keeps about 100 KB
/// for itself, and an overflow while it initialises a class would leave that class unusable.
const HOST_STACK_BYTES: usize = 160 << 10;

/// Set in a forked child and after the JVM has halted, where a call into it would never return.
static HOST_IS_GONE: AtomicBool = AtomicBool::new(false);

impl Thread {
    #[inline]
    fn has_room_for_host(&self) -> bool {
        let own_top = match &self.stack {
            Some(stack) => stack.other_top().addr(),
            None => psm::stack_pointer().addr(),
        };
        own_top.wrapping_sub(self.own_floor) >= HOST_STACK_BYTES
    }
}

/// Runs `action`, in which [`leave`] changes stacks but does not detach.
pub(crate) fn staying_attached<R>(action: impl FnOnce() -> R) -> R {
    // SAFETY: the reference is not kept past this call.
    let set = |stays| unsafe { current() }.map(|thread| thread.stays_attached.set(stays));
    set(true);
    let result = action();
    set(false);
    result
}

/// A closure for `Python::detach`.
pub(super) struct SameThread<F>(pub F);

// SAFETY: `detach` asks for `Send` only to keep Python objects out, and runs on this thread.
unsafe impl<F> Send for SameThread<F> {}

impl<R, F: FnOnce() -> R> SameThread<F> {
    #[inline(always)]
    pub fn run(self) -> R {
        self.0()
    }
}

/// The two ways into the host, for a thread that has left Python.
pub struct Exit<'a> {
    thread: &'a Thread,
    /// The stack of a resident that may return to the host.
    asks_from: Option<&'a SecondStack>,
}

impl Exit<'_> {
    /// Has [`super::call`] return the question, and gives what the host passes to [`super::answer`]. Nothing is
    /// asked in a nested call, or where the host might have no stack left to answer with.
    ///
    /// # Safety
    /// The host that made the call must answer, on this thread.
    #[inline(always)]
    pub unsafe fn ask(&self, question: u64) -> Option<Option<i64>> {
        // SAFETY: `leave` has checked that this is the resident, and that nothing waits.
        Some(unsafe { self.thread.resident.ask(self.asks_from?, question) })
    }

    /// Runs `action` on the thread's own stack.
    ///
    /// # Safety
    /// `action` must not unwind.
    #[inline(never)]
    pub unsafe fn call<R>(&self, action: impl FnOnce() -> R) -> R {
        let (mut action, mut result) = (Some(action), None);
        // SAFETY: the caller's promise is passed on.
        unsafe {
            (self.thread).on_stack(false, &mut || result = action.take().map(|action| action()))
        };
        result.expect("the action ran")
    }
}

/// Runs `action` detached from the interpreter.
///
/// # Safety
/// `action` must neither unwind nor touch a Python object.
#[inline(always)]
pub unsafe fn leave<R: Send>(py: Python<'_>, action: impl FnOnce(Exit<'_>) -> R) -> PyResult<R> {
    // SAFETY: the reference is not kept past this call.
    let thread = match unsafe { current() } {
        Some(thread) => thread,
        None => adopt()
            .map_err(|_| PyReferenceError::new_err("a thread that is ending cannot call Java"))?,
    };
    if HOST_IS_GONE.load(Ordering::Relaxed) {
        return Err(PyReferenceError::new_err(
            "this process has no running JVM: it is a forked child, or it is exiting",
        ));
    }
    let nested = thread.has_left.replace(true);
    let has_room = thread.has_room_for_host();
    if nested && !has_room {
        return Err(PyRecursionError::new_err(
            "calls between Java and Python fill this thread's stack",
        ));
    }
    let may_ask = !nested && has_room && thread.resident.state.get() == State::Serving;
    let asks_from = thread.stack.as_ref().filter(|_| may_ask);
    let outside = SameThread(|| action(Exit { thread, asks_from }));
    let result = if thread.stays_attached.get() {
        outside.run()
    } else {
        py.detach(
            #[inline(always)]
            || outside.run(),
        )
    };
    thread.has_left.set(nested);
    Ok(result)
}

/// From now on, [`leave`] fails.
pub extern "C" fn mark_host_gone() {
    HOST_IS_GONE.store(true, Ordering::Relaxed);
}
