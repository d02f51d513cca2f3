//! Native types whose instances stand for objects of the host.
//!
//! A stub holds no link to its object: the owner keeps that by address, and is told when the stub
//! dies. So a stub's memory is the header and its mirrored bytes, and it can also be an exception.

use std::ffi::{CStr, c_void};
use std::ptr::{self, NonNull};

use pyo3::exceptions::{PyException, PyTypeError};
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::sync::critical_section::with_critical_section;
use pyo3::types::{PyTuple, PyType};

use crate::Object;
use crate::layout::HEADER_BYTES;

/// Keeps the links of stubs.
pub trait Owner {
    /// Called as a stub is freed. It must neither run Python code nor panic.
    fn forget(py: Python<'_>, stub: Address);
}

/// Where a stub is. It owns no reference.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Address(NonNull<ffi::PyObject>);

// SAFETY: the pointer is only followed by `revive`, which needs an attached thread.
unsafe impl Send for Address {}

impl Address {
    #[inline]
    pub fn of(stub: &Object<'_>) -> Self {
        Self(NonNull::new(stub.as_ptr()).expect("an object is not null"))
    }

    /// A new reference, unless the stub has begun to die.
    ///
    /// # Safety
    /// The stub came from [`allocate`] or [`make_revivable`], and [`Owner::forget`] has not returned for it and cannot
    /// return during this call.
    #[inline]
    pub unsafe fn revive(self, py: Python<'_>) -> Option<Object<'_>> {
        let stub = self.0.as_ptr();
        // SAFETY: the caller promises that the memory is still the stub's.
        unsafe {
            #[cfg(Py_GIL_DISABLED)]
            return (ffi::PyUnstable_TryIncRef(stub) != 0).then(|| Bound::from_owned_ptr(py, stub));
            #[cfg(not(Py_GIL_DISABLED))]
            return (ffi::Py_REFCNT(stub) > 0).then(|| Bound::from_borrowed_ptr(py, stub));
        }
    }
}

/// Makes a stub type whose instances have `trailing` bytes after the header, or the size that
/// they inherit if that is zero.
pub fn define<'py, O: Owner>(
    name: &'static CStr,
    bases: &Bound<'py, PyTuple>,
    trailing: usize,
) -> PyResult<Bound<'py, PyType>> {
    let mut slots = [
        ffi::PyType_Slot {
            slot: ffi::Py_tp_dealloc,
            pfunc: deallocate::<O> as *mut c_void,
        },
        ffi::PyType_Slot::default(),
    ];
    let mut spec = ffi::PyType_Spec {
        name: name.as_ptr(),
        basicsize: if trailing == 0 {
            0
        } else {
            (HEADER_BYTES + trailing) as _
        },
        itemsize: 0,
        flags: (ffi::Py_TPFLAGS_DEFAULT | ffi::Py_TPFLAGS_BASETYPE | ffi::Py_TPFLAGS_IMMUTABLETYPE)
            as _,
        slots: slots.as_mut_ptr(),
    };
    // SAFETY: the slots end with an empty one, and the name, which CPython may keep, is static.
    unsafe {
        let made = ffi::PyType_FromSpecWithBases(&mut spec, bases.as_ptr());
        Ok(Bound::from_owned_ptr_or_err(bases.py(), made)?.cast_into_unchecked())
    }
}

/// The builtin type that lays out instances of `class`.
unsafe fn builtin_base(py: Python<'_>, class: *mut ffi::PyTypeObject) -> *mut ffi::PyTypeObject {
    // SAFETY: the caller passes a live type.
    if unsafe { ffi::PyType_FastSubclass(class, ffi::Py_TPFLAGS_BASE_EXC_SUBCLASS) } != 0 {
        <PyException as pyo3::PyTypeInfo>::type_object_raw(py)
    } else {
        &raw mut ffi::PyBaseObject_Type
    }
}

