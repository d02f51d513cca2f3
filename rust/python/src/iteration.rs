//! Lets an iterator give an item that is at hand without PyO3's entry code, which takes longer.

use pyo3::prelude::*;
use pyo3::types::PyType;
use pyo3::{ffi, intern};

use crate::Object;

pub trait ReadsAhead {
    /// Nothing sends the caller on to `__next__`. It must not panic or drop a `Py`.
    fn ready<'py>(iterator: &Object<'py>) -> Option<Object<'py>>;
}

unsafe extern "C" fn next<I: ReadsAhead>(iterator: *mut ffi::PyObject) -> *mut ffi::PyObject {
    // SAFETY: CPython calls this attached, and lends the iterator. Its `__next__` is PyO3's slot.
    unsafe {
        let py = Python::assume_attached();
        match I::ready(&Borrowed::from_ptr(py, iterator)) {
            Some(item) => item.into_ptr(),
            None => ffi::PyObject_CallMethodNoArgs(iterator, intern!(py, "__next__").as_ptr()),
        }
    }
}

/// # Safety
/// The class must be immutable and define `__next__`, and no other thread may be using it.
pub unsafe fn try_ready_first<I: ReadsAhead>(class: &Bound<'_, PyType>) {
    // SAFETY: the caller's promises. The method keeps the function that was in the slot.
    unsafe { (*class.as_type_ptr()).tp_iternext = Some(next::<I>) }
}
