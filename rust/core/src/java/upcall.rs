//! Calls into Java, on the same frame and in the same format as calls from it.

use std::ops::Range;

use jynx_jvm::UpcallError;
use jynx_python::thread::{self, Exit};
use pyo3::exceptions::{PyRecursionError, PyReferenceError};
use pyo3::types::{PyString, PyTuple};

use super::Host;
use crate::context::Context;
use crate::package;
use crate::prelude::*;
use crate::wire::{QUESTION, Status, Upcall};

/// In place of a question: Java is to give the address of this thread's context.
const OPEN_CONTEXT: i64 = 0;

/// Has Java run `op`, without the GIL. An exception that it throws is raised.
pub fn upcall<'py>(
    py: Python<'py>,
    host: &'static Host,
    op: Upcall,
    target: i64,
    operands: &[Object<'py>],
) -> Result<Object<'py>> {
    let result = on_frame(py, host, |context| {
        exchange(py, context, op, target, operands).map(Bound::unbind)
    });
    Ok(result?.into_bound(py))
}

/// Runs `action` with this thread's context, and then drops the messages that it wrote.
#[inline(always)]
pub(super) fn on_frame<R>(
    py: Python<'_>,
    host: &'static Host,
    action: impl FnOnce(&Context) -> Result<R>,
) -> Result<R> {
    let open = || open_context(py, host);
    Context::with(
        host,
        open,
        #[inline(always)]
        |context| {
            let (frame, moves) = (&context.frame, context.frame.moves());
            let start = frame.top();
            let result = action(context);
            // SAFETY: the action has ended, and with it every use of a message above `start`.
            unsafe {
                frame.rewind(start);
                if start == 0 && frame.moves() != moves {
                    frame.trim();
                }
            }
            result
        },
    )
}

#[cold]
fn open_context(py: Python<'_>, host: &Host) -> Result<i64> {
    // SAFETY: the call does not unwind.
    let opened = unsafe { thread::leave(py, |exit| call_java(&exit, host, OPEN_CONTEXT)) };
    opened?.map_err(explain)
}

#[inline]
fn exchange<'py>(
    py: Python<'py>,
    context: &'py Context,
    op: Upcall,
    target: i64,
    operands: &[Object<'py>],
) -> Result<Object<'py>> {
    let crossing = &mut Crossing::new(py, context);
    let start = crossing.mark();
    let written = operands
        .iter()
        .try_for_each(|operand| crossing.write(operand, Want::Value));
    let end = written
        .and_then(|()| Ok(crossing.seal()?))
        .inspect_err(|_| crossing.retract(start))?;

    let header = op as i64 | (operands.len() as i64) << 8;
    let frame = crossing.frame;
    // Attaching again can run finalisers, and their calls into Java must go above the reply.
    // SAFETY: the reply is above every other message in use.
    let cover = |reply_end| _ = unsafe { frame.receive(end, reply_end as usize) };
    let reply_end = transfer(py, context, header, target, start.top..end, cover)?;
    receive_reply(crossing, end, reply_end as usize)
}

#[inline]
pub(super) fn receive_reply<'py>(
    crossing: &mut Crossing<'py>,
    start: usize,
    end: usize,
) -> Result<Object<'py>> {
    crossing.receive(start, end)?;
    let result = read_reply(crossing);
    crossing.close_input();
    result
}

#[inline]
fn read_reply<'py>(crossing: &mut Crossing<'py>) -> Result<Object<'py>> {
    let failed = crossing.input.get::<u8>()? == Status::Failure as u8;
    let result = crossing.read()?;
    // Reading a partly mirrored operand again is what refreshes it.
    for _ in 0..crossing.input.get::<u32>()? {
        crossing.read()?;
    }
    crossing.fill_mirrors()?;
    if failed {
        Err(raise(result)?)
    } else {
        Ok(result)
    }
}

/// Java sends an exception, or the module, the name and the argument of one to make.
#[cold]
fn raise(failure: Object<'_>) -> Result<Error> {
    let exception = match failure.cast_exact::<PyTuple>().map(Bound::as_slice) {
        Ok([module, name, argument]) => {
            (package::import(module)?).call_method1(name.cast::<PyString>()?, (argument,))?
        }
        _ => failure,
    };
    Ok(PyErr::from_value(exception).into())
}

/// Has Java serve the message, and returns Java's word. `on_return` sees it first, still detached.
#[inline(always)]
pub(super) fn transfer(
    py: Python<'_>,
    context: &Context,
    header: i64,
    target: i64,
    message: Range<usize>,
    on_return: impl FnOnce(i64),
) -> Result<i64> {
    let span = (message.start as i64) << 32 | message.end as i64;
    context.question.set([header, target, span]);
    let question = u64::from(context.frame.moves()) << 32 | u64::from(QUESTION.cast_unsigned());
    let will_answer = context.is_calling() && !context.is_virtual;
    // SAFETY: Java answers the questions of its own call, and nothing here unwinds.
    let outcome = unsafe {
        thread::leave(
            py,
            #[inline(always)]
            |exit| {
                let answer = match will_answer
                    .then(
                        #[inline(always)]
                        || exit.ask(question),
                    )
                    .flatten()
                {
                    Some(answer) => answer.ok_or(UpcallError::Threw),
                    None => call_java(&exit, context.host, question.cast_signed()),
                };
                answer.inspect(|word| on_return(*word))
            },
        )
    };
    outcome?.map_err(explain)
}

/// The way for a thread that Java is not waiting on, or cannot return to.
fn call_java(exit: &Exit<'_>, host: &Host, word: i64) -> std::result::Result<i64, UpcallError> {
    let is_calling = Context::calling_host().is_some_and(|calling| calling.id == host.id);
    // SAFETY: this runs on the thread's own stack, where a calling host has a method, and it does
    // not unwind.
    unsafe { exit.call(|| host.upcall.call([word], is_calling)) }
}

#[cold]
fn explain(error: UpcallError) -> Error {
    match error {
        UpcallError::Threw => PyRecursionError::new_err(error.to_string()).into(),
        _ => PyReferenceError::new_err(error.to_string()).into(),
    }
}
