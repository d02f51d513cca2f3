//! The object graph, as CPython's own collector sees it.

use std::ffi::{c_int, c_void};

use pyo3::prelude::*;
use pyo3::{Borrowed, ffi};

use crate::{Object, alone};

mod frames;

extern_libpython! {
    fn _PyWeakref_ClearRef(reference: *mut ffi::PyObject);
}

/// Shows that the heap does not change, so that objects can be looked at without being counted.
pub struct Frozen<'py>(Python<'py>);

/// Runs `action` while no other thread runs Python code, and no collection starts.
///
/// # Safety
/// `action` must not run Python code, or free any object that it has shown to the [`Frozen`] or got from it.
pub unsafe fn frozen<R>(py: Python<'_>, action: impl FnOnce(&Frozen<'_>) -> R) -> R {
    alone::run(py, || action(&Frozen(py)))
}

impl<'py> Frozen<'py> {
    pub fn py(&self) -> Python<'py> {
        self.0
    }

    /// A reference that leaves the count as it is.
    #[inline]
    pub fn borrow(&self, object: &Py<PyAny>) -> Borrowed<'_, 'py, PyAny> {
        // SAFETY: it is alive, and is not freed while the heap is frozen.
        unsafe { Borrowed::from_ptr(self.0, object.as_ptr()) }
    }

    /// Shows `visit` each object that this one owns a reference to, and takes none itself. It
    /// stops when `visit` returns false.
    pub fn for_each_referent<'a, F>(&'a self, object: &Object<'py>, mut visit: F)
    where
        F: FnMut(Borrowed<'a, 'py, PyAny>) -> bool,
    {
        // SAFETY: the heap is frozen while the referents are borrowed. A panic in `visit` aborts.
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

    /// Makes every weak reference to the object dead, and keeps those references for their callbacks.
    pub fn clear_weak_references(&self, object: &Object<'py>, cleared: &mut Vec<Cleared>) {
        // SAFETY: clearing takes the reference off the list, and runs no Python code. One that has
        // begun to die is not revived.
        unsafe {
            loop {
                let reference = first_weak_reference(object);
                if reference.is_null() {
                    return;
                }
                if ffi::Py_REFCNT(reference) > 0 {
                    cleared.push(Cleared(
                        Bound::from_borrowed_ptr(self.0, reference).unbind(),
                    ));
                }
                _PyWeakref_ClearRef(reference);
            }
        }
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

/// As [`Frozen::for_each_referent`], with the references that a frame only borrows.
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

/// A weak reference that is dead, and whose callback has not been called.
pub struct Cleared(Py<PyAny>);

impl Cleared {
    /// Calls the callback, as the death of the object would have.
    pub fn notify(self, py: Python<'_>) {
        /// The start of `PyWeakReference`, which a proxy has too, though no attribute shows it.
        #[repr(C)]
        struct Start {
            header: ffi::PyObject,
            object: *mut ffi::PyObject,
            callback: *mut ffi::PyObject,
        }
        let reference = &self.0.into_bound(py);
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
}
