//! The buffer protocol, from the consumer's side and from the exporter's.

use std::ffi::{CStr, CString, c_int, c_void};
use std::ptr;

use jynx_logic::shape;
use pyo3::exceptions::PyBufferError;
use pyo3::prelude::*;
use pyo3::types::PyMemoryView;
use pyo3::{PyTraverseError, PyVisit, ffi};

use crate::Object;

/// Where an exporter's items are. The memory stays there for as long as `keeper` lives.
pub struct View<'py> {
    /// A `memoryview` that no Python code has, and so none can release.
    pub keeper: Object<'py>,
    /// Of the item whose indexes are all zero.
    pub address: usize,
    /// The `struct` module's code for an item.
    pub format: Vec<u8>,
    pub item_bytes: usize,
    pub is_read_only: bool,
    /// The length and the stride of each dimension.
    pub axes: Vec<[i64; 2]>,
}

/// The exporter's items side by side in C order: its own, or else a copy of them.
pub fn contiguous<'py>(exporter: &Object<'py>) -> PyResult<Object<'py>> {
    // SAFETY: the thread is attached, and the function gives a new reference or an error.
    unsafe {
        let view = ffi::PyMemoryView_GetContiguous(exporter.as_ptr(), ffi::PyBUF_READ, b'C' as _);
        Bound::from_owned_ptr_or_err(exporter.py(), view)
    }
}

impl<'py> View<'py> {
    pub fn of(exporter: &Object<'py>) -> PyResult<Self> {
        let keeper = PyMemoryView::from(exporter)?.into_any();
        let mut raw = ffi::Py_buffer::new();
        // SAFETY: the thread is attached. A filled view has a format, and a length and a stride for
        // each dimension, because they were asked for. It has no suboffsets, because they were not.
        unsafe {
            if ffi::PyObject_GetBuffer(keeper.as_ptr(), &mut raw, ffi::PyBUF_RECORDS_RO) != 0 {
                return Err(PyErr::fetch(exporter.py()));
            }
            let axis = |at| [*raw.shape.add(at) as i64, *raw.strides.add(at) as i64];
            let view = Self {
                keeper,
                address: raw.buf.expose_provenance(),
                format: CStr::from_ptr(raw.format).to_bytes().to_vec(),
                item_bytes: raw.itemsize as usize,
                is_read_only: raw.readonly != 0,
                axes: (0..raw.ndim as usize).map(axis).collect(),
            };
            ffi::PyBuffer_Release(&mut raw);
            Ok(view)
        }
    }
}

/// Whether the object's type has the protocol. It may still refuse, as an array of dates does.
pub fn is_exporter(object: &Object<'_>) -> bool {
    // SAFETY: the thread is attached, and the function cannot fail.
    unsafe { ffi::PyObject_CheckBuffer(object.as_ptr()) != 0 }
}

/// Keeps a [`Block`]'s memory alive.
pub trait Lender: Send + Sync {
    /// Shows Python's collector the objects that it holds.
    fn traverse(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError>;
}

/// Items side by side.
pub struct Memory<'a> {
    pub address: usize,
    pub count: usize,
    /// The `struct` module's code for an item.
    pub format: &'a str,
    pub item_bytes: usize,
    pub is_read_only: bool,
}

/// What a view of a Java array or buffer holds on to.
#[pyclass(frozen, name = "JavaMemory", module = "jynx")]
pub struct Block {
    address: usize,
    format: CString,
    item_bytes: isize,
    total_bytes: isize,
    is_read_only: bool,
    shape: Vec<isize>,
    strides: Vec<isize>,
    lender: Box<dyn Lender>,
}

impl Block {
    /// Exports the items in C order. It fails unless the shape has exactly that many.
    ///
    /// # Safety
    /// The memory must be as described until the lender is dropped.
    pub unsafe fn new(
        memory: &Memory<'_>,
        shape: Vec<isize>,
        lender: Box<dyn Lender>,
    ) -> PyResult<Self> {
        let bytes = memory.count.saturating_mul(memory.item_bytes);
        let strides = shape::strides(&shape, memory.item_bytes, bytes).ok_or_else(|| {
            PyBufferError::new_err(format!(
                "The shape {shape:?} does not fit {} items.",
                memory.count
            ))
        })?;
        Ok(Self {
            address: memory.address,
            format: CString::new(memory.format)?,
            item_bytes: memory.item_bytes as isize,
            total_bytes: bytes as isize,
            is_read_only: memory.is_read_only,
            shape,
            strides,
            lender,
        })
    }

