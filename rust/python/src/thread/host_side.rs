//! What the host calls to have Python run. All of it stays on the host's stack.

use std::{io, ptr};

use pyo3::{Python, ffi};

use super::leave::CALL_HOST;
use super::{
    Answer, INSTALLED, Message, Server, Thread, Words, current, current_or_adopted, installed,
    without_unwinding,
};

impl Thread {
    /// Sends the message, and makes Python's calls into the host until Python has another word.
    #[inline(always)]
    unsafe fn send(&self, message: &Message) -> u64 {
        // SAFETY: the callers run on the host's side of an open switch.
        unsafe {
            match self.switch.to_python(message) {
                CALL_HOST => self.make_calls(),
                word => word,
            }
        }
    }

    /// # Safety
    /// Python must just have given [`CALL_HOST`].
    #[inline(never)]
    pub(super) unsafe fn make_calls(&self) -> u64 {
        loop {
            // SAFETY: the caller's promise, which the loop keeps.
            let word = unsafe {
                let answer = self.nested.take_call().make();
                self.switch.to_python(&Message::Answer(answer))
            };
            if word != CALL_HOST {
                return word;
            }
        }
    }

    /// For a thread on whose own stack Python runs.
    unsafe fn run_in_place<R>(&self, action: impl FnOnce(Python<'_>) -> R) -> io::Result<R> {
        if self.refuses_calls.get() {
            return Err(io::Error::other(
                "its stack has no room to keep Java's frames apart from those of greenlets",
            ));
        }
        let was_busy = self.is_busy.replace(true);
        // SAFETY: the callers promise that the interpreter is running. CPython is asked as well,
        // because a greenlet that was left inside a call makes PyO3 think that it is attached.
        let result = unsafe {
            let state = ffi::PyGILState_Ensure();
            let result = Python::attach_unchecked(|py| {
                let result = action(py);
                self.abandon_nested_calls(py);
                result
            });
            ffi::PyGILState_Release(state);
            result
        };
        self.is_busy.set(was_busy);
        Ok(result)
    }
}

/// Has the server run a request. Returns its word, or that of a [`super::Question`].
///
/// # Safety
/// The interpreter must be running with this server, and a question must be answered. If the
/// call can be abandoned, its context must last for good.
#[inline(always)]
pub unsafe fn call<S: Server>(context: &S::Context, words: Words) -> io::Result<u64> {
    let context = ptr::from_ref(context).expose_provenance() as u64;
    let request = [context, words[0], words[1], words[2]];
    // SAFETY: the reference is not kept past this call, and the host is running, so Python waits.
    unsafe {
        match current() {
            Some(thread) if thread.switch.is_open() => Ok(thread.send(&Message::Request(request))),
            _ => call_slowly(request[0], request[1], request[2], request[3]),
        }
    }
}

/// A thread's first call, or one on a thread that has no second stack. It takes the words apart, or
/// every call would have to put them in memory twice.
#[inline(never)]
unsafe fn call_slowly(first: u64, second: u64, third: u64, fourth: u64) -> io::Result<u64> {
    let request = [first, second, third, fourth];
    // SAFETY: as in `call`.
    unsafe {
        let thread = current_or_adopted()?;
        if thread.switch.is_open() {
            return Ok(thread.send(&Message::Request(request)));
        }
        thread.run_in_place(|py| (installed().serve)(py, request))
    }
}

/// Goes on with the call that has returned a question. Returns as [`call`] does.
///
/// # Safety
/// This thread's question must be waiting, and every call made since must have ended.
#[inline(always)]
pub unsafe fn answer(answer: Answer) -> u64 {
    // SAFETY: the caller's promises. Only an open switch returns a question.
    unsafe { current().unwrap_unchecked().send(&Message::Answer(answer)) }
}

/// Runs `action` attached to the interpreter, on the stack that this thread keeps for Python.
/// A panic ends the process.
pub fn enter(mut action: impl FnMut(Python<'_>)) -> io::Result<()> {
    // SAFETY: the function has no preconditions.
    if INSTALLED.get().is_none() || unsafe { ffi::Py_IsInitialized() } == 0 {
        return Err(io::Error::other("Python has not started"));
    }
    let mut action = |py: Python<'_>| without_unwinding(|| action(py));
    // SAFETY: the reference is not kept past this call. The action outlives its use, because an
    // outermost call always runs to its end.
    unsafe {
        let thread = current_or_adopted()?;
        if !thread.switch.is_open() {
            return thread.run_in_place(action);
        }
        if thread.is_busy.get() || thread.stack.is_none() {
            return Err(io::Error::other("Python is waiting for this thread"));
        }
        let action: *mut (dyn FnMut(Python<'_>) + '_) = &mut action;
        thread.send(&Message::Run(std::mem::transmute::<
            *mut (dyn FnMut(Python<'_>) + '_),
            *mut dyn FnMut(Python<'_>),
        >(action)));
    }
    Ok(())
}
