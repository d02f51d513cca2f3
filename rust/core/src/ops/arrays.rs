//! Numbers in bulk, for Java's primitive arrays and its views of Python's memory.

use std::ops::Range;

use jynx_jvm::Element;
use jynx_logic::numbers::Format;
use jynx_python::buffer::{View, contiguous, is_exporter};
use jynx_python::sequence::{Numbers, copy_numbers, plain_length};
use pyo3::exceptions::PyBufferError;
use pyo3::intern;

use crate::prelude::*;
use crate::wire::{Packed, Status};

/// Says where the numbers of a list, a tuple or a buffer are, if they convert to `element`.
pub fn pack<'py>(
    crossing: &mut Crossing<'py>,
    object: &Object<'py>,
    element: &Object<'py>,
) -> Result<Status> {
    let element = Element::numbered(element.extract()?);
    let takes_numbers = !matches!(element, Element::Boolean | Element::Char);
    let written = match plain_length(object) {
        Some(length) => takes_numbers && pack_numbers(crossing, object, length, 0..length)?,
        None => share_numbers(crossing, object, element)?,
    };
    Ok(if written {
        Status::Value
    } else {
        Status::Absent
    })
}

/// Writes these items of a plain sequence of that length side by side, if all are floats or all are
/// small ints, and else nothing.
pub fn pack_numbers(
    crossing: &mut Crossing<'_>,
    sequence: &Object<'_>,
    length: usize,
    items: Range<usize>,
) -> Result<bool> {
    let (start, bytes) = (crossing.mark(), items.len() * size_of::<u64>());
    crossing.frame.put([0_i32; 3])?;
    let copy =
        |target: &mut [u8]| copy_numbers(sequence, length, items.start, target.as_chunks_mut().0);
    let (packed, code) = match crossing.frame.fill(bytes, copy)? {
        Some(Numbers::Longs) => (Packed::Longs, b"q"),
        Some(Numbers::Doubles) => (Packed::Doubles, b"d"),
        None => {
            crossing.retract(start);
            return Ok(false);
        }
    };
    let format = Format::parse(code, size_of::<u64>()).ok_or_else(Error::malformed)?;
    crossing.patch(start, [packed as i32, format.to_number(), bytes as i32]);
    Ok(true)
}

fn share_numbers(crossing: &Crossing<'_>, object: &Object<'_>, element: Element) -> Result<bool> {
    let py = crossing.py;
    // A masked array's buffer holds values that the array does not.
    if !is_exporter(object) || object.hasattr(intern!(py, "mask"))? {
        return Ok(false);
    }
    let Some(view) = View::of(object).ok().filter(|view| !view.axes.is_empty()) else {
        return Ok(false);
    };
    // Plain bytes are Java's bytes, though one is unsigned and the other signed. An array of a
    // stated type holds numbers.
    let is_raw = element == Element::Byte
        && matches!(view.format[..], [b'B' | b'c'] | [_, b'B' | b'c'])
        && view.item_bytes == 1
        && !(object.hasattr(intern!(py, "dtype"))? || object.hasattr(intern!(py, "typecode"))?);
    let format = Format::parse(if is_raw { b"b" } else { &view.format }, view.item_bytes);
    let Some(format) = format.filter(|format| element.takes(*format)) else {
        return Ok(false);
    };
    (crossing.frame).put([Packed::Shared as i32, format.to_number()])?;
    // Java refuses what no array can hold, and reads none of it.
    let fits = (view.axes.iter()).all(|[length, _]| i32::try_from(*length).is_ok());
    write_view(crossing, &if fits { for_java(view)? } else { view }).map(|()| true)
}

/// Describes any exporter's memory, as `PyBuffer` reads it.
pub fn share(crossing: &Crossing<'_>, object: &Object<'_>) -> Result<Status> {
    let view = View::of(object)?;
    // The names of a record's fields are between colons.
    let mut codes = view.format.split(|byte| *byte == b':').step_by(2);
    if codes.any(|codes| codes.contains(&b'O')) {
        let reason = "This buffer holds pointers to Python objects, which Java must not change.";
        return Err(PyBufferError::new_err(reason).into());
    }
    write_view(crossing, &for_java(view)?).map(|()| Status::Value)
}

/// Java copies a worker's memory, and would have to copy the gaps between the items too.
fn for_java(view: View<'_>) -> PyResult<View<'_>> {
    match crate::worker::is_one() {
        true => View::of(&contiguous(&view.keeper)?),
        false => Ok(view),
    }
}

fn write_view(crossing: &Crossing<'_>, view: &View<'_>) -> Result<()> {
    let frame = crossing.frame;
    frame.put(view.address as u64)?;
    frame.put_counted_bytes(&view.format)?;
    frame.put([view.item_bytes, view.is_read_only.into(), view.axes.len()].map(|it| it as u32))?;
    frame.put_bytes(bytemuck::cast_slice(&view.axes))?;
    // Java needs the handle's number, so it is not left to the trailer.
    frame.reserve(size_of::<u64>())?;
    let handle = crossing.runtime.handles.insert(&view.keeper);
    Ok(frame.put(handle)?)
}
