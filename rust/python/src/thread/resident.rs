//! The coroutine that serves a host thread's outermost calls, on that thread's second stack.
//!
//! It is set up once, so a call pays only for a switch of stacks and for the GIL. It can also put
//! a question to the host by returning to it in the middle of a call, and wait for the answer.
//! That costs a fraction of a call into the host.

use std::cell::{Cell, UnsafeCell};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::ptr;

use corosensei::stack::{Stack, StackPointer};
use corosensei::{Coroutine, Yielder};
use pyo3::Python;

use super::leave::SameThread;
use super::stack::SecondStack;

/// What the host asks for. Only its [`Server`] knows what the words mean.
pub type Request = [u64; 4];

pub trait Server {
    /// Returns the word that the host gets.
    ///
    /// # Safety
    /// The request must be what the implementation expects. It must not unwind.
    unsafe fn serve(py: Python<'_>, request: Request) -> u64;
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum State {
    #[default]
    Idle,
    Serving,
    /// The second stack is in other use.
    Blocked,
}

/// In place of a request's address.
const END: usize = 0;

struct Bounds(Range<usize>);

// SAFETY: these are the bounds of a `SecondStack`, which is aligned and has a guard.
unsafe impl Stack for Bounds {
    fn base(&self) -> StackPointer {
        NonZeroUsize::new(self.0.end).unwrap_or(NonZeroUsize::MAX)
    }

    fn limit(&self) -> StackPointer {
        NonZeroUsize::new(self.0.start).unwrap_or(NonZeroUsize::MAX)
    }
}

#[derive(Default)]
pub struct Resident {
    pub state: Cell<State>,
    /// Only the host's side uses it, and never while it is running.
    coroutine: UnsafeCell<Option<Coroutine<usize, u64, (), Bounds>>>,
    yielder: Cell<*const Yielder<usize, u64>>,
    is_answered: Cell<bool>,
}

impl Resident {
    /// Returns the server's word, or a question.
    ///
    /// # Safety
    /// It must be idle. It and the stack must stay where they are, and the thread must have a
    /// detached state. The server must be the same each time.
    #[inline(always)]
    pub unsafe fn call<S: Server>(&self, stack: &SecondStack, request: &Request) -> u64 {
        // SAFETY: the caller's promises.
        unsafe {
            if (*self.coroutine.get()).is_none() {
                self.start::<S>(stack);
            }
            self.resume(stack, ptr::from_ref(request).expose_provenance())
        }
    }

    #[cold]
    unsafe fn start<S: Server>(&self, stack: &SecondStack) {
        let serve = move |yielder: &Yielder<usize, u64>, mut request: usize| {
            self.yielder.set(yielder);
            let idle_top = SecondStack::room_below();
            // SAFETY: the interpreter is running, and the host lends a request until it is resumed.
            unsafe {
                Python::attach_unchecked(|py| {
                    while request != END {
                        self.state.set(State::Serving);
                        let reply = S::serve(py, *ptr::with_exposed_provenance(request));
                        self.state.set(State::Idle);
                        stack.set_other_top(idle_top);
                        let wait = SameThread(|| yielder.suspend(reply));
                        request = py.detach(
                            #[inline(always)]
                            || wait.run(),
                        );
                    }
                });
            }
        };
        // SAFETY: the closure borrows only this and the stack, which outlive the coroutine.
        unsafe {
            let coroutine = Coroutine::with_stack_unchecked(Bounds(stack.bounds()), serve);
            *self.coroutine.get() = Some(coroutine);
        }
    }

    #[inline(always)]
    unsafe fn resume(&self, stack: &SecondStack, word: usize) -> u64 {
        stack.set_other_top(SecondStack::room_below());
        // SAFETY: the coroutine is suspended, and does not touch this field.
        let coroutine = unsafe { &mut *self.coroutine.get() };
        let yielded = coroutine.as_mut().and_then(
            #[inline(always)]
            |it| it.resume(word).as_yield(),
        );
        yielded.unwrap_or_default()
    }

    /// Returns to the host, and gives what it passes to [`Resident::answer`].
    ///
    /// # Safety
    /// The caller must be the coroutine, with no call into the host waiting.
    #[inline(always)]
    pub unsafe fn ask(&self, stack: &SecondStack, question: u64) -> Option<i64> {
        stack.set_other_top(SecondStack::room_below());
        // SAFETY: the yielder lives for as long as the coroutine runs.
        let answer = unsafe { &*self.yielder.get() }.suspend(question);
        self.is_answered.get().then_some(answer as i64)
    }

    /// Returns the server's word, or the next question.
    ///
    /// # Safety
    /// A question must be waiting, and every call made since must have ended.
    #[inline(always)]
    pub unsafe fn answer(&self, stack: &SecondStack, answer: Option<i64>) -> u64 {
        self.is_answered.set(answer.is_some());
        // SAFETY: the caller's promise.
        unsafe { self.resume(stack, answer.unwrap_or_default() as usize) }
    }

    /// Lets go of the thread's state, for which it takes the GIL once more.
    ///
    /// # Safety
    /// As for [`Resident::call`].
    pub unsafe fn end(&self, stack: &SecondStack) {
        // SAFETY: the caller's promises.
        unsafe {
            let idle_top = stack.other_top();
            self.resume(stack, END);
            stack.set_other_top(idle_top);
        }
    }
}

impl Drop for Resident {
    fn drop(&mut self) {
        if let Some(coroutine) = self.coroutine.get_mut() {
            // SAFETY: it has ended, unless the process is ending, and nothing points into its stack.
            unsafe { coroutine.force_reset() };
        }
    }
}
