//! Reading numbers without raising.

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyInt;

/// The value, if it fits.
#[inline]
pub fn small_int(int: &Bound<'_, PyInt>) -> Option<i64> {
    let mut overflow = 0;
    // SAFETY: for an `int` the function runs no Python code and raises nothing.
    let value = unsafe { ffi::PyLong_AsLongLongAndOverflow(int.as_ptr(), &mut overflow) };
    (overflow == 0).then_some(value)
}
