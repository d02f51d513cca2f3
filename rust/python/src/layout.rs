//! Fields that are read straight from CPython's structs.

#[cfg(not(Py_3_11))]
mod restarts;

use std::mem::offset_of;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyType};

use crate::Object;

/// The size of the header that every object starts with.
pub const HEADER_BYTES: usize = size_of::<ffi::PyObject>();

/// Offsets in a set.
pub const SET_FILL: usize = offset_of!(ffi::PySetObject, fill);
pub const SET_USED: usize = offset_of!(ffi::PySetObject, used);

/// Offsets in a type.
pub const TYPE_BASIC_SIZE: usize = offset_of!(ffi::PyTypeObject, tp_basicsize);
pub const TYPE_ITEM_SIZE: usize = offset_of!(ffi::PyTypeObject, tp_itemsize);

/// `PySeqIter_Type`, which Python calls `iterator`.
pub fn sequence_iterator_type(py: Python<'_>) -> Object<'_> {
    // SAFETY: a static type is a valid object for as long as the interpreter runs.
    unsafe { Bound::from_borrowed_ptr(py, (&raw mut ffi::PySeqIter_Type).cast()) }
}

/// A number that no other type has had, and that changes when the object's type does.
/// Zero if CPython has given the type none. Numbers from before `versions_restarted` said so are void.
#[inline]
pub fn type_version(object: &Object<'_>) -> u32 {
    #[cfg(not(Py_3_11))]
    if !restarts::can_trust(object) {
        return 0;
    }
    // SAFETY: an object keeps its type alive, and CPython writes the field whole.
    let version = unsafe { AtomicU32::from_ptr(&raw mut (*object.get_type_ptr()).tp_version_tag) };
    version.load(Ordering::Relaxed)
}

/// Whether CPython may have begun to number types afresh since this was last called.
pub fn versions_restarted(_py: Python<'_>) -> PyResult<bool> {
    #[cfg(not(Py_3_11))]
    return restarts::notice(_py);
    #[cfg(Py_3_11)]
    Ok(false)
}

/// Has CPython give the object's type a version, if it has any left for that type.
pub fn assign_type_version(object: &Object<'_>) {
    #[cfg(Py_3_12)]
    {
        extern_libpython! {
            fn PyUnstable_Type_AssignVersionTag(class: *mut ffi::PyTypeObject) -> std::ffi::c_int;
        }
        // SAFETY: the thread is attached and the type is alive. The function does not raise.
        unsafe { PyUnstable_Type_AssignVersionTag(object.get_type_ptr()) };
    }
    #[cfg(not(Py_3_12))]
    look_up(&object.get_type(), pyo3::intern!(object.py(), "__init__"));
}

/// What a class or its bases hold under a name. No descriptor and no metaclass is asked.
#[inline]
pub fn look_up<'py>(
    class: &Bound<'py, PyType>,
    name: &Bound<'py, PyString>,
) -> Option<Object<'py>> {
    extern_libpython! {
        #[cfg_attr(Py_3_13, link_name = "_PyType_LookupRef")]
        fn _PyType_Lookup(
            class: *mut ffi::PyTypeObject,
            name: *mut ffi::PyObject,
        ) -> *mut ffi::PyObject;
    }
    // SAFETY: the function does not raise. It gives a new reference from 3.13 on, and lends one before.
    unsafe {
        let found = _PyType_Lookup(class.as_type_ptr(), name.as_ptr());
        match cfg!(Py_3_13) {
            true => Bound::from_owned_ptr_or_opt(class.py(), found),
            false => Bound::from_borrowed_ptr_or_opt(class.py(), found),
        }
    }
}

/// The size of the type's instances, whatever a metaclass says that `__basicsize__` is.
pub fn basic_size(class: &Bound<'_, pyo3::types::PyType>) -> usize {
    // SAFETY: the type is alive, and the field never changes once it is ready.
    unsafe { (*class.as_type_ptr()).tp_basicsize as usize }
}

/// The word that is so many bytes after the header, if every instance of the type has it.
pub fn word_after_header(object: &Object<'_>, offset: usize) -> Option<usize> {
    let at = HEADER_BYTES.checked_add(offset)?;
    // SAFETY: the object keeps its type alive, and has at least that type's basic size.
    unsafe {
        let bytes = (*object.get_type_ptr()).tp_basicsize as usize;
        let is_inside =
            at.is_multiple_of(size_of::<usize>()) && at < bytes - size_of::<usize>() + 1;
        let word = object.as_ptr().wrapping_byte_add(at).cast();
        is_inside.then(|| AtomicUsize::from_ptr(word).load(Ordering::Relaxed))
    }
}