/// Checks that [`allocate`] can make instances of a subclass of `root`, which [`define`] made, and
/// sees to it that the owner hears of their deaths.
pub fn admit<O: Owner>(class: &Bound<'_, PyType>, root: &Bound<'_, PyType>) -> PyResult<()> {
    let (py, pointer) = (class.py(), class.as_type_ptr());
    // SAFETY: the types are alive, and a heap type has a base. A class statement gave any type
    // that does not descend from `root` the collector's header, which `free` expects.
    unsafe {
        let (mut base, mut is_told) = (pointer, false);
        while ffi::PyType_HasFeature(base, ffi::Py_TPFLAGS_HEAPTYPE) != 0 {
            let is_defined = ffi::PyType_IsSubtype(base, root.as_type_ptr()) != 0
                && ffi::PyType_HasFeature(base, ffi::Py_TPFLAGS_IMMUTABLETYPE) != 0;
            is_told |= is_defined;
            base = (*base).tp_base;
        }
        if ffi::PyType_IsSubtype(pointer, root.as_type_ptr()) == 0
            || base != builtin_base(py, pointer)
            || !(is_told || ffi::PyType_IS_GC(pointer) != 0)
        {
            return Err(PyTypeError::new_err(format!(
                "{} cannot derive from both a Java type and {}",
                class.name()?,
                CStr::from_ptr((*base).tp_name).to_string_lossy()
            )));
        }
        // A Python base that comes first lays the instance out, and so `deallocate` never runs.
        if !is_told {
            (*pointer).tp_free = Some(free::<O>);
        }
    }
    Ok(())
}

/// Shows the bytes that `layout` puts after the header of a stub.
///
/// # Safety
/// [`define`] must have made `layout`, with trailing bytes.
#[inline]
pub unsafe fn with_trailing<R>(
    stub: &Object<'_>,
    layout: &Bound<'_, PyType>,
    action: impl FnOnce(&mut [u8]) -> R,
) -> PyResult<R> {
    let layout_type = layout.as_type_ptr();
    // SAFETY: an instance of the layout has those bytes, and the critical section lends them to
    // one thread at a time.
    unsafe {
        if ffi::PyObject_TypeCheck(stub.as_ptr(), layout_type) == 0 {
            return Err(PyTypeError::new_err(format!("expected {}", layout.name()?)));
        }
        let length = (*layout_type).tp_basicsize as usize - HEADER_BYTES;
        let bytes = stub.as_ptr().cast::<u8>().add(HEADER_BYTES);
        Ok(with_critical_section(stub, || {
            action(std::slice::from_raw_parts_mut(bytes, length))
        }))
    }
}

/// A zeroed instance of `class`, made without running its `__new__` or `__init__`.
///
/// # Safety
/// [`define`] must have made `class`, or [`admit`] have passed it.
pub unsafe fn allocate<'py>(class: &Bound<'py, PyType>) -> PyResult<Object<'py>> {
    let (py, class) = (class.py(), class.as_type_ptr());
    // SAFETY: the base's constructor allocates through `class`, and sets up the base's own fields.
    // `object` has none but a dict.
    unsafe {
        let base = builtin_base(py, class);
        let stub = if base == &raw mut ffi::PyBaseObject_Type && (*class).tp_dictoffset == 0 {
            ffi::PyType_GenericAlloc(class, 0)
        } else {
            let new = (*base).tp_new.expect("builtins have a constructor");
            new(class, PyTuple::empty(py).as_ptr(), ptr::null_mut())
        };
        let stub = Bound::from_owned_ptr_or_err(py, stub)?;
        make_revivable(&stub);
        Ok(stub)
    }
}

/// Lets [`Address::revive`] work on an instance of a class that was admitted.
#[inline]
pub fn make_revivable(_stub: &Object<'_>) {
    #[cfg(Py_GIL_DISABLED)]
    // SAFETY: the caller owns a reference.
    unsafe {
        ffi::PyUnstable_EnableTryIncRef(_stub.as_ptr())
    };
}

unsafe extern "C" fn deallocate<O: Owner>(stub: *mut ffi::PyObject) {
    // SAFETY: CPython calls this attached, once, on an instance of a heap type, which owns a
    // reference to that type.
    unsafe {
        let (py, class) = (Python::assume_attached(), ffi::Py_TYPE(stub));
        O::forget(py, Address(NonNull::new_unchecked(stub)));
        (*builtin_base(py, class))
            .tp_dealloc
            .expect("builtins have a destructor")(stub);
        ffi::Py_DECREF(class.cast());
    }
}

unsafe extern "C" fn free<O: Owner>(stub: *mut c_void) {
    // SAFETY: CPython calls this attached, once, on an object that has the collector's header.
    unsafe {
        let address = Address(NonNull::new_unchecked(stub.cast()));
        O::forget(Python::assume_attached(), address);
        ffi::PyObject_GC_Del(stub);
    }
}