    /// Answers a consumer's request.
    ///
    /// # Safety
    /// `view` must be writable, and `owner` must keep this block alive.
    unsafe fn export(
        &self,
        owner: Object<'_>,
        view: *mut ffi::Py_buffer,
        flags: c_int,
    ) -> PyResult<()> {
        let wants = |request| flags & request == request;
        let numbers_if = |request, numbers: &[isize]| match wants(request) {
            true => numbers.as_ptr().cast_mut(),
            false => ptr::null_mut(),
        };
        // SAFETY: the caller's promise. A refusal must leave the view without an owner.
        let view = unsafe {
            view.write(ffi::Py_buffer::new());
            &mut *view
        };
        if wants(ffi::PyBUF_WRITABLE) && self.is_read_only {
            return Err(PyBufferError::new_err("This Java buffer is read-only."));
        }
        if wants(ffi::PyBUF_F_CONTIGUOUS) && self.shape.iter().filter(|it| **it > 1).count() > 1 {
            return Err(PyBufferError::new_err("This Java buffer is in C order."));
        }
        view.buf = ptr::with_exposed_provenance_mut(self.address);
        view.obj = owner.into_ptr();
        view.len = self.total_bytes;
        view.itemsize = self.item_bytes;
        view.readonly = self.is_read_only.into();
        view.shape = numbers_if(ffi::PyBUF_ND, &self.shape);
        view.strides = numbers_if(ffi::PyBUF_STRIDES, &self.strides);
        view.ndim = if wants(ffi::PyBUF_ND) {
            self.shape.len() as _
        } else {
            1
        };
        if wants(ffi::PyBUF_FORMAT) {
            view.format = self.format.as_ptr().cast_mut();
        }
        Ok(())
    }
}

#[pymethods]
impl Block {
    unsafe fn __getbuffer__(
        this: Bound<'_, Self>,
        view: *mut ffi::Py_buffer,
        flags: c_int,
    ) -> PyResult<()> {
        // SAFETY: CPython passes a view to fill, and this object is the block.
        unsafe { this.get().export(this.clone().into_any(), view, flags) }
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.lender.traverse(visit)
    }
}

/// Finds the object that exports on another's behalf.
pub trait Delegate {
    fn exporter_for<'py>(object: &Object<'py>) -> PyResult<Object<'py>>;
}

/// Makes a class without fields, which gives its subclasses the buffer protocol.
pub fn define_mixin<'py, D: Delegate>(
    py: Python<'py>,
    name: &'static CStr,
) -> PyResult<Object<'py>> {
    let slot = |slot, pfunc| ffi::PyType_Slot { slot, pfunc };
    let mut slots = [
        slot(ffi::Py_bf_getbuffer, get_buffer::<D> as *mut c_void),
        slot(ffi::Py_bf_releasebuffer, release_buffer as *mut c_void),
        ffi::PyType_Slot::default(),
    ];
    let mut spec = ffi::PyType_Spec {
        name: name.as_ptr(),
        basicsize: 0,
        itemsize: 0,
        flags: (ffi::Py_TPFLAGS_DEFAULT | ffi::Py_TPFLAGS_BASETYPE) as _,
        slots: slots.as_mut_ptr(),
    };
    // SAFETY: the slots end with an empty one, and the name, which CPython may keep, is static.
    unsafe { Bound::from_owned_ptr_or_err(py, ffi::PyType_FromSpec(&mut spec)) }
}

unsafe extern "C" fn get_buffer<D: Delegate>(
    object: *mut ffi::PyObject,
    view: *mut ffi::Py_buffer,
    flags: c_int,
) -> c_int {
    // SAFETY: CPython calls this attached, with a live object and a view to fill.
    Python::attach(|py| unsafe {
        match D::exporter_for(&Borrowed::from_ptr(py, object)) {
            Ok(exporter) => ffi::PyObject_GetBuffer(exporter.as_ptr(), view, flags),
            Err(error) => {
                (*view).obj = ptr::null_mut();
                error.restore(py);
                -1
            }
        }
    })
}

/// Without this slot NumPy takes the memory for the object's own, and lets go of the view.
extern "C" fn release_buffer(_: *mut ffi::PyObject, _: *mut ffi::Py_buffer) {}

/// A `bytearray` of `length` bytes that are not zeroed first, and their address.
///
/// # Safety
/// All of them must be written before anything reads the array.
pub unsafe fn blank_bytearray(py: Python<'_>, length: usize) -> PyResult<(Object<'_>, usize)> {
    // SAFETY: the thread is attached, and a null source asks for uninitialised bytes.
    unsafe {
        let array = ffi::PyByteArray_FromStringAndSize(ptr::null(), length as _);
        let array = Bound::from_owned_ptr_or_err(py, array)?;
        let address = ffi::PyByteArray_AsString(array.as_ptr()).expose_provenance();
        Ok((array, address))
    }
}
