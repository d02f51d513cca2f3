//! The native half of `jynx-arrow`: arrays of the Arrow C data interface, in their capsules.
//!
//! Arrow Java's own exports call JNI from their release callbacks, which is fatal on the stack that
//! Python runs on. These call Java as any Python code does.

use std::ffi::{CStr, c_void};
use std::ptr;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::Object;
use crate::exception::finalise;

const ARRAY: &CStr = c"arrow_array";
const SCHEMA: &CStr = c"arrow_schema";

pub fn install(native: &Bound<'_, PyModule>) -> PyResult<()> {
    native.add_function(wrap_pyfunction!(arrow_array, native)?)?;
    native.add_function(wrap_pyfunction!(arrow_address, native)?)?;
    native.add_function(wrap_pyfunction!(arrow_is_sliced, native)?)
}

/// `struct ArrowArray`. A consumer moves one by copying it and clearing `release`.
#[repr(C)]
struct Array {
    length: i64,
    null_count: i64,
    offset: i64,
    n_buffers: i64,
    n_children: i64,
    buffers: *const usize,
    children: *const *mut Array,
    dictionary: *mut Array,
    release: Option<unsafe extern "C" fn(*mut Array)>,
    private_data: *mut c_void,
}

// SAFETY: the interface lets any thread release an array.
unsafe impl Send for Array {}

impl Drop for Array {
    fn drop(&mut self) {
        if let Some(release) = self.release {
            // SAFETY: an array that has its callback is neither moved nor released.
            unsafe { release(self) }
        }
    }
}

/// A Java `Runnable` that gives the memory back, once no array uses it.
struct Lender(Py<PyAny>);

impl Drop for Lender {
    fn drop(&mut self) {
        let runnable = &mut self.0;
        finalise(|py| {
            // Dropped here, where the thread is attached.
            let runnable = std::mem::replace(runnable, py.None());
            runnable.call_method0(py, "run").map(drop)
        });
    }
}

/// What an array's pointers lead to.
struct Parts {
    buffers: Vec<usize>,
    children: Vec<Array>,
    child_pointers: Vec<*mut Array>,
    dictionary: Option<Box<Array>>,
    _lender: Arc<Lender>,
}

unsafe extern "C" fn release(array: *mut Array) {
    // SAFETY: the array is one of `build`'s, and is released once.
    unsafe {
        (*array).release = None;
        drop(Box::from_raw((*array).private_data.cast::<Parts>()));
    }
}

/// A node is a length, a count of nulls, the addresses of buffers, child nodes, and a dictionary's.
fn build(node: &Object<'_>, lender: &Arc<Lender>) -> PyResult<Array> {
    let (length, null_count, buffers, children, dictionary): (_, _, _, Vec<_>, Option<_>) =
        node.extract()?;
    let child = |node: Object<'_>| build(&node, lender);
    let parts = Box::leak(Box::new(Parts {
        buffers,
        children: children.into_iter().map(child).collect::<PyResult<_>>()?,
        child_pointers: Vec::new(),
        dictionary: dictionary.map(child).transpose()?.map(Box::new),
        _lender: lender.clone(),
    }));
    parts.child_pointers = parts.children.iter_mut().map(ptr::from_mut).collect();
    Ok(Array {
        length,
        null_count,
        offset: 0,
        n_buffers: parts.buffers.len() as i64,
        n_children: parts.children.len() as i64,
        buffers: parts.buffers.as_ptr(),
        children: parts.child_pointers.as_ptr(),
        dictionary: (parts.dictionary.as_deref_mut()).map_or(ptr::null_mut(), ptr::from_mut),
        release: Some(release),
        private_data: ptr::from_mut(parts).cast(),
    })
}

#[pyfunction]
fn arrow_array<'py>(node: &Object<'py>, give_back: Py<PyAny>) -> PyResult<Bound<'py, PyCapsule>> {
    PyCapsule::new_with_value(node.py(), build(node, &Arc::new(Lender(give_back)))?, ARRAY)
}

/// Where the struct in a capsule of an array or a schema is.
#[pyfunction]
fn arrow_address(capsule: &Bound<'_, PyCapsule>) -> PyResult<usize> {
    let name = if capsule.is_valid_checked(Some(SCHEMA)) {
        SCHEMA
    } else {
        ARRAY
    };
    Ok(capsule
        .pointer_checked(Some(name))?
        .as_ptr()
        .expose_provenance())
}

/// Whether any part of the array starts at an offset, which Arrow Java would ignore.
#[pyfunction]
fn arrow_is_sliced(capsule: &Bound<'_, PyCapsule>) -> PyResult<bool> {
    let mut pending = vec![
        capsule
            .pointer_checked(Some(ARRAY))?
            .as_ptr()
            .cast::<Array>(),
    ];
    while let Some(next) = pending.pop() {
        // SAFETY: a capsule of this name holds an array, whose pointers are good until its release.
        unsafe {
            if let Some(array) = next.as_ref().filter(|array| array.release.is_some()) {
                if array.offset != 0 {
                    return Ok(true);
                }
                pending.extend((0..array.n_children as usize).map(|at| *array.children.add(at)));
                pending.push(array.dictionary);
            }
        }
    }
    Ok(false)
}
