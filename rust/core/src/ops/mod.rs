//! The operations that Java asks for. A reply is a status, a result, and Python's changes to the
//! collections that the request mirrored.

mod arrays;
mod calls;
mod items;
mod plans;

use std::any::Any;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use arrayvec::ArrayVec;
use jynx_python::call::{attribute, is_same_target};
use jynx_typemap::FrameError;
use pyo3::types::PyString;
use smallvec::SmallVec;

use crate::buffers::{self, writing_back};
use crate::context::Context;
use crate::crossing::Mark;
use crate::cycles;
use crate::links::{self, Visit};
use crate::names::Names;
use crate::prelude::*;
use crate::wire::{CHANGES_FOLLOW, DEPTH_MASK, DEPTH_SHIFT, Op, Status, TAKES_ALL, WANT_SHIFT};

pub struct Request {
    /// The `Op`, a byte for the `Want` of its result, 15 bits for its depth, and [`TAKES_ALL`].
    pub code: u32,
    /// Which [`links`] it looks at as it ends.
    pub scope: u32,
    pub operands: usize,
    /// How many of the operands, at the end, are the names of keywords.
    pub keywords: usize,
    pub message: Range<usize>,
}

impl Request {
    /// How many operations are open on its thread.
    fn depth(&self) -> u32 {
        (self.code >> DEPTH_SHIFT) & DEPTH_MASK
    }
}

/// This many operands need no allocation.
const FEW_OPERANDS: usize = 8;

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
    let links = &context.host.links;
    if links.are_in_use() {
        return run_beside_links(py, context, request);
    }
    let message = (context.frame).receive(request.message.start, request.message.end)?;
    let mut crossing = Crossing::new(py, context);
    match begin_and_run(&mut crossing, &message, request)? {
        Ok(Status::Value) if crossing.is_plain() && !links.are_in_use() => crossing.seal_plain(),
        outcome => finish(&mut crossing, request, None, outcome),
    }
}

#[inline(never)]
fn run_beside_links(
    py: Python<'_>,
    context: &Context,
    request: &Request,
) -> std::result::Result<(), FrameError> {
    let message = (context.frame).receive(request.message.start, request.message.end)?;
    let mut crossing = Crossing::new(py, context);
    let visit = visit(&crossing, request);
    match begin_and_run(&mut crossing, &message, request)? {
        Ok(Status::Value) if crossing.is_plain() && visit.finds_nothing() => crossing.seal_plain(),
        outcome => finish(&mut crossing, request, Some(&visit), outcome),
    }
}

#[inline(always)]
fn visit<'py>(crossing: &Crossing<'py>, request: &Request) -> Visit<'py> {
    let (is_outermost, takes_all) = (
        request.depth() == 1,
        u64::from(request.code) & TAKES_ALL != 0,
    );
    Visit::begin(
        crossing.py,
        crossing.host,
        request.scope,
        is_outermost,
        takes_all,
    )
}

#[inline(always)]
fn begin_and_run<'py>(
    crossing: &mut Crossing<'py>,
    message: &'py [u8],
    request: &Request,
) -> std::result::Result<Result<Status>, FrameError> {
    crossing.receive(message)?;
    crossing.frame.put(Status::Value as u8)?;
    Ok(writing_back(
        crossing.py,
        &crossing.runtime.copies,
        #[inline(always)]
        || run(crossing, request),
    ))
}

/// Unwinding has dropped the crossing, and so released what either message handed over.
#[cold]
fn reply_to_panic(
    py: Python<'_>,
    context: &Context,
    request: &Request,
    panic: Box<dyn Any + Send>,
) -> std::result::Result<(), FrameError> {
    let failure = || Err(Error::from_panic(&*panic));
    let reply = || finish(&mut Crossing::new(py, context), request, None, failure());
    catch_unwind(AssertUnwindSafe(reply)).unwrap_or(Err(FrameError::Malformed))
}

/// Completes a reply that is more than a value.
#[inline(never)]
fn finish<'py>(
    crossing: &mut Crossing<'py>,
    request: &Request,
    visit: Option<&Visit<'py>>,
    outcome: Result<Status>,
) -> std::result::Result<(), FrameError> {
    let start = Mark::first(request.message.end);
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
            // The first link may have been made while the operation ran.
            let is_late = visit.is_none() && crossing.host.links.are_in_use();
            let late = is_late.then(|| self::visit(crossing, request));
            let visit = visit
                .or(late.as_ref())
                .filter(|visit| !visit.finds_nothing());
            if (crossing.mirrors.len() > 0 || visit.is_some()) && write_changes(crossing, visit)? {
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

/// Writes how many mirrors the request had, what the visit finds, the changes, the survivors, and
/// where all this began. False, with nothing written, if Java has nothing to do.
fn write_changes<'py>(crossing: &mut Crossing<'py>, visit: Option<&Visit<'py>>) -> Result<bool> {
    /// Two counts, and the ends of three lists.
    const EMPTY_BYTES: usize = 5 * size_of::<u32>();
    let start = crossing.mark();
    crossing.mirrors.drop_if_unfilled();
    crossing.frame.put(crossing.mirrors.len() as u32)?;
    match visit {
        Some(visit) => visit.write_findings(crossing)?,
        None => crossing.frame.put([0, -1_i32])?,
    }
    crossing.write_changes()?;
    crossing.write_survivors()?;
    if crossing.frame.top() == start.top + EMPTY_BYTES {
        crossing.retract(start);
        return Ok(false);
    }
    crossing.frame.put(start.top as u32)?;
    Ok(true)
}

#[inline(always)]
fn call<'py>(
    crossing: &mut Crossing<'py>,
    op: Op,
    operands: &mut [Object<'py>],
    request: &Request,
) -> Result<Object<'py>> {
    match crossing.mirrors.len() {
        0 => calls::call(op, operands, request.keywords),
        _ => call_with_mirrors(crossing, op, operands, request),
    }
}

