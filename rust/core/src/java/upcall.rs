//! Calls into Java, on the same frame and in the same format as calls from it.

#![expect(unsafe_code, reason = "a call into Java changes stacks")]

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use jynx_jvm::UpcallError;
use jynx_os::scratch::Scratch;
use jynx_python::thread::{self, Answer, Callee, Question};
use pyo3::exceptions::{PyRecursionError, PyReferenceError};
use pyo3::types::{PyString, PyTuple};

use super::origin::running_namespace;
use super::{Host, Way};
use crate::context::Context;
use crate::modules;
use crate::prelude::*;
use crate::wire::{Opening, QUESTION, SPARE_QUESTION, Status, Upcall};

/// For their count, the message's end and a short reply.
const ROOM_AFTER_BYTES: usize = 1024;

/// Has Java run `op`, without the GIL. An exception that it throws is raised.
pub fn upcall<'py>(
    py: Python<'py>,
    host: &'static Host,
    op: Upcall,
    target: i64,
    operands: &[Object<'py>],
) -> Result<Object<'py>> {
    let result = on_frame(py, host, |context| {
        exchange(py, context, op, target, operands, None)
    });
    Ok(result?.into_bound(py))
}

/// As [`upcall`], with counted bytes in place of operands. They may be many, and they leave no
/// large block for `malloc` to keep.
pub fn upcall_with_bytes<'py>(
    py: Python<'py>,
    host: &'static Host,
    op: Upcall,
    target: i64,
    bytes: &[u8],
) -> Result<Object<'py>> {
    let result = on_frame(py, host, |context| {
        exchange(py, context, op, target, &[], Some(bytes))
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
    let open = || open_context(py, host, Opening::Own);
    Context::with(
        host,
        open,
        #[inline(always)]
        |own| {
            let spare = match thread::greenlets_are_expected() {
                true => Some(
                    host.spares
                        .take(py, &|| open_context(py, host, Opening::Spare))?,
                ),
                false => None,
            };
            let context = spare.unwrap_or(own);
            let scope = context.frame.scope();
            let result = action(context);
            drop(scope);
            if let Some(spare) = spare {
                host.spares.give_back(py, spare);
            }
            result
        },
    )
}

#[cold]
fn open_context(py: Python<'_>, host: &'static Host, which: Opening) -> Result<Arc<Context>> {
    let question = Question {
        word: which as u64,
        callee: host,
        may_return: false,
    };
    // SAFETY: the question is not returned.
    let address = unsafe { thread::ask(py, question, |_| ()) }?.map_err(explain)?;
    // SAFETY: Java answers with a context that it keeps open for as long as this thread runs.
    Ok(unsafe { jynx_jvm::share(address) })
}

#[inline]
fn exchange(
    py: Python<'_>,
    context: &Context,
    op: Upcall,
    target: i64,
    operands: &[Object<'_>],
    bytes: Option<&[u8]>,
) -> Result<Py<PyAny>> {
    // It must outlive the crossing, which reads it.
    let reply;
    let crossing = &mut Crossing::new(py, context);
    let start = crossing.mark();
    if let Some(bytes) = bytes {
        (context.frame).reserve_from(&Scratch, bytes.len() + ROOM_AFTER_BYTES)?;
        context.frame.put_counted_bytes(bytes)?;
    }
    let written = operands
        .iter()
        .try_for_each(|operand| crossing.write(operand, Want::Value));
    let end = written
        .and_then(|()| Ok(crossing.seal()?))
        .inspect_err(|_| crossing.retract(start))?;

    let header = op as i64 | (operands.len() as i64) << crate::wire::OPERANDS_SHIFT;
    let frame = &context.frame;
    // Attaching again can run finalisers, and their calls into Java must go above the reply.
    let cover = |reply_end| _ = frame.set_top(reply_end as usize);
    let reply_end = transfer(py, context, header, target, start.top..end, cover)?;
    reply = frame.receive(end, reply_end as usize)?;
    receive_reply(crossing, &reply).map(Bound::unbind)
}

#[inline]
pub(super) fn receive_reply<'py>(
    crossing: &mut Crossing<'py>,
    reply: &'py [u8],
) -> Result<Object<'py>> {
    crossing.receive(reply)?;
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
    // Ctrl-C ends a wait in Java by an interrupt, and must not be raised a second time.
    failure.py().check_signals()?;
    let exception = match failure.cast_exact::<PyTuple>().map(Bound::as_slice) {
        Ok([module, name, argument]) => {
            (modules::import(module)?).call_method1(name.cast::<PyString>()?, (argument,))?
        }
        _ => failure,
    };
    let passing = PyErr::from_value(exception.clone());
    // One that began in a callback has its own context. Raising any other sets the handled one.
    Ok(match passing.context(exception.py()) {
        Some(_) => passing.into(),
        None => PyErr::from_type(exception.get_type(), exception.unbind()).into(),
    })
}

/// Has Java serve the message, and returns Java's word. `on_return` sees it first, still detached.
#[inline(always)]
pub(super) fn transfer(
    py: Python<'_>,
    context: &Context,
    header: i64,
    target: i64,
    message: Range<usize>,
    on_return: impl Fn(i64),
) -> Result<i64> {
    let span = (message.start as i64) << 32 | message.end as i64;
    let (shared, moves) = (&context.shared, context.frame.moves());
    shared.question.set([header, target, span]);
    let (high, low) = if context.is_spare() {
        shared.moves.set(moves.into());
        (shared.spare.get() as u32, SPARE_QUESTION)
    } else {
        (moves, QUESTION)
    };
    let may_return = Context::can_return_to(context.host);
    if !may_return
        && context.host.has_namespaces.load(Ordering::Relaxed)
        && Context::calling_host().is_none()
    {
        shared.namespace.set(running_namespace(py, context.host));
    }
    let question = Question {
        word: u64::from(high) << 32 | u64::from(low.cast_unsigned()),
        callee: context.host,
        may_return,
    };
    // SAFETY: Java answers the questions of its own call, and nothing here unwinds.
    unsafe { thread::ask(py, question, on_return) }?.map_err(explain)
}

/// The way for a thread that Java is not waiting on, or cannot return to.
impl Callee for Host {
    unsafe fn call(&'static self, word: u64) -> Answer {
        let Way::Jni(upcall) = &self.way else {
            return crate::worker::ask_jvm(self, word);
        };
        let stays = self.is_permanent
            || Context::calling_host().is_some_and(|calling| calling.id == self.id);
        // SAFETY: this runs on the thread's own stack, where a calling host has a method.
        let answer = unsafe { upcall.call([word.cast_signed()], stays) };
        answer.map_err(|error| error as u64)
    }
}

#[cold]
fn explain(error: u64) -> Error {
    match UpcallError::ALL[error as usize] {
        error @ UpcallError::Threw => PyRecursionError::new_err(error.to_string()).into(),
        error => PyReferenceError::new_err(error.to_string()).into(),
    }
}
