//! The buffer protocol, from the consumer's side.

use std::ffi::CStr;
use std::ptr::NonNull;

use pyo3::ffi;
use pyo3::prelude::*;

use crate::Object;

/// A read-only view of an exporter's memory, released on drop.
pub struct View<'py> {
    // Boxed because an exporter may point the struct at itself.
    raw: Box<ffi::Py_buffer>,
    py: Python<'py>,
}

impl<'py> View<'py> {
    /// None if the object exports no buffer, as an array of dates does not.
    pub fn of(exporter: &Object<'py>) -> Option<Self> {
        let py = exporter.py();
        // SAFETY: the thread is attached, and a view is only kept if CPython filled it.
        unsafe {
            if ffi::PyObject_CheckBuffer(exporter.as_ptr()) == 0 {
                return None;
            }
            let mut raw = Box::new(ffi::Py_buffer::new());
            if ffi::PyObject_GetBuffer(exporter.as_ptr(), &mut *raw, ffi::PyBUF_FULL_RO) != 0 {
                ffi::PyErr_Clear();
                return None;
            }
            Some(Self { raw, py })
        }
    }

    /// The `struct` module's code for an item.
    pub fn format(&self) -> &[u8] {
        if self.raw.format.is_null() {
            return b"B";
        }
        // SAFETY: the format is a C string that lives as long as the view.
        unsafe { CStr::from_ptr(self.raw.format) }.to_bytes()
    }

    pub fn dimensions(&self) -> usize {
        self.raw.ndim as usize
    }

    pub fn item_bytes(&self) -> usize {
        self.raw.itemsize as usize
    }

    pub fn total_bytes(&self) -> usize {
        self.raw.len as usize
    }

    /// Copies the items in C order, whatever their strides.
    ///
    /// # Safety
    /// `target` must have room for [`View::total_bytes`].
    pub unsafe fn copy_to(&mut self, target: NonNull<u8>) -> PyResult<()> {
        let (length, view) = (self.raw.len, &raw mut *self.raw);
        // SAFETY: the view is live, and the caller gave the room.
        match unsafe { ffi::PyBuffer_ToContiguous(target.as_ptr().cast(), view, length, b'C' as _) }
        {
            0 => Ok(()),
            _ => Err(PyErr::fetch(self.py)),
        }
    }
}

impl Drop for View<'_> {
    fn drop(&mut self) {
        // SAFETY: the view was filled by `of`, and `py` shows that the thread is attached.
        unsafe { ffi::PyBuffer_Release(&mut *self.raw) }
    }
}

/// A `bytearray` of `length` bytes that are not zeroed first, and their address.
///
/// The caller writes them all before Python code gets the array.
pub fn blank_bytearray(py: Python<'_>, length: usize) -> PyResult<(Object<'_>, usize)> {
    // SAFETY: the thread is attached, and a null source asks for uninitialised bytes.
    unsafe {
        let array = ffi::PyByteArray_FromStringAndSize(std::ptr::null(), length as _);
        let array = Bound::from_owned_ptr_or_err(py, array)?;
        let address = ffi::PyByteArray_AsString(array.as_ptr()).expose_provenance();
        Ok((array, address))
    }
}
