//! The operations that Java asks for. A reply is a status, a result, and Python's changes to the
//! collections that the request mirrored.

mod arrays;
mod calls;
mod items;
mod links;
mod plans;

use std::any::Any;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use arrayvec::ArrayVec;
use jynx_python::call::{attribute, is_same_target};
use jynx_typemap::FrameError;
use pyo3::types::PyString;
use smallvec::SmallVec;

pub use self::links::Links;
use crate::buffers::writing_back;
use crate::context::Context;
use crate::crossing::Mark;
use crate::cycles;
use crate::prelude::*;
use crate::runtime::RUNTIME;
use crate::wire::{Op, Status};

pub struct Request {
    /// The `Op`, and in the second byte the `Want` for its result.
    pub code: u32,
    pub operands: usize,
    /// How many of the operands, at the end, are the names of keywords.
    pub keywords: usize,
    pub message: Range<usize>,
}

/// This many operands need no allocation.
const FEW_OPERANDS: usize = 8;

/// Set in a reply's status byte when changes follow the result.
const CHANGES_FOLLOW: u8 = 0x80;

/// Runs a request. Its reply then ends at the frame's top.
#[inline(always)]
pub fn serve(
    py: Python<'_>,
    context: &Context,
    request: &Request,
) -> std::result::Result<(), FrameError> {
    let served = catch_unwind(AssertUnwindSafe(|| run_and_reply(py, context, request)));
    served.unwrap_or_else(|panic| reply_to_panic(py, context, request, panic))
}

#[inline(never)]
fn run_and_reply(
    py: Python<'_>,
    context: &Context,
    request: &Request,
) -> std::result::Result<(), FrameError> {
    let mut crossing = Crossing::new(py, context);
    crossing.receive(request.message.start, request.message.end)?;
    crossing.frame.put(Status::Value as u8)?;
    match writing_back(
        py,
        #[inline(always)]
        || run(&mut crossing, request),
    ) {
        Ok(Status::Value) if crossing.is_plain() => crossing.seal_plain(),
        outcome => finish(&mut crossing, Mark::first(request.message.end), outcome),
    }
}

/// Unwinding has dropped the crossing, and so released what either message handed over.
#[cold]
fn reply_to_panic(
    py: Python<'_>,
    context: &Context,
    request: &Request,
    panic: Box<dyn Any + Send>,
) -> std::result::Result<(), FrameError> {
    let start = Mark::first(request.message.end);
    let reply = || {
        finish(
            &mut Crossing::new(py, context),
            start,
            Err(Error::from_panic(&*panic)),
        )
    };
    catch_unwind(AssertUnwindSafe(reply)).unwrap_or(Err(FrameError::Malformed))
}

/// Completes a reply that is more than a value.
#[inline(never)]
fn finish<'py>(
    crossing: &mut Crossing<'py>,
    start: Mark,
    outcome: Result<Status>,
) -> std::result::Result<(), FrameError> {
    crossing.close_input();
    let fail = |crossing: &mut Crossing<'py>, error| {
        let error = crate::process::unless_child(crossing.py, error);
        crossing.retract(start);
        crossing.frame.put(Status::Failure as u8)?;
        crossing.write_failure(error).map(|()| Status::Failure)
    };
    let replied = outcome
        .or_else(|error| fail(crossing, error))
        .and_then(|status| {
            let mut status = status as u8;
            if crossing.mirrors.len() > 0 {
                crossing.write_changes()?;
                status |= CHANGES_FOLLOW;
            }
            crossing.patch(start, status);
            crossing.hand_over_pins()
        });
    replied
        .or_else(|error| fail(crossing, error).and_then(|_| crossing.hand_over_pins()))
        .map_err(|_| FrameError::OutOfMemory)?;
    crossing.seal().map(drop)
}

#[inline(always)]
fn run(crossing: &mut Crossing<'_>, request: &Request) -> Result<Status> {
    let [op, want, ..] = request.code.to_le_bytes();
    let op = Op::numbered(op).ok_or_else(Error::malformed)?;
    let want = *(Want::ALL.get(usize::from(want))).ok_or_else(Error::malformed)?;
    let mut operands = ArrayVec::<_, FEW_OPERANDS>::new();
    if !calls::serves(op) || request.operands > FEW_OPERANDS {
        return run_other(crossing, op, want, request);
    }
    for _ in 0..request.operands {
        operands.push(crossing.read_inline()?);
    }
    crossing.fill_mirrors()?;
    let result = calls::call(op, &mut operands, request.keywords)?;
    crossing.write_inline(&result, want)?;
    Ok(Status::Value)
}

