//! Leaving Python for a call back into the host.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use jynx_os::stack;
use pyo3::exceptions::{PyRecursionError, PyReferenceError};
use pyo3::{PyErr, PyResult, Python};

use super::stack::announce;
use super::{Message, Thread, current, current_or_adopted, greenlets_are_expected};

/// Python's word for: make the call that [`super::nested::Nested::take_call`] gives.
pub(super) const CALL_HOST: u64 = u64::MAX - 2;

/// Set in a forked child and after the JVM has halted, where a call into it would never return.
pub(crate) static HOST_IS_GONE: AtomicBool = AtomicBool::new(false);

/// The host's word, or its number for why it has none.
pub type Answer = Result<i64, u64>;

/// The host's entry point for a [`Question`].
pub trait Callee {
    /// # Safety
    /// The thread must be on its own stack. It must not unwind.
    unsafe fn call(&'static self, word: u64) -> Answer;
}

#[derive(Clone, Copy)]
pub struct Question {
    pub word: u64,
    pub callee: &'static dyn Callee,
    /// Whether [`super::call`] may return the word, for the host to pass to [`super::answer`].
    /// That costs a fraction of a call into the host.
    pub may_return: bool,
}

impl Question {
    /// # Safety
    /// As for [`Callee::call`].
    pub(super) unsafe fn make(self) -> Answer {
        // SAFETY: the caller's promise.
        unsafe { self.callee.call(self.word) }
    }
}

/// Runs `action`, in which [`ask`] changes stacks but does not detach.
pub(crate) fn staying_attached<R>(action: impl FnOnce() -> R) -> R {
    // SAFETY: the reference is not kept past this call.
    let set = |stays| unsafe { current() }.map(|thread| thread.stays_attached.set(stays));
    set(true);
    let result = action();
    set(false);
    result
}

/// A closure for `Python::detach`, or its result.
struct SameThread<T>(T);

// SAFETY: `detach` asks for `Send` only to keep Python objects out, and runs on this thread.
unsafe impl<T> Send for SameThread<T> {}

impl<R, F: FnOnce() -> R> SameThread<F> {
    #[inline(always)]
    fn run(self) -> SameThread<R> {
        SameThread(self.0())
    }
}

impl Thread {
    /// # Safety
    /// `action` must not touch a Python object.
    #[inline(always)]
    pub(super) unsafe fn detached<R>(&self, py: Python<'_>, action: impl FnOnce() -> R) -> R {
        let action = SameThread(action);
        if self.stays_attached.get() {
            return action.run().0;
        }
        py.detach(
            #[inline(always)]
            || action.run(),
        )
        .0
    }

    #[inline(always)]
    fn has_room_at(&self, host_top: usize) -> bool {
        host_top.wrapping_sub(self.own_stack.start) >= self.host_stack_bytes
    }

    #[inline(always)]
    unsafe fn ask_across(
        &self,
        py: Python<'_>,
        question: Question,
        on_answer: &impl Fn(i64),
    ) -> PyResult<Answer> {
        let has_room = self.has_room_at(self.switch.host_top());
        let is_outermost = self.nested.is_empty();
        // Without room, the host might overflow its stack as it passes the answer in.
        let word = if question.may_return && has_room && is_outermost {
            question.word
        } else if has_room || is_outermost {
            self.nested.leave_call(question);
            CALL_HOST
        } else {
            return Err(stack_is_full());
        };
        // SAFETY: this is Python's side of an open switch.
        unsafe {
            let first = self.detached(
                py,
                #[inline(always)]
                || match self.switch.to_host(word) {
                    Message::Answer(answer) => Ok(self.take_answer(answer, on_answer)),
                    request => Err(self.nested.begin_first(request)),
                },
            );
            Ok(first.unwrap_or_else(|turn| self.serve_until_answered(py, turn, on_answer)))
        }
    }

