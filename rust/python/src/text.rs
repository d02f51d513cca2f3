//! `str` to and from code units. NUL and lone surrogates are kept.

use std::mem::MaybeUninit;
use std::slice;

use pyo3::prelude::*;
use pyo3::types::PyString;
pub use pyo3::types::string::PyStringData;
use pyo3::{Bound, ffi};

use crate::Object;

/// The string's own storage.
#[inline(always)]
pub fn code_points<'a>(text: &'a Bound<'_, PyString>) -> PyResult<PyStringData<'a>> {
    // SAFETY: PyO3 decodes a C bit field here, which is right on the little-endian targets we ship.
    // A compact string is ready, and holds that many bytes for as long as it lives.
    unsafe {
        // The usual case, since PyO3's method is not inlined. From 3.14 on the field is opaque.
        #[cfg(not(Py_3_14))]
        if ffi::PyUnicode_IS_COMPACT_ASCII(text.as_ptr()) != 0 {
            let header = text.as_ptr().cast::<ffi::PyASCIIObject>();
            let bytes = slice::from_raw_parts(header.add(1).cast(), (*header).length as usize);
            return Ok(PyStringData::Ucs1(bytes));
        }
        text.data()
    }
}

#[inline]
pub fn from_utf16<'py>(py: Python<'py>, units: &[u16]) -> PyResult<Object<'py>> {
    // CPython shares the strings of no or one character, and gives them out itself.
    let [first, .., last] = *units else {
        return from_any_utf16(py, units);
    };
    // Most text is ASCII, so it is checked as it is copied, and the copy is dropped if it is not.
    if first | last < 0x80 {
        // SAFETY: a new ASCII string has room for `units.len()` bytes, and no other user.
        unsafe {
            let text =
                Bound::from_owned_ptr_or_err(py, ffi::PyUnicode_New(units.len() as _, 0x7f))?;
            let bytes = ffi::PyUnicode_1BYTE_DATA(text.as_ptr()).cast::<MaybeUninit<u8>>();
            let mut all_bits = 0;
            for (byte, unit) in slice::from_raw_parts_mut(bytes, units.len())
                .iter_mut()
                .zip(units)
            {
                byte.write(*unit as u8);
                all_bits |= unit;
            }
            if all_bits < 0x80 {
                return Ok(text);
            }
        }
    }
    from_any_utf16(py, units)
}

fn from_any_utf16<'py>(py: Python<'py>, units: &[u16]) -> PyResult<Object<'py>> {
    // No early exit, so that the loop is vectorised.
    let surrogates = (units.iter()).fold(false, |seen, unit| seen | (unit & 0xf800 == 0xd800));
    // SAFETY: CPython copies the units. With a byte order given, it keeps a leading U+FEFF.
    unsafe {
        let text = if surrogates {
            let mut order = if cfg!(target_endian = "little") {
                -1
            } else {
                1
            };
            let (bytes, length) = (units.as_ptr().cast(), size_of_val(units) as _);
            ffi::PyUnicode_DecodeUTF16(bytes, length, c"surrogatepass".as_ptr(), &mut order)
        } else {
            let kind = ffi::PyUnicode_2BYTE_KIND as _;
            ffi::PyUnicode_FromKindAndData(kind, units.as_ptr().cast(), units.len() as _)
        };
        Bound::from_owned_ptr_or_err(py, text)
    }
}
