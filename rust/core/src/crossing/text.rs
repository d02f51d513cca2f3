//! Text for Java: a count of characters if it is Latin-1, else that count's complement and UTF-16.

use jynx_logic::utf16::{self, has_surrogate_pair};
use jynx_python::text::{PyStringData, code_points};
use jynx_typemap::Frame;
use pyo3::types::PyString;

use crate::prelude::*;

/// False if Java will read two of its surrogates as one character.
#[inline(always)]
pub fn write_text(frame: &Frame, text: &Bound<'_, PyString>) -> Result<bool> {
    match code_points(text)? {
        PyStringData::Ucs1(bytes) => Ok(frame.put_counted_bytes(bytes).map(|()| true)?),
        PyStringData::Ucs2(units) => write_units(frame, units),
        PyStringData::Ucs4(points) => write_points(frame, points),
    }
}

#[inline(never)]
fn write_units(frame: &Frame, units: &[u16]) -> Result<bool> {
    start_utf16(frame, units.len())?;
    frame.put_bytes(bytemuck::cast_slice(units))?;
    Ok(!has_surrogate_pair(units))
}

#[inline(never)]
fn write_points(frame: &Frame, points: &[u32]) -> Result<bool> {
    let length = utf16::length(points);
    start_utf16(frame, length)?;
    frame.fill(length * size_of::<u16>(), |bytes| {
        utf16::encode(points, bytes.as_chunks_mut().0)
    })?;
    Ok(!has_surrogate_pair(points))
}

fn start_utf16(frame: &Frame, length: usize) -> Result<()> {
    frame.put(!(length as i32))?;
    Ok(frame.align_for_utf16()?)
}