#[inline(never)]
fn call_with_mirrors<'py>(
    crossing: &mut Crossing<'py>,
    op: Op,
    operands: &mut [Object<'py>],
    request: &Request,
) -> Result<Object<'py>> {
    crossing.fill_mirrors()?;
    links::lending(crossing, request.depth(), || {
        calls::call(op, operands, request.keywords)
    })
}

#[inline(always)]
fn run(crossing: &mut Crossing<'_>, request: &Request) -> Result<Status> {
    let (op, want) = (request.code as u8, (request.code >> WANT_SHIFT) as u8);
    let op = Op::numbered(op).ok_or_else(Error::malformed)?;
    let want = *(Want::ALL.get(usize::from(want))).ok_or_else(Error::malformed)?;
    let mut operands = ArrayVec::<_, FEW_OPERANDS>::new();
    if !calls::serves(op) || request.operands > FEW_OPERANDS {
        return run_other(crossing, op, want, request);
    }
    for _ in 0..request.operands {
        operands.push(crossing.read_inline()?);
    }
    let result = call(crossing, op, &mut operands, request)?;
    crossing.write_inline(&result, want)?;
    Ok(Status::Value)
}

/// Out of line, which keeps the code for the usual calls small.
#[inline(never)]
fn run_other(crossing: &mut Crossing<'_>, op: Op, want: Want, request: &Request) -> Result<Status> {
    match op {
        Op::Release => return release(crossing, request.operands),
        Op::Link
        | Op::UnlinkGlobals
        | Op::Settle
        | Op::Refresh
        | Op::Collect
        | Op::CollectArguments
        | Op::RetractArgument
        | Op::RefreshArgument => return links::run(crossing, op, request.scope),
        _ => {}
    }
    let mut operands = SmallVec::<[_; FEW_OPERANDS]>::new();
    for _ in 0..request.operands {
        operands.push(crossing.read()?);
    }
    crossing.fill_mirrors()?;
    let result = match (op, &operands[..]) {
        _ if calls::serves(op) => call(crossing, op, &mut operands, request)?,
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
            let taken =
                crossing.write_content(crossing.runtime.registry.find(object)?, object, want)?;
            return Ok(if taken { Status::Value } else { Status::Absent });
        }
        (Op::Length, [object]) => return reply_number(crossing, object.len()?),
        (Op::ReadField, [object, offset]) => {
            let word = jynx_python::layout::word_after_header(object, offset.extract()?);
            return reply_number(crossing, word.ok_or_else(Error::malformed)?);
        }
        (Op::EntryOf, [object]) => {
            return reply_number(
                crossing,
                crossing.runtime.registry.find(object)?.index.into(),
            );
        }
        (Op::Intern, [name]) => {
            return reply_number(crossing, intern(&crossing.runtime.names, name)?);
        }
        (Op::Iterate | Op::Next, operands) => return items::fetch(crossing, op, operands, want),
        (Op::FindCycles, [collect, limit]) => {
            let (collect, limit) = (collect.is_truthy()?, limit.extract()?);
            let pass = |crossing: &mut Crossing<'_>| cycles::pass(crossing, collect, limit);
            return match links::while_collectable(crossing, pass)? {
                Some(followed) => reply_number(crossing, followed),
                None => Ok(Status::Absent),
            };
        }
        (Op::Log, [text]) => {
            tracing::debug!("{}", text.extract::<String>()?);
            return Ok(Status::Absent);
        }
        (Op::ReturnMemory, []) => {
            crossing.py.detach(jynx_os::memory::return_free);
            return Ok(Status::Absent);
        }
        (Op::ReadParts, operands) => return plans::read(crossing, operands),
        (Op::CallEach, operands) => return plans::call_each(crossing, operands),
        (Op::Pack, [object, element]) => return arrays::pack(crossing, object, element),
        (Op::Share, [object]) => return arrays::share(crossing, object),
        (Op::NewBuffer, [bytes, format]) => buffers::new_buffer(crossing, bytes, format)?,
        _ => return Err(Error::malformed()),
    };
    crossing.write(&result, want)?;
    Ok(Status::Value)
}

fn reply_number(crossing: &Crossing<'_>, number: usize) -> Result<Status> {
    crossing.frame.put(number as u64)?;
    Ok(Status::Value)
}

fn intern(names: &Names, name: &Object<'_>) -> Result<usize> {
    let py = name.py();
    let name = py
        .import("sys")?
        .call_method1("intern", (name,))?
        .cast_into::<PyString>()?;
    Ok(names.add(name))
}

fn release(crossing: &mut Crossing<'_>, count: usize) -> Result<Status> {
    let py = crossing.py;
    if count == 0 {
        crossing.runtime.orphans.drop_all(py);
        links::audit(crossing)?;
    }
    let mut marked = cycles::Released::new();
    for handle in crossing
        .input
        .bytes(count * size_of::<u64>())?
        .as_chunks()
        .0
    {
        let handle = u64::from_ne_bytes(*handle);
        let removed = crossing.runtime.handles.remove(py, handle);
        if let Some((object, true)) = removed {
            marked.add(handle, object);
        }
    }
    marked.drop_all(py, crossing.host);
    Ok(Status::Absent)
}
