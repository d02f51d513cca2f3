//! Native types whose instances stand for objects of the host.
//!
//! A stub does not point to its object: a [`Table`] keeps that by address, and is told when the stub
//! dies. So a stub's memory is the header and its mirrored bytes, and it can also be an exception.

mod table;
mod trailing;

use std::ffi::{CStr, c_int, c_void};
use std::ptr::{self, NonNull};

use pyo3::exceptions::{PyException, PyOSError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType, PyWeakrefReference};
use pyo3::{PyTypeInfo, ffi};

pub use self::table::{Entry, Table};
pub use self::trailing::Trailing;
use crate::Object;
use crate::layout::{HEADER_BYTES, basic_size};
use crate::vectorcall::{self, Callable};

/// Where a stub is. It owns no reference.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Address(NonNull<ffi::PyObject>);

// SAFETY: the pointer is only followed by `revive`, which needs an attached thread.
unsafe impl Send for Address {}
// SAFETY: as for `Send`.
unsafe impl Sync for Address {}

impl Address {
    #[inline]
    pub fn of(stub: &Object<'_>) -> Self {
        Self(NonNull::new(stub.as_ptr()).expect("an object is not null"))
    }

    /// A new reference, unless the stub has begun to die.
    ///
    /// # Safety
    /// [`make_revivable`] must have been given the object, and its memory must not be freed before
    /// this returns.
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
/// they inherit if that is zero. A base is `object`, a stub type or, with no such bytes, `Exception`.
pub fn define<'py>(
    name: &'static CStr,
    bases: &Bound<'py, PyTuple>,
    trailing: usize,
) -> PyResult<Bound<'py, PyType>> {
    // Any other base would have fields, or a destructor, that `deallocate` knows nothing of.
    let py = bases.py();
    let is_known = |base: Object<'py>| {
        base.cast::<PyType>().is_ok_and(|base| match trailing {
            0 => is_defined(base) || base.is(py.get_type::<PyException>()),
            _ => is_defined(base) && basic_size(base) == HEADER_BYTES,
        }) || base.is(py.get_type::<PyAny>())
    };
    if !bases.iter().all(is_known) || trailing > c_int::MAX as usize - HEADER_BYTES {
        return Err(PyTypeError::new_err("a stub type cannot have this layout"));
    }
    let mut slots = [
        ffi::PyType_Slot {
            slot: ffi::Py_tp_dealloc,
            pfunc: deallocate as *mut c_void,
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
    unsafe {
        if ffi::PyType_FastSubclass(class, ffi::Py_TPFLAGS_BASE_EXC_SUBCLASS) == 0 {
            return &raw mut ffi::PyBaseObject_Type;
        }
        // `OSError` has fields of its own, so no type that `define` made is its instances' base.
        let os_error = PyOSError::type_object_raw(py);
        match ffi::PyType_IsSubtype(class, os_error) {
            0 => PyException::type_object_raw(py),
            _ => os_error,
        }
    }
}

/// True also for a builtin such as `FileNotFoundError`, which adds nothing to its base.
unsafe fn is_laid_out_as(class: *mut ffi::PyTypeObject, base: *mut ffi::PyTypeObject) -> bool {
    // SAFETY: the caller passes live types.
    unsafe {
        class == base
            || ((*class).tp_basicsize == (*base).tp_basicsize
                && ffi::PyType_FastSubclass(class, ffi::Py_TPFLAGS_BASE_EXC_SUBCLASS) != 0)
    }
}

/// Whether [`define`] made the type.
#[inline]
fn is_defined(class: &Bound<'_, PyType>) -> bool {
    // SAFETY: the type is alive, and its destructor never changes.
    unsafe { has_stub_destructor(class.as_type_ptr()) }
}

#[inline]
unsafe fn has_stub_destructor(class: *mut ffi::PyTypeObject) -> bool {
    // SAFETY: the caller passes a live type.
    unsafe { (*class).tp_dealloc }
        .is_some_and(|own| ptr::fn_addr_eq(own, deallocate as ffi::destructor))
}

/// A type whose instances are stubs: the table hears of their deaths.
#[derive(Clone)]
#[repr(transparent)]
pub struct Class<'py>(Bound<'py, PyType>);

impl<'py> Class<'py> {
    /// For a type that [`define`] made.
    #[inline]
    pub fn defined(class: Bound<'py, PyType>) -> PyResult<Self> {
        match is_defined(&class) {
            true => Ok(Self(class)),
            false => Err(PyTypeError::new_err("this is not a type of Java objects")),
        }
    }

