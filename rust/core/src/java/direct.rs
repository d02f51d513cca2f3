//! Calls whose operands are all plain, which is most of them. They skip the registry.
//!
//! The request is one word for each operand, then any text, then the trailer. The kinds of the words
//! travel in the header, where Java can match them against a cached call in one comparison. Java
//! returns the result's word, and writes its kind over the start of the request.

use std::ops::Range;

use jynx_python::number::small_int;
use jynx_python::stub::Class;
use jynx_python::text::from_utf16;
use jynx_typemap::{Frame, Reader};
use pyo3::types::{PyBool, PyFloat, PyInt, PyString};

use super::stubs::plain_stub;
use super::upcall::{on_frame, receive_reply, transfer};
use super::{Host, upcall};
use crate::context::Context;
use crate::crossing::write_text;
use crate::prelude::*;
use crate::wire::{KIND_BITS, OPERANDS_SHIFT, Upcall, Word};

/// Their kinds must fit the header.
const MAX_OPERANDS: usize = 12;

/// Calls a member. The caller keeps the operands alive, so their stubs need no pins.
/// `makes` is the type whose constructor this is.
#[inline(always)]
pub(super) fn call<'py>(
    py: Python<'py>,
    host: &'static Host,
    target: i64,
    operands: &[Object<'py>],
    makes: Option<&Class<'py>>,
) -> Result<Object<'py>> {
    let direct = on_frame(
        py,
        host,
        #[inline(always)]
        |context| {
            let start = context.frame.top();
            let Some(kinds) = write_request(py, host, &context.frame, operands)? else {
                return Ok(None);
            };
            let end = context.frame.top();
            let header = Upcall::CallDirect as i64 | kinds << OPERANDS_SHIFT;
            let cover = |word| cover_reply(&context.frame, word, start, end);
            let word = transfer(py, context, header, target, start..end, cover)?;
            host.runtime.epoch.advance();
            read_result(py, context, word, start..end, makes).map(|result| Some(result.unbind()))
        },
    )?;
    match direct {
        Some(result) => Ok(result.into_bound(py)),
        None => upcall(py, host, Upcall::Call, target, operands),
    }
}

/// Returns the kinds, the first operand's lowest, or nothing if an operand is not plain.
#[inline(always)]
fn write_request(
    py: Python<'_>,
    host: &Host,
    frame: &Frame,
    operands: &[Object<'_>],
) -> Result<Option<i64>> {
    if operands.len() > MAX_OPERANDS {
        return Ok(None);
    }
    let (start, mut kinds) = (frame.top(), 0);
    frame.skip(operands.len() * size_of::<i64>())?;
    for (position, operand) in operands.iter().enumerate() {
        let Some((kind, word)) = word_of(operand, host, frame)? else {
            return Ok(None);
        };
        kinds |= (kind as i64) << (KIND_BITS * position);
        frame.patch(start + position * size_of::<i64>(), word);
    }
    let releases = host.write_releases(py, frame)?;
    frame.put(releases as u32)?;
    Ok(Some(kinds))
}

#[inline(always)]
fn word_of(operand: &Object<'_>, host: &Host, frame: &Frame) -> Result<Option<(Word, i64)>> {
    Ok(if let Ok(int) = operand.cast_exact::<PyInt>() {
        small_int(int).map(|number| match i32::try_from(number) {
            Ok(_) => (Word::Int, number),
            Err(_) => (Word::Long, number),
        })
    } else if let Ok(text) = operand.cast_exact::<PyString>() {
        let offset = frame.top() as i64;
        write_text(frame, text)?.then_some((Word::Text, offset))
    } else if let Ok(float) = operand.cast_exact::<PyFloat>() {
        Some((Word::Double, float.value().to_bits() as i64))
    } else if let Ok(flag) = operand.cast_exact::<PyBool>() {
        Some((Word::Bool, flag.is_true().into()))
    } else if operand.is_none() {
        Some((Word::None, 0))
    } else {
        let held = host
            .runtime
            .stubs
            .find(operand)
            .filter(|held| held.host.id == host.id);
        held.map(|held| (Word::Stub, held.slot.into()))
    })
}

/// Attaching again can run finalisers, and their calls into Java must go above the reply.
#[inline(always)]
fn cover_reply(frame: &Frame, word: i64, start: usize, end: usize) {
    let has_reply = |kind| kind == Word::Text as u8 || kind == Word::Message as u8;
    if frame
        .receive(start, end)
        .is_ok_and(|request| has_reply(request[0]))
    {
        _ = frame.set_top(word as usize);
    }
}

#[inline(always)]
fn read_result<'py>(
    py: Python<'py>,
    context: &Context,
    word: i64,
    Range { start, end }: Range<usize>,
    makes: Option<&Class<'py>>,
) -> Result<Object<'py>> {
    let kind = context.frame.receive(start, end)?[0];
    Ok(match Word::numbered(kind) {
        Some(Word::Long) => PyInt::new(py, word).into_any(),
        Some(Word::Double) => PyFloat::new(py, f64::from_bits(word as u64)).into_any(),
        Some(Word::Bool) => PyBool::new(py, word != 0).to_owned().into_any(),
        Some(Word::None) => py.None().into_bound(py),
        Some(Word::Stub) => plain_stub(py, context.host, (word >> 32) as u32, makes, word as u32)?,
        Some(Word::Text) => {
            let text = context.frame.receive(end, word as usize)?;
            from_utf16(py, Reader::new(&text).utf16()?)?
        }
        _ => read_message(py, context, end, word as usize)?.into_bound(py),
    })
}

#[inline(never)]
fn read_message(py: Python<'_>, context: &Context, start: usize, end: usize) -> Result<Py<PyAny>> {
    let reply = context.frame.receive(start, end)?;
    receive_reply(&mut Crossing::new(py, context), &reply).map(Bound::unbind)
}
