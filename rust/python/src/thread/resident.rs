//! The loop that serves a host thread's outermost calls, on that thread's second stack.
//!
//! It is set up once, so a call pays only for a switch of stacks and for the GIL.

use pyo3::Python;

use super::switch::Switch;
use super::{Message, Server, Thread, installed, serve};

/// # Safety
/// The thread must stay where it is until it ends.
pub(super) unsafe fn start(thread: &Thread) {
    if let Some(stack) = &thread.stack {
        // SAFETY: the stack is this thread's alone, and the first word is a message. The server does
        // not unwind.
        unsafe {
            let body = |word| (installed().reside)(thread, Switch::message_at(word));
            thread.switch.open(stack.bounds(), body);
        }
    }
}

/// # Safety
/// The caller must be the coroutine of a thread that has a second stack and a detached state.
pub(super) unsafe fn reside<S: Server>(thread: &Thread, mut message: Message) {
    // SAFETY: the caller's promises, and those of whoever sent each message.
    unsafe {
        let stack = thread.stack.as_ref().unwrap_unchecked();
        thread.is_busy.set(true);
        Python::attach_unchecked(|py| {
            loop {
                let mut word = 0;
                match message {
                    Message::Request(request) => word = serve::<S>(py, request),
                    Message::Run(action) => (*action)(py),
                    Message::Answer(_) | Message::End => break,
                }
                thread.abandon_nested_calls(py);
                message = thread.detached(
                    py,
                    #[inline(always)]
                    || {
                        stack.return_deep_pages();
                        thread.is_busy.set(false);
                        let next = thread.switch.to_host(word);
                        thread.is_busy.set(true);
                        next
                    },
                );
            }
        });
        thread.release_state();
    }
}
