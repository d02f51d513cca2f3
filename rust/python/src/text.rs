//! `str` to and from code units, with no codec in between, so NUL and lone surrogates are kept.

use std::slice;

use pyo3::prelude::*;
use pyo3::types::PyString;
pub use pyo3::types::string::PyStringData;
use pyo3::{Bound, ffi};

use crate::Object;

/// The string's own storage.
#[inline]
pub fn code_points<'a>(text: &'a Bound<'_, PyString>) -> PyResult<PyStringData<'a>> {
    // SAFETY: PyO3 decodes a C bit field here, which is right on the little-endian targets we ship.
    unsafe { text.data() }
}

#[inline]
pub fn from_utf16<'py>(py: Python<'py>, units: &[u16]) -> PyResult<Object<'py>> {
    let all_bits = units.iter().fold(0, |bits, unit| bits | unit);
    // CPython shares the strings of no or one character, and gives them out itself.
    if all_bits > 0xff || units.len() < 2 {
        return from_any_utf16(py, units);
    }
    let widest = if all_bits < 0x80 { 0x7f } else { 0xff };
    // SAFETY: a new string of one-byte characters has room for `units.len()`, and no other user.
    unsafe {
        let text = Bound::from_owned_ptr_or_err(py, ffi::PyUnicode_New(units.len() as _, widest))?;
        let bytes =
            slice::from_raw_parts_mut(ffi::PyUnicode_1BYTE_DATA(text.as_ptr()), units.len());
        for (byte, unit) in bytes.iter_mut().zip(units) {
            *byte = *unit as u8;
        }
        Ok(text)
    }
}

fn from_any_utf16<'py>(py: Python<'py>, units: &[u16]) -> PyResult<Object<'py>> {
    // No early exit, so that the loop is vectorised.
    let surrogates = (units.iter()).fold(false, |seen, unit| seen | (unit & 0xf800 == 0xd800));
    if !surrogates {
        return from_code_points(py, units);
    }
    let points: Vec<u32> = char::decode_utf16(units.iter().copied())
        .map(|point| point.map_or_else(|lone| lone.unpaired_surrogate().into(), u32::from))
        .collect();
    from_code_points(py, &points)
}

fn from_code_points<'py, T>(py: Python<'py>, points: &[T]) -> PyResult<Object<'py>> {
    // SAFETY: a string's kind is its bytes a character, and CPython copies the data.
    unsafe {
        let kind = size_of::<T>() as _;
        let text = ffi::PyUnicode_FromKindAndData(kind, points.as_ptr().cast(), points.len() as _);
        Bound::from_owned_ptr_or_err(py, text)
    }
}