/// Out of line, which keeps the code for the usual calls small.
#[inline(never)]
fn run_other(crossing: &mut Crossing<'_>, op: Op, want: Want, request: &Request) -> Result<Status> {
    match op {
        Op::Release => return release(crossing, request.operands),
        Op::Link | Op::Refresh | Op::Collect | Op::Prune => return links::run(crossing, op),
        _ => {}
    }
    let mut operands = SmallVec::<[_; FEW_OPERANDS]>::new();
    for _ in 0..request.operands {
        operands.push(crossing.read()?);
    }
    crossing.fill_mirrors()?;
    let result = match (op, &operands[..]) {
        _ if calls::serves(op) => calls::call(op, &mut operands, request.keywords)?,
        (Op::GetAttrAgain, [object, name, earlier]) => match attribute(object, name)? {
            found if is_same_target(&found, earlier) => return Ok(Status::Absent),
            found => found,
        },
        (Op::GetItem, [object, key]) => object.get_item(key)?,
        (Op::Lookup, [mapping, key]) => match items::look_up(mapping, key)? {
            Some(value) => value,
            None => return Ok(Status::Absent),
        },
        (Op::Convert, [object]) => {
            let taken = crossing.write_content(RUNTIME.registry.find(object)?, object, want)?;
            return Ok(if taken { Status::Value } else { Status::Absent });
        }
        (Op::Length, [object]) => return reply_number(crossing, object.len()?),
        (Op::EntryOf, [object]) => {
            return reply_number(crossing, RUNTIME.registry.find(object)?.index.into());
        }
        (Op::Intern, [name]) => return reply_number(crossing, intern(name)?),
        (Op::Iterate | Op::Next, operands) => return items::fetch(crossing, op, operands, want),
        (Op::FindCycles, [collect, limit]) => {
            return match cycles::pass(crossing, collect.is_truthy()?, limit.extract()?)? {
                Some(followed) => reply_number(crossing, followed),
                None => Ok(Status::Absent),
            };
        }
        (Op::Log, [text]) => {
            tracing::debug!("{}", text.extract::<String>()?);
            return Ok(Status::Absent);
        }
        (Op::ReadParts, operands) => return plans::read(crossing, operands),
        (Op::CallEach, operands) => return plans::call_each(crossing, operands),
        (Op::Pack, [object, element]) => return arrays::pack(crossing, object, element),
        (Op::Share, [object]) => return arrays::share(crossing, object),
        (Op::NewBuffer, [bytes, format]) => arrays::new_buffer(crossing, bytes, format)?,
        _ => return Err(Error::malformed()),
    };
    crossing.write(&result, want)?;
    Ok(Status::Value)
}

fn reply_number(crossing: &Crossing<'_>, number: usize) -> Result<Status> {
    crossing.frame.put(number as u64)?;
    Ok(Status::Value)
}

fn intern(name: &Object<'_>) -> Result<usize> {
    let py = name.py();
    let name = py
        .import("sys")?
        .call_method1("intern", (name,))?
        .cast_into::<PyString>()?;
    Ok(RUNTIME.names.with(py, |names| {
        names.push(name.unbind());
        names.len() - 1
    }))
}

fn release(crossing: &mut Crossing<'_>, count: usize) -> Result<Status> {
    let py = crossing.py;
    if count == 0 {
        crate::activity::drop_orphans(py);
    }
    let mut marked = Vec::new();
    for handle in crossing
        .input
        .bytes(count * size_of::<u64>())?
        .as_chunks()
        .0
    {
        let handle = u64::from_ne_bytes(*handle);
        let removed = RUNTIME
            .handles
            .with(py, |handles| handles.remove(py, handle));
        if let Some((object, true)) = removed {
            marked.push((handle, object));
        }
    }
    if !marked.is_empty() {
        cycles::drop_marked(crossing, marked);
    }
    Ok(Status::Absent)
}
