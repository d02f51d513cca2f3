//! The calls that the host makes while it works on one of Python's questions.
//!
//! They lie on the host's one stack, so it needs their replies innermost first. But each is served
//! in the greenlet that put the question, and greenlets finish in any order. When a call is ready to
//! return and others lie above it, those are *abandoned*: the host is told so and unwinds them, and
//! its answers are kept for the greenlets that asked. Their replies, when they come, are dropped.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use super::{Answer, Message, Question, Request, Thread, current, ident, installed};
use crate::locals::state_dict;

static GREENLETS: AtomicBool = AtomicBool::new(false);

/// Must be called before any code can switch Python's stack.
pub fn expect_greenlets() {
    GREENLETS.store(true, Ordering::Relaxed);
}

#[inline(always)]
pub fn greenlets_are_expected() -> bool {
    GREENLETS.load(Ordering::Relaxed)
}

/// A question under which the host has made a call.
#[derive(Default)]
struct Asked {
    answer: Cell<Option<Answer>>,
    /// Counts the replies that the host has had under it.
    replies: Cell<u64>,
}

/// One nested call's right to reply.
pub struct Turn {
    asked: Rc<Asked>,
    earlier_replies: u64,
    request: Request,
}

impl Turn {
    pub fn is_abandoned(&self) -> bool {
        self.asked.replies.get() != self.earlier_replies
    }

    /// Abandons the calls above this one. False if this one has been abandoned itself. If true, the
    /// reply is the next thing that the host hears, provided that no Python code runs first.
    pub fn take(&self, py: Python<'_>) -> bool {
        // SAFETY: a turn stays on its thread, which has an open switch while it is not abandoned.
        unsafe {
            while let Some(thread) = current()
                && !self.is_abandoned()
                && !Rc::ptr_eq(&thread.nested.innermost(), &self.asked)
            {
                thread.abandon_innermost(py);
            }
        }
        !self.is_abandoned()
    }
}

#[derive(Default)]
pub(super) struct Nested {
    /// Outermost first. While Python runs, the host waits for a reply under each.
    asked: RefCell<Vec<Rc<Asked>>>,
    is_in_use: Cell<bool>,
    ends_with_state: Cell<bool>,
    call: Cell<Option<Question>>,
}

impl Nested {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        !self.is_in_use.get()
    }

    /// Leaves a call for the host's side to make.
    #[inline(always)]
    pub fn leave_call(&self, question: Question) {
        self.call.set(Some(question));
    }

    pub fn take_call(&self) -> Question {
        self.call.take().expect("Python's side left a call")
    }

    /// For the first call under the question that was just put.
    #[inline(never)]
    pub fn begin_first(&self, message: Message) -> Turn {
        self.asked.borrow_mut().push(Rc::default());
        self.is_in_use.set(true);
        self.begin(message)
    }

    fn begin(&self, message: Message) -> Turn {
        let Message::Request(request) = message else {
            unreachable!("a thread that Python waits for only sends requests and answers");
        };
        let asked = self.innermost();
        Turn {
            earlier_replies: asked.replies.get(),
            asked,
            request,
        }
    }

    fn innermost(&self) -> Rc<Asked> {
        (self.asked.borrow().last().cloned()).expect("a nested call is waiting")
    }

    fn end_innermost(&self) {
        let mut asked = self.asked.borrow_mut();
        asked.pop();
        self.is_in_use.set(!asked.is_empty());
    }
}

/// Each unsafe method must run on Python's side of an open switch.
impl Thread {
    #[inline(never)]
    pub(super) unsafe fn serve_until_answered(
        &self,
        py: Python<'_>,
        first: Turn,
        on_answer: &dyn Fn(i64),
    ) -> Answer {
        let asked = first.asked.clone();
        // SAFETY: the switch stays open until the question has its answer.
        unsafe {
            self.serve_calls(py, Some(first), on_answer);
            loop {
                match asked.answer.get() {
                    Some(answer) => return answer,
                    // The host went on after an abandoned call, and another greenlet is serving it.
                    None => self.abandon_innermost(py),
                }
            }
        }
    }

    /// Ends what greenlets have left on the host's stack, so that an outermost call can return.
    #[inline(always)]
    pub(super) unsafe fn abandon_nested_calls(&self, py: Python<'_>) {
        while !self.nested.is_empty() {
            // SAFETY: the switch is open while a call is nested.
            unsafe { self.abandon_innermost(py) };
        }
    }

    /// A thread that Python started has no outermost call. Its calls must be off the host's stack
    /// before it ends, and so its state holds a capsule that sees to that as the state is cleared.
    pub(super) fn abandon_calls_at_end(&self, py: Python<'_>) -> PyResult<()> {
        if self.state.is_some() || self.nested.ends_with_state.get() {
            return Ok(());
        }
        let abandon = |owner: u64, _| {
            // SAFETY: CPython clears a state while attached. After a fork it clears other threads'.
            unsafe {
                if let Some(thread) = current().filter(|_| ident() == owner) {
                    thread.abandon_nested_calls(Python::assume_attached());
                    thread.nested.ends_with_state.set(false);
                }
            }
        };
        let capsule =
            PyCapsule::new_with_value_and_destructor(py, ident(), c"jynx.calls", abandon)?;
        state_dict(py)?.set_item("jynx.calls", capsule)?;
        self.nested.ends_with_state.set(true);
        Ok(())
    }

    /// The host's clean-up may call Python again, and those calls are served here.
    #[cold]
    unsafe fn abandon_innermost(&self, py: Python<'_>) {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.serve_calls(py, self.reply(py, installed().abandoned, &|_| ()), &|_| ()) };
    }

    /// Goes on until the question has its answer, or one of the calls is abandoned.
    unsafe fn serve_calls(&self, py: Python<'_>, mut next: Option<Turn>, on_answer: &dyn Fn(i64)) {
        while let Some(turn) = next {
            // SAFETY: the host vouched for the request, and waits for a call that has its turn.
            unsafe {
                let word = (installed().serve_nested)(py, turn.request, &turn);
                next = turn
                    .take(py)
                    .then(|| self.reply(py, word, on_answer))
                    .flatten();
            }
        }
    }

    /// Replies to the innermost call, and gives the next one under the same question, if any.
    unsafe fn reply(&self, py: Python<'_>, word: u64, on_answer: &dyn Fn(i64)) -> Option<Turn> {
        let asked = self.nested.innermost();
        asked.replies.set(asked.replies.get() + 1);
        // SAFETY: the caller's promise. All is recorded before a finaliser can switch greenlets.
        unsafe {
            self.detached(py, || match self.switch.to_host(word) {
                Message::Answer(answer) => {
                    self.nested.end_innermost();
                    asked.answer.set(Some(self.take_answer(answer, on_answer)));
                    None
                }
                request => Some(self.nested.begin(request)),
            })
        }
    }
}
