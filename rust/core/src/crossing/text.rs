//! Text for Java: a count of characters if it is Latin-1, else that count's complement and UTF-16.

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
    let wide = points.iter().filter(|point| **point > 0xffff).count();
    let length = points.len() + wide;
    start_utf16(frame, length)?;
    frame.fill(length * size_of::<u16>(), |bytes| {
        let mut places = bytes.as_chunks_mut().0.iter_mut();
        let mut put = |unit: u32| {
            if let Some(place) = places.next() {
                *place = (unit as u16).to_ne_bytes();
            }
        };
        for &point in points {
            if let Some(above) = point.checked_sub(0x1_0000) {
                put(0xd800 | above >> 10);
                put(0xdc00 | above & 0x3ff);
            } else {
                put(point);
            }
        }
    })?;
    Ok(!has_surrogate_pair(points))
}

fn start_utf16(frame: &Frame, length: usize) -> Result<()> {
    frame.put(!(length as i32))?;
    Ok(frame.align_for_utf16()?)
}

fn has_surrogate_pair<T: Copy + Into<u32>>(points: &[T]) -> bool {
    let block = |point: &T| (*point).into() >> 10;
    // No early exit, so that the loop is vectorised. Nearly all text ends here.
    let has_high = (points.iter()).fold(false, |seen, point| seen | (block(point) == 0x36));
    has_high && (points.windows(2)).any(|pair| (block(&pair[0]), block(&pair[1])) == (0x36, 0x37))
}
