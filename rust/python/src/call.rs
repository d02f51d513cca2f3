//! Vectorcall: calls that build no argument tuple and no bound method.

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use pyo3::{Bound, ffi};

use crate::Object;

/// The names of the last arguments, which are passed by keyword.
pub type Keywords<'a, 'py> = Option<&'a Bound<'py, PyTuple>>;

fn positional(arguments: usize, keywords: Keywords<'_, '_>) -> usize {
    let named = keywords.map_or(0, |names| names.len());
    arguments
        .checked_sub(named)
        .expect("a value for each keyword")
}

/// Calls `operands[0]` with the other operands.
#[inline]
pub fn function<'py>(
    operands: &mut [Object<'py>],
    keywords: Keywords<'_, 'py>,
) -> PyResult<Object<'py>> {
    let (py, callable) = (operands[0].py(), operands[0].as_ptr());
    let count = positional(operands.len() - 1, keywords) | ffi::PY_VECTORCALL_ARGUMENTS_OFFSET;
    let names = keywords.map_or(std::ptr::null_mut(), Bound::as_ptr);
    // SAFETY: `Bound` is a transparent object pointer. The offset flag lends the callee the slot in
    // front of the arguments, which it restores.
    unsafe {
        let arguments = operands.as_mut_ptr().add(1).cast();
        Bound::from_owned_ptr_or_err(
            py,
            ffi::PyObject_Vectorcall(callable, arguments, count, names),
        )
    }
}

/// Calls the method `name` of `operands[0]` with the other operands.
#[inline]
pub fn method<'py>(
    name: &Object<'py>,
    operands: &mut [Object<'py>],
    keywords: Keywords<'_, 'py>,
) -> PyResult<Object<'py>> {
    let count =
        (positional(operands.len() - 1, keywords) + 1) | ffi::PY_VECTORCALL_ARGUMENTS_OFFSET;
    let names = keywords.map_or(std::ptr::null_mut(), Bound::as_ptr);
    // SAFETY: as in `function`; here the slot that is lent is the receiver's.
    unsafe {
        let arguments = operands.as_mut_ptr().cast();
        let result = ffi::PyObject_VectorcallMethod(name.as_ptr(), arguments, count, names);
        Bound::from_owned_ptr_or_err(name.py(), result)
    }
}
