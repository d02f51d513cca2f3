//! The bytes after a stub's header, which mirror fields of its object.

use pyo3::exceptions::PyTypeError;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::sync::critical_section::with_critical_section;
use pyo3::types::PyType;

use super::{builtin_base, is_defined};
use crate::Object;
use crate::layout::{HEADER_BYTES, basic_size};

pub struct Trailing<'a, 'py> {
    stub: &'a Object<'py>,
    length: usize,
}

impl<'a, 'py> Trailing<'a, 'py> {
    /// The bytes that `layout` gives its instances. [`super::define`] must have made it.
    #[inline]
    pub fn of(stub: &'a Object<'py>, layout: &Bound<'_, PyType>) -> PyResult<Self> {
        let class = layout.as_type_ptr();
        // SAFETY: the object and the type are alive.
        let fits = unsafe {
            ffi::PyObject_TypeCheck(stub.as_ptr(), class) != 0
                && builtin_base(stub.py(), class) == &raw mut ffi::PyBaseObject_Type
        };
        if !(fits && is_defined(layout)) {
            return Err(PyTypeError::new_err(format!("expected {}", layout.name()?)));
        }
        let length = basic_size(layout) - HEADER_BYTES;
        Ok(Self { stub, length })
    }

    #[inline]
    pub fn length(&self) -> usize {
        self.length
    }

    #[inline]
    pub fn equals(&self, bytes: &[u8]) -> bool {
        self.with(|held| held == bytes)
    }

    /// # Panics
    /// Unless the lengths are the same, as for [`Trailing::write`].
    #[inline]
    pub fn read(&self, target: &mut [u8]) {
        self.with(|held| target.copy_from_slice(held));
    }

    pub fn to_vec(&self) -> Vec<u8> {
        self.with(|held| held.to_vec())
    }

    #[inline]
    pub fn write(&self, bytes: &[u8]) {
        self.with(|held| held.copy_from_slice(bytes));
    }

    #[inline]
    fn with<R>(&self, action: impl FnOnce(&mut [u8]) -> R) -> R {
        // SAFETY: the stub has these bytes. The critical section lends them to one thread at a time,
        // and the actions above only copy or compare.
        with_critical_section(self.stub, || unsafe {
            let first = self.stub.as_ptr().cast::<u8>().add(HEADER_BYTES);
            action(std::slice::from_raw_parts_mut(first, self.length))
        })
    }
}