    /// For a subclass of `root`, which [`define`] made.
    pub fn admit(class: Bound<'py, PyType>, root: &Bound<'_, PyType>) -> PyResult<Self> {
        let (py, pointer) = (class.py(), class.as_type_ptr());
        // SAFETY: the types are alive, and a heap type has a base. `free` is only given to a type
        // whose instances have the collector's header.
        unsafe {
            let (mut base, mut is_told) = (pointer, false);
            while ffi::PyType_HasFeature(base, ffi::Py_TPFLAGS_HEAPTYPE) != 0 {
                is_told |= has_stub_destructor(base);
                base = (*base).tp_base;
            }
            if ffi::PyType_IsSubtype(pointer, root.as_type_ptr()) == 0
                || !is_laid_out_as(base, builtin_base(py, pointer))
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
                (*pointer).tp_free = Some(free);
            }
        }
        Ok(Self(class))
    }

    /// A zeroed instance, made without running `__new__` or `__init__`.
    pub fn allocate(&self) -> PyResult<Stub<'py>> {
        let (py, class) = (self.0.py(), self.0.as_type_ptr());
        // SAFETY: the base's constructor allocates through `class`, and sets up the base's own
        // fields. `object` has none but a dict.
        let stub = unsafe {
            let base = builtin_base(py, class);
            let stub = if base == &raw mut ffi::PyBaseObject_Type && (*class).tp_dictoffset == 0 {
                ffi::PyType_GenericAlloc(class, 0)
            } else {
                let new = (*base).tp_new.expect("builtins have a constructor");
                new(class, PyTuple::empty(py).as_ptr(), ptr::null_mut())
            };
            Bound::from_owned_ptr_or_err(py, stub)?
        };
        make_revivable(&stub);
        Ok(Stub(stub))
    }

    /// Has a call of this class, and of no subclass, run `C`.
    pub fn set_constructor<C: Constructor>(&self) {
        struct Constructing<C>(C);

        impl<C: Constructor> Callable for Constructing<C> {
            #[inline(always)]
            fn call<'py>(
                class: &Object<'py>,
                arguments: &[Object<'py>],
                keywords: bool,
            ) -> PyResult<Object<'py>> {
                // SAFETY: only a `Class` is given this callable, and both are an object's pointer.
                let class = unsafe { &*ptr::from_ref(class).cast::<Class<'py>>() };
                C::construct(class, arguments, keywords)
            }
        }
        vectorcall::set_constructor::<Constructing<C>>(&self.0);
    }

    #[inline]
    pub fn as_type(&self) -> &Bound<'py, PyType> {
        &self.0
    }

    pub fn into_any(self) -> Object<'py> {
        self.0.into_any()
    }

    pub fn downgrade(&self) -> PyResult<WeakClass> {
        Ok(WeakClass(PyWeakrefReference::new(&self.0)?.unbind()))
    }
}

/// What a call of a [`Class`] runs. See [`Callable`].
pub trait Constructor {
    fn construct<'py>(
        class: &Class<'py>,
        arguments: &[Object<'py>],
        keywords: bool,
    ) -> PyResult<Object<'py>>;
}

/// Dropping it runs no Python code.
pub struct WeakClass(Py<PyWeakrefReference>);

impl WeakClass {
    #[inline]
    pub fn upgrade<'py>(&self, py: Python<'py>) -> Option<Class<'py>> {
        Some(Class(self.0.bind(py).upgrade()?.cast_into().ok()?))
    }
}

/// An instance of a [`Class`].
pub struct Stub<'py>(Object<'py>);

impl<'py> Stub<'py> {
    /// For an instance that Python code made. See [`Class::admit`].
    pub fn adopt(object: Object<'py>, root: &Bound<'_, PyType>) -> PyResult<Self> {
        Class::admit(object.get_type(), root)?;
        make_revivable(&object);
        Ok(Self(object))
    }

    #[inline]
    pub fn as_any(&self) -> &Object<'py> {
        &self.0
    }

    #[inline]
    pub fn into_any(self) -> Object<'py> {
        self.0
    }
}

/// Lets [`Address::revive`] work on the object.
#[inline]
pub fn make_revivable(_stub: &Object<'_>) {
    #[cfg(Py_GIL_DISABLED)]
    // SAFETY: the caller owns a reference.
    unsafe {
        ffi::PyUnstable_EnableTryIncRef(_stub.as_ptr())
    };
}

/// Its address tells the types that [`define`] made, so there must be only one copy of it.
#[inline(never)]
unsafe extern "C" fn deallocate(stub: *mut ffi::PyObject) {
    // SAFETY: CPython calls this attached, once, on an instance of a heap type, which owns a
    // reference to that type.
    unsafe {
        let (py, class) = (Python::assume_attached(), ffi::Py_TYPE(stub));
        table::forget(py, Address(NonNull::new_unchecked(stub)));
        (*builtin_base(py, class))
            .tp_dealloc
            .expect("builtins have a destructor")(stub);
        ffi::Py_DECREF(class.cast());
    }
}

unsafe extern "C" fn free(stub: *mut c_void) {
    // SAFETY: CPython calls this attached, once, on an object that has the collector's header.
    unsafe {
        let address = Address(NonNull::new_unchecked(stub.cast()));
        table::forget(Python::assume_attached(), address);
        ffi::PyObject_GC_Del(stub);
    }
}
