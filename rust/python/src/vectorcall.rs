//! Makes objects and classes callable by vectorcall, which PyO3 does not offer.

use std::ffi::c_ulong;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicIsize, AtomicPtr, Ordering};
use std::{ptr, slice};

use pyo3::exceptions::PySystemError;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::Object;

/// What a call runs.
pub trait Callable {
    /// `keywords` is whether any argument was given by name. Those are not in `arguments`.
    fn call<'py>(
        callee: &Object<'py>,
        arguments: &[Object<'py>],
        keywords: bool,
    ) -> PyResult<Object<'py>>;
}

/// The field through which CPython calls an object.
#[repr(transparent)]
pub struct Slot(ffi::vectorcallfunc);

impl Slot {
    pub fn of<C: Callable>() -> Self {
        Self(trampoline::<C>)
    }
}

unsafe extern "C" fn trampoline<C: Callable>(
    callee: *mut ffi::PyObject,
    arguments: *const *mut ffi::PyObject,
    count: usize,
    names: *mut ffi::PyObject,
) -> *mut ffi::PyObject {
    // SAFETY: CPython calls this attached, and lends the callee and `count` arguments. `Bound` is a
    // transparent object pointer.
    unsafe {
        Python::attach_unchecked(|py| {
            let arguments = match ffi::PyVectorcall_NARGS(count) as usize {
                0 => &[],
                count => slice::from_raw_parts(arguments.cast(), count),
            };
            let keywords = !names.is_null() && ffi::PyTuple_GET_SIZE(names) > 0;
            let callee = Borrowed::from_ptr(py, callee);
            let error =
                match catch_unwind(AssertUnwindSafe(|| C::call(&callee, arguments, keywords))) {
                    Ok(Ok(result)) => return result.into_ptr(),
                    Ok(Err(error)) => error,
                    Err(_) => PySystemError::new_err("Jynx panicked, which is a bug in Jynx"),
                };
            error.restore(py);
            ptr::null_mut()
        })
    }
}

/// # Safety
/// The type must be alive, and ready for what the flags promise.
unsafe fn add_flags(class: *mut ffi::PyTypeObject, flags: c_ulong) {
    // SAFETY: the field is a `c_ulong`, or an atomic of the same layout.
    unsafe { jynx_os::AtomicULong::from_ptr((&raw mut (*class).tp_flags).cast()) }
        .fetch_or(flags, Ordering::Release);
}

/// Has CPython call every object of `sample`'s type through its slot, and pass a receiver without
/// making a bound method.
///
/// # Safety
/// `slot` must be a field of `sample` that each instance of its type has, and no other thread may
/// be using that type.
pub unsafe fn enable_method(sample: &Object<'_>, slot: &Slot) {
    let class = sample.get_type_ptr();
    // SAFETY: the caller's promises.
    unsafe {
        (*class).tp_vectorcall_offset = (ptr::from_ref(slot).addr() - sample.as_ptr().addr()) as _;
        add_flags(
            class,
            ffi::Py_TPFLAGS_HAVE_VECTORCALL | ffi::Py_TPFLAGS_METHOD_DESCRIPTOR,
        );
    }
}

/// Has a call of `class` run `C`, in place of its metaclass's `__call__`. Subclasses do not
/// inherit this.
pub(crate) fn set_constructor<C: Callable>(class: &Bound<'_, PyType>) {
    let (metaclass, class) = (class.as_any().get_type_ptr(), class.as_type_ptr());
    // SAFETY: a metaclass inherits the offset of this field from `type`. Its flag is only written
    // for its first class, and a class whose field is empty is called as before. A thread that
    // makes a call meanwhile sees each word whole, and may take either way.
    unsafe {
        AtomicPtr::<()>::from_ptr((&raw mut (*class).tp_vectorcall).cast())
            .store(trampoline::<C> as *mut (), Ordering::Release);
        if ffi::PyType_HasFeature(metaclass, ffi::Py_TPFLAGS_HAVE_VECTORCALL) == 0 {
            AtomicIsize::from_ptr(&raw mut (*metaclass).tp_vectorcall_offset)
                .store(ffi::PyType_Type.tp_vectorcall_offset, Ordering::Release);
            add_flags(metaclass, ffi::Py_TPFLAGS_HAVE_VECTORCALL);
        }
    }
}
