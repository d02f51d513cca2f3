//! The references that a frame holds without counting them.
//!
//! From 3.14 a frame's stack may borrow a reference. `tp_traverse` hides those only from CPython's
//! own collector, which it knows by the visitor's address. Any other visitor would account for more
//! references than the object has, and take a live object for garbage.

use pyo3::ffi;
#[cfg(Py_3_14)]
use pyo3::prelude::*;

use crate::Object;

/// What `tp_traverse` reports for this object though it does not own it, once for each report.
/// `None` if that cannot be known.
///
/// # Safety
/// The heap must be frozen.
#[cfg(not(Py_3_14))]
#[inline(always)]
pub unsafe fn borrowed_by(_: &Object<'_>) -> Option<Vec<*mut ffi::PyObject>> {
    Some(Vec::new())
}

#[cfg(Py_3_14)]
#[inline(always)]
pub unsafe fn borrowed_by(object: &Object<'_>) -> Option<Vec<*mut ffi::PyObject>> {
    /// The low bits of a `_PyStackRef`. Other tags mean an owned reference or an integer.
    const TAG_BITS: usize = 3;
    const BORROWED: usize = 1;

    /// The end of `_PyInterpreterFrame`, with and without the GIL.
    #[repr(C)]
    struct Tail {
        top: *const *mut ffi::PyObject,
        small_fields: u64,
        slots: [*mut ffi::PyObject; 0],
    }

    /// The start of `PyFrameObject`.
    #[repr(C)]
    struct FrameObject {
        header: ffi::PyObject,
        back: *mut ffi::PyObject,
        frame: *mut ffi::PyObject,
    }

    let mut borrowed = Vec::new();
    if !embeds_a_frame(object) {
        return (!is_active_greenlet(object)).then_some(borrowed);
    }
    let start = object.as_ptr();
    // SAFETY: these types cannot be subclassed, and their items are the frame's slots, so the rest
    // of the frame ends at the basic size. The slots below the top are initialised.
    unsafe {
        let end = start.byte_offset((*object.get_type_ptr()).tp_basicsize);
        // Until its code has ended, a frame object points at a frame elsewhere and reports none.
        if ffi::PyFrame_Check(start) != 0
            && !(start..end).contains(&(*start.cast::<FrameObject>()).frame)
        {
            return Some(borrowed);
        }
        let tail = end.cast::<Tail>().sub(1);
        let mut slot = (&raw const (*tail).slots).cast::<*mut ffi::PyObject>();
        while slot < (*tail).top {
            if (*slot).addr() & TAG_BITS == BORROWED {
                borrowed.push((*slot).map_addr(|address| address & !TAG_BITS));
            }
            slot = slot.add(1);
        }
    }
    Some(borrowed)
}

/// From 3.15 such a greenlet reports its frames' stacks, and nothing says where they are.
#[cfg(Py_3_14)]
#[inline(always)]
fn is_active_greenlet(object: &Object<'_>) -> bool {
    let mut class = object.get_type_ptr();
    // SAFETY: a type keeps its name and its base alive. greenlet's own `nb_bool`, unlike a
    // subclass's, only reads a field.
    unsafe {
        while cfg!(Py_3_15) && !class.is_null() && (*class).tp_is_gc.is_some() {
            if std::ffi::CStr::from_ptr((*class).tp_name) == c"greenlet.greenlet" {
                return ((*class).tp_as_number.as_ref())
                    .and_then(|slots| slots.nb_bool)
                    .is_none_or(|is_active| is_active(object.as_ptr()) != 0);
            }
            class = (*class).tp_base;
        }
    }
    false
}

#[cfg(Py_3_14)]
#[inline(always)]
fn embeds_a_frame(object: &Object<'_>) -> bool {
    [
        &raw mut ffi::PyGen_Type,
        &raw mut ffi::PyCoro_Type,
        &raw mut ffi::PyAsyncGen_Type,
        &raw mut ffi::PyFrame_Type,
    ]
    .contains(&object.get_type_ptr())
}
