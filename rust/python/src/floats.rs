//! A free list of floats that is long enough for a batch of numbers. CPython's own holds 100.

#![cfg_attr(
    Py_GIL_DISABLED,
    allow(
        clippy::absurd_extreme_comparisons,
        clippy::unnecessary_min_or_max,
        reason = "the capacity is zero there"
    )
)]

use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyTuple};
use pyo3::{Bound, ffi};

use crate::Locked;

/// Half a megabyte. Without a GIL, a count of one does not show that no other thread is looking.
const CAPACITY: usize = if cfg!(Py_GIL_DISABLED) { 0 } else { 16_384 };

struct Lent {
    /// One that has no other reference is free, so nothing needs to hand it back.
    floats: Vec<Py<PyFloat>>,
    /// Where the last batch ended.
    next: usize,
}

pub struct Floats(Locked<Lent>);

fn is_free(float: &Py<PyFloat>) -> bool {
    // SAFETY: the float is alive.
    unsafe { ffi::Py_REFCNT(float.as_ptr()) == 1 }
}

impl Floats {
    pub const fn new() -> Self {
        Self(Locked::new(Lent {
            floats: Vec::new(),
            next: 0,
        }))
    }

    pub fn tuple<'py>(&self, py: Python<'py>, values: &[[u8; 8]]) -> PyResult<Bound<'py, PyTuple>> {
        // SAFETY: each slot of the new tuple is set once, and until then nothing looks at it.
        let tuple =
            unsafe { Bound::from_owned_ptr_or_err(py, ffi::PyTuple_New(values.len() as _)) }?;
        let set = |index: usize, float: Bound<'py, PyFloat>| {
            // SAFETY: as above.
            unsafe { ffi::PyTuple_SET_ITEM(tuple.as_ptr(), index as _, float.into_ptr()) }
        };
        let mut values = values.iter().copied().map(f64::from_ne_bytes).enumerate();
        if CAPACITY > 0 {
            // Making or freeing a float runs no Python code.
            self.0.with(py, |lent| {
                let slots = lent.claim(py, values.len());
                for (slot, (index, value)) in slots.iter_mut().zip(&mut values) {
                    if is_free(slot) {
                        // SAFETY: nothing else refers to it, so no one sees it change.
                        unsafe { (*slot.as_ptr().cast::<ffi::PyFloatObject>()).ob_fval = value };
                    } else {
                        *slot = PyFloat::new(py, value).unbind();
                    }
                    set(index, slot.bind(py).clone());
                }
            });
        }
        values.for_each(|(index, value)| set(index, PyFloat::new(py, value)));
        // SAFETY: it is a tuple.
        Ok(unsafe { tuple.cast_into_unchecked() })
    }
}

impl Default for Floats {
    fn default() -> Self {
        Self::new()
    }
}

impl Lent {
    /// Up to that many. They follow the last batch's while that may be in use, as in the same call.
    fn claim(&mut self, py: Python<'_>, count: usize) -> &mut [Py<PyFloat>] {
        let follows = self.next + count <= CAPACITY && !self.floats.first().is_none_or(is_free);
        let start = if follows { self.next } else { 0 };
        self.next = CAPACITY.min(start + count);
        if self.floats.len() < self.next {
            (self.floats).resize_with(self.next, || PyFloat::new(py, 0.0).unbind());
        }
        &mut self.floats[start..self.next]
    }
}
