//! The object graph, as CPython's own collector sees it.

use std::ffi::{c_int, c_void};

use pyo3::prelude::*;
use pyo3::{Borrowed, ffi};

use crate::Object;

mod frames;

#[allow(non_snake_case)]
unsafe extern "C" {
    fn _PyWeakref_ClearRef(reference: *mut ffi::PyObject);
    #[cfg(Py_GIL_DISABLED)]
    fn _PyEval_StopTheWorld(interpreter: *mut ffi::PyInterpreterState);
    #[cfg(Py_GIL_DISABLED)]
    fn _PyEval_StartTheWorld(interpreter: *mut ffi::PyInterpreterState);
}

/// Runs `action` while no other thread runs Python code, and no collection starts. Calls into the
/// host stay attached meanwhile.
///
/// # Safety
/// `action` must not unwind or run Python code.
pub unsafe fn frozen<R>(_attached: Python<'_>, action: impl FnOnce() -> R) -> R {
    // SAFETY: the thread is attached, and each step is undone.
    unsafe {
        #[cfg(Py_GIL_DISABLED)]
        _PyEval_StopTheWorld(ffi::PyInterpreterState_Get());
        let collected = ffi::PyGC_Disable();
        let result = crate::thread::staying_attached(action);
        if collected != 0 {
            ffi::PyGC_Enable();
        }
        #[cfg(Py_GIL_DISABLED)]
        _PyEval_StartTheWorld(ffi::PyInterpreterState_Get());
        result
    }
}

#[inline]
pub fn reference_count(object: &Object<'_>) -> isize {
    // SAFETY: the object is alive.
    unsafe { ffi::Py_REFCNT(object.as_ptr()) }
}

/// Whether the object can report what it refers to.
#[inline]
pub fn is_container(object: &Object<'_>) -> bool {
    // SAFETY: the object is alive, and keeps its type alive. This is `PyObject_IS_GC`, inlined.
    unsafe {
        let class = object.get_type_ptr();
        ffi::PyType_IS_GC(class) != 0
            && (*class)
                .tp_is_gc
                .is_none_or(|is_gc| is_gc(object.as_ptr()) != 0)
    }
}

#[inline]
pub fn has_heap_type(object: &Object<'_>) -> bool {
    // SAFETY: an object keeps its type alive.
    unsafe { ffi::PyType_HasFeature(object.get_type_ptr(), ffi::Py_TPFLAGS_HEAPTYPE) != 0 }
}

/// Shows `visit` each object that this one owns a reference to, and takes none itself. It
/// stops when `visit` returns false.
///
/// # Safety
/// The heap must stay [`frozen`] while the referents are in use, and `visit` must not unwind.
pub unsafe fn for_each_referent<'a, 'py, F>(object: &Object<'py>, mut visit: F)
where
    F: FnMut(Borrowed<'a, 'py, PyAny>) -> bool,
{
    // SAFETY: the caller's promise.
    unsafe {
        match frames::borrowed_by(object) {
            None => {}
            Some(borrowed) if borrowed.is_empty() => traverse(object, visit),
            Some(mut borrowed) => traverse(object, |referent| {
                match borrowed.iter().position(|it| *it == referent.as_ptr()) {
                    Some(place) => {
                        borrowed.swap_remove(place);
                        true
                    }
                    None => visit(referent),
                }
            }),
        }
    }
}

/// As [`for_each_referent`], with the references that a frame only borrows.
unsafe fn traverse<'a, 'py, F>(object: &Object<'py>, mut visit: F)
where
    F: FnMut(Borrowed<'a, 'py, PyAny>) -> bool,
{
    unsafe extern "C" fn forward<'a, 'py, F: FnMut(Borrowed<'a, 'py, PyAny>) -> bool>(
        referent: *mut ffi::PyObject,
        visit: *mut c_void,
    ) -> c_int {
        // SAFETY: `visit` is the closure below, and a traversal reports live objects.
        unsafe {
            let referent = Borrowed::from_ptr_or_opt(Python::assume_attached(), referent);
            referent
                .is_some_and(|referent| !(*visit.cast::<F>())(referent))
                .into()
        }
    }
    // SAFETY: a container's `tp_traverse` has no effect but the calls.
    unsafe {
        if let Some(traverse) = (*object.get_type_ptr())
            .tp_traverse
            .filter(|_| is_container(object))
        {
            traverse(object.as_ptr(), forward::<F>, (&raw mut visit).cast());
        }
    }
}

/// The first of the weak references to the object, if it has any.
#[inline]
fn first_weak_reference(object: &Object<'_>) -> *mut ffi::PyObject {
    // SAFETY: a type that has an offset keeps the head of the list there. From 3.12 it is negative
    // for a list that CPython manages, and a static builtin type keeps its own elsewhere.
    unsafe {
        match (*object.get_type_ptr()).tp_weaklistoffset {
            0 => std::ptr::null_mut(),
            offset => *object.as_ptr().byte_offset(offset).cast(),
        }
    }
}

#[inline]
pub fn is_weakly_referenced(object: &Object<'_>) -> bool {
    !first_weak_reference(object).is_null()
}

/// Makes every weak reference to the object dead, and keeps those references for their callbacks.
///
/// # Safety
/// The heap must be [`frozen`].
pub unsafe fn clear_weak_references<'py>(object: &Object<'py>, cleared: &mut Vec<Object<'py>>) {
    // SAFETY: clearing takes the reference off the list, and runs no Python code. One that has
    // begun to die is not revived.
    unsafe {
        loop {
            let reference = first_weak_reference(object);
            if reference.is_null() {
                return;
            }
            if ffi::Py_REFCNT(reference) > 0 {
                cleared.push(Bound::from_borrowed_ptr(object.py(), reference));
            }
            _PyWeakref_ClearRef(reference);
        }
    }
}

/// Calls a cleared weak reference's callback, as the death of its object would have.
pub fn notify(reference: &Object<'_>) {
    /// The start of `PyWeakReference`, which a proxy has too, though no attribute shows it.
    #[repr(C)]
    struct Start {
        header: ffi::PyObject,
        object: *mut ffi::PyObject,
        callback: *mut ffi::PyObject,
    }
    let py = reference.py();
    // SAFETY: the reference is on no object's list, so nothing else will take its callback.
    let callback = unsafe {
        let field = &raw mut (*reference.as_ptr().cast::<Start>()).callback;
        Bound::from_owned_ptr_or_opt(py, field.replace(std::ptr::null_mut()))
    };
    if let Some(callback) = callback
        && let Err(error) = callback.call1((reference,))
    {
        error.write_unraisable(py, Some(&callback));
    }
}
