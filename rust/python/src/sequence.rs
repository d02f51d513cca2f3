//! Building tuples, and reading lists and dicts in place.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};
use pyo3::{Bound, ffi};

use crate::{Object, marking};

/// A tuple of `length` items, each taken from `next`.
#[inline(always)]
pub fn tuple_from_fn<'py, E: From<PyErr>>(
    py: Python<'py>,
    length: usize,
    mut next: impl FnMut() -> Result<Object<'py>, E>,
) -> Result<Bound<'py, PyTuple>, E> {
    // SAFETY: each slot of the new tuple is set once. After an error the rest are null, which a
    // tuple's destructor and the collector allow.
    unsafe {
        let tuple = Bound::from_owned_ptr_or_err(py, ffi::PyTuple_New(length as _))?;
        for index in 0..length {
            ffi::PyTuple_SET_ITEM(tuple.as_ptr(), index as _, next()?.into_ptr());
        }
        Ok(tuple.cast_into_unchecked())
    }
}

/// Shows the items of an exact or marking list, or an exact tuple, in place. `action` must not run Python code.
#[inline]
pub fn with_items<'py, R>(
    sequence: &Object<'py>,
    action: impl FnOnce(&[Object<'py>]) -> R,
) -> Option<R> {
    if let Ok(tuple) = sequence.cast_exact::<PyTuple>() {
        return Some(action(tuple.as_slice()));
    }
    let is_plain = sequence.is_exact_instance_of::<PyList>() || marking::is_marking(sequence);
    let list = sequence.cast::<PyList>().ok().filter(|_| is_plain)?;
    Some(pyo3::sync::critical_section::with_critical_section(
        list,
        || {
            if list.is_empty() {
                return action(&[]);
            }
            // SAFETY: the list cannot change in the critical section while no Python code runs, and
            // `Bound` is a transparent object pointer.
            action(unsafe {
                let items = (*list.as_ptr().cast::<ffi::PyListObject>()).ob_item;
                std::slice::from_raw_parts(items.cast(), list.len())
            })
        },
    ))
}

/// Whether both have the very same objects, in the same order.
#[inline]
pub fn are_identical(first: &[Object<'_>], second: &[Object<'_>]) -> bool {
    // SAFETY: `Bound` is a transparent object pointer. Numbers are compared by `memcmp`.
    let addresses = |items: &[Object<'_>]| unsafe {
        std::slice::from_raw_parts(items.as_ptr().cast::<usize>(), items.len())
    };
    addresses(first) == addresses(second)
}

/// Whether the dict holds these very keys and values, in this order.
pub fn holds_exactly(dict: &Bound<'_, PyDict>, pairs: &[[Object<'_>; 2]]) -> bool {
    let (mut position, mut now) = (0, [std::ptr::null_mut(); 2]);
    let mut is_next = |[key, value]: &[Object<'_>; 2]| {
        // SAFETY: the dict is locked, and what it lends is only compared.
        let found = unsafe {
            ffi::PyDict_Next(
                dict.as_ptr(),
                &mut position,
                &raw mut now[0],
                &raw mut now[1],
            )
        };
        found != 0 && now == [key.as_ptr(), value.as_ptr()]
    };
    pyo3::sync::critical_section::with_critical_section(dict, || {
        dict.len() == pairs.len() && pairs.iter().all(&mut is_next)
    })
}
