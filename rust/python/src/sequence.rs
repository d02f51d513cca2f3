//! Building tuples, and reading lists and dicts in place.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyInt, PyList, PyTuple};
use pyo3::{Bound, ffi};

use crate::number::small_int;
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

/// Shows the items of a *plain* sequence in place: an exact or marking list, or an exact tuple.
///
/// # Safety
/// `action` must not run Python code, or change the sequence.
#[inline]
unsafe fn with_items<'py, R>(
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

/// The length of a plain sequence, and nothing for any other object.
#[inline]
pub fn plain_length(sequence: &Object<'_>) -> Option<usize> {
    // SAFETY: only the length is read.
    unsafe { with_items(sequence, <[_]>::len) }
}

/// Whether this is a plain sequence of these very objects, in this order.
#[inline]
pub fn holds_items(sequence: &Object<'_>, items: &[Object<'_>]) -> bool {
    // SAFETY: only addresses are compared.
    unsafe { with_items(sequence, |now| are_identical(now, items)) == Some(true) }
}

/// What [`copy_numbers`] has written.
#[derive(Clone, Copy)]
pub enum Numbers {
    Longs,
    Doubles,
}

/// Fills `target` with the items from `start` on, if all are floats or all are ints of 64 bits. It
/// also gives nothing unless the sequence is plain, and still has this `length`.
#[inline]
pub fn copy_numbers(
    sequence: &Object<'_>,
    length: usize,
    start: usize,
    target: &mut [[u8; 8]],
) -> Option<Numbers> {
    let copy = |items: &[Object<'_>]| {
        let items = items
            .get(start..)
            .filter(|_| items.len() == length)?
            .get(..target.len())?;
        if items
            .first()
            .is_some_and(Bound::is_exact_instance_of::<PyInt>)
        {
            for (place, item) in target.iter_mut().zip(items) {
                *place = small_int(item.cast_exact().ok()?)?.to_ne_bytes();
            }
            return Some(Numbers::Longs);
        }
        for (place, item) in target.iter_mut().zip(items) {
            *place = item.cast_exact::<PyFloat>().ok()?.value().to_ne_bytes();
        }
        Some(Numbers::Doubles)
    };
    // SAFETY: reading an exact float or int runs no Python code.
    unsafe { with_items(sequence, copy) }?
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