    /// Takes the answer to the innermost question, while the thread is still detached.
    ///
    /// # Safety
    /// This must be Python's side of an open switch.
    #[inline(always)]
    pub(super) unsafe fn take_answer(
        &self,
        answer: Answer,
        on_answer: &(impl Fn(i64) + ?Sized),
    ) -> Answer {
        if self.stack.is_none() && self.nested.is_empty() {
            // SAFETY: the host's coroutine has made its outermost call, and owns nothing.
            unsafe { self.switch.close() };
        }
        answer.inspect(|word| on_answer(*word))
    }

    /// For a thread on whose own stack Python runs.
    #[inline(never)]
    unsafe fn ask_from_own_stack(
        &self,
        py: Python<'_>,
        question: Question,
        on_answer: &dyn Fn(i64),
    ) -> PyResult<Answer> {
        let question = Question {
            may_return: false,
            ..question
        };
        let has_greenlets = greenlets_are_expected();
        if has_greenlets {
            self.abandon_calls_at_end(py)?;
        }
        // SAFETY: no frame lies in the annex, and the stack's own guard is below it. The thread is
        // attached, and on its own stack.
        unsafe {
            if has_greenlets && let Some(annex) = self.annex() {
                // Making the capsule can run a finaliser, which may have got here first.
                if !self.switch.is_open() {
                    announce(annex.end..self.own_stack.end);
                    self.switch.open(annex, |_| _ = self.make_calls());
                }
                return self.ask_across(py, question, &on_answer);
            }
            let outer_calls = self.calls_in_place.get();
            if outer_calls > 0 && !self.has_room_at(stack::pointer()) {
                return Err(stack_is_full());
            }
            self.calls_in_place.set(outer_calls + 1);
            Ok(self.detached(py, || {
                self.refuses_calls.set(has_greenlets);
                let answer = question.make();
                self.refuses_calls.set(false);
                self.calls_in_place.set(outer_calls);
                answer.inspect(|word| on_answer(*word))
            }))
        }
    }

    /// The far end of the thread's own stack, unless Python is near it. Greenlet copies whatever lies
    /// among Python's frames, and the JVM must find its own where it left them.
    fn annex(&self) -> Option<Range<usize>> {
        let bytes = (self.own_stack.len() / 4).clamp(2 * self.host_stack_bytes, 2 << 20);
        let end = (self.own_stack.start + bytes) & !15;
        let is_clear =
            (end + self.host_stack_bytes..self.own_stack.end).contains(&stack::pointer());
        is_clear.then_some(self.own_stack.start..end)
    }
}

#[cold]
fn stack_is_full() -> PyErr {
    PyRecursionError::new_err("calls between Java and Python fill this thread's stack")
}

/// Has the host answer a question, detached from the interpreter, and serves the calls that it makes
/// meanwhile. `on_answer` sees the host's word before any finaliser can run, unless one of those
/// calls was abandoned.
///
/// # Safety
/// If the question may be returned, the host whose call is running must answer it, on this thread.
/// `on_answer` must neither unwind nor touch a Python object.
#[inline(always)]
pub unsafe fn ask(py: Python<'_>, question: Question, on_answer: impl Fn(i64)) -> PyResult<Answer> {
    // SAFETY: the reference is not kept past this call, and the caller's promises are passed on.
    unsafe {
        let thread = current_or_adopted()
            .map_err(|_| PyReferenceError::new_err("a thread that is ending cannot call Java"))?;
        if HOST_IS_GONE.load(Ordering::Relaxed) {
            // One that has stopped the others must first let them go, or finalising could not begin.
            if !thread.stays_attached.get() {
                super::stand_still_if_too_late(py);
            }
            return Err(PyReferenceError::new_err(
                "this process has no running JVM: it is a forked child, or it is exiting",
            ));
        }
        match thread.switch.is_open() {
            true => thread.ask_across(py, question, &on_answer),
            false => thread.ask_from_own_stack(py, question, &on_answer),
        }
    }
}

/// From now on, [`ask`] fails.
pub fn mark_host_gone() {
    HOST_IS_GONE.store(true, Ordering::Relaxed);
}
