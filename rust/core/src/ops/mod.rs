//! The operations that Java asks for. A reply is a status, a result, and Python's changes to the
//! collections that the request mirrored.

mod arrays;
mod calls;
mod items;
mod links;
mod plans;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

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

type Operands<'py> = SmallVec<[Object<'py>; 8]>;

/// Set in a reply's status byte when changes follow the result.
const CHANGES_FOLLOW: u8 = 0x80;

/// Runs a request, and returns the end of its reply.
#[inline(always)]
pub fn serve<'py>(
    py: Python<'py>,
    context: &'py Context,
    request: &Request,
) -> std::result::Result<usize, FrameError> {
    let mut crossing = Crossing::new(py, context);
    crossing.receive(request.message.start, request.message.end)?;
    let start = crossing.mark();
    crossing.frame.put(Status::Value as u8)?;
    let (mut status, mut error) = (Status::Failure, None);
    let ran = catch_unwind(AssertUnwindSafe(
        #[inline(always)]
        || match writing_back(py, || run(&mut crossing, request)) {
            Ok(outcome) => status = outcome,
            Err(failure) => error = Some(failure),
        },
    ));
    crossing.close_input();
    if status == Status::Value && crossing.is_plain() {
        let end = crossing.seal().inspect_err(|_| crossing.retract(start));
        // It owns nothing now, and finding that out again takes as long as a small call.
        std::mem::forget((crossing, error, ran));
        return end;
    }
    let error = error.or(ran.err().map(|panic| Error::from_panic(&*panic)));
    finish(&mut crossing, start, error.map_or(Ok(status), Err))
        .and_then(|()| crossing.seal())
        .inspect_err(|_| crossing.retract(start))
}

/// Completes a reply that is more than a value.
#[inline(never)]
fn finish<'py>(
    crossing: &mut Crossing<'py>,
    start: Mark,
    outcome: Result<Status>,
) -> std::result::Result<(), FrameError> {
    let fail = |crossing: &mut Crossing<'py>, error| {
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
        .map_err(|_| FrameError::OutOfMemory)
}

#[inline(always)]
fn run<'py>(crossing: &mut Crossing<'py>, request: &Request) -> Result<Status> {
    let [op, want, ..] = request.code.to_le_bytes().map(usize::from);
    let (&op, &want) = Op::ALL
        .get(op)
        .zip(Want::ALL.get(want))
        .ok_or_else(Error::malformed)?;
    match op {
        Op::Release => return release(crossing, request.operands),
        Op::Link | Op::Refresh | Op::Collect | Op::Prune => return links::run(crossing, op),
        _ => {}
    }
    let mut operands = Operands::new();
    for _ in 0..request.operands {
        operands.push(crossing.read_inline()?);
    }
    crossing.fill_mirrors()?;

    let result = match (op, operands.as_mut_slice()) {
        (Op::Call | Op::Invoke | Op::CallInModule, operands) => {
            calls::call(op, operands, request.keywords)?
        }
        (Op::GetAttr, [object, name]) => object.getattr(name.cast::<PyString>()?)?,
        (_, operands) => return run_other(crossing, op, operands, want),
    };
    crossing.write_inline(&result, want)?;
    Ok(Status::Value)
}

/// Out of line, which keeps the code for calls small.
#[inline(never)]
fn run_other<'py>(
    crossing: &mut Crossing<'py>,
    op: Op,
    operands: &[Object<'py>],
    want: Want,
) -> Result<Status> {
    let result = match (op, operands) {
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
        (Op::FindCycles, [collect]) => return cycles::pass(crossing, collect.is_truthy()?),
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
