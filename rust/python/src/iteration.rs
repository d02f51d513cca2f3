//! Lets an iterator give an item that is at hand without PyO3's entry code, which takes longer.

use std::sync::atomic::{AtomicPtr, Ordering};

use pyo3::prelude::*;
use pyo3::{PyClass, ffi, intern};

use crate::Object;

pub trait ReadsAhead: PyClass {
    /// Nothing sends the caller on to `__next__`. A panic aborts, and a `Py` must not be dropped.
    fn ready<'py>(iterator: &Bound<'py, Self>) -> Option<Object<'py>>;
}

unsafe extern "C" fn next<I: ReadsAhead>(iterator: *mut ffi::PyObject) -> *mut ffi::PyObject {
    // SAFETY: CPython calls this attached, and lends an instance of the class that has the slot.
    unsafe {
        let py = Python::assume_attached();
        match I::ready(&Borrowed::from_ptr(py, iterator).cast_unchecked()) {
            Some(item) => item.into_ptr(),
            None => ffi::PyObject_CallMethodNoArgs(iterator, intern!(py, "__next__").as_ptr()),
        }
    }
}

/// The class's `__next__` keeps the function that was in the slot.
pub fn try_ready_first<I: ReadsAhead>(py: Python<'_>) {
    let class = I::type_object_raw(py);
    // SAFETY: the class is alive, and a thread that reads the slot meanwhile may use either function.
    let slot = unsafe { AtomicPtr::<()>::from_ptr((&raw mut (*class).tp_iternext).cast()) };
    slot.store(next::<I> as *mut (), Ordering::Release);
}
