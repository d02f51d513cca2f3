//! Memory that both sides use: Java's arrays and direct buffers in Python, and Arrow's arrays.

mod arrow;
mod changes;
mod heap;
pub mod natives;

use std::ffi::c_int;
use std::slice::from_ref;

use jynx_python::buffer::{Block, Delegate, define_mixin};
use jynx_python::exception::finalise;
use pyo3::{PyTraverseError, PyVisit, ffi};

use self::heap::HeapCopy;
pub use self::heap::{any_views, around_method, around_upcall, arrived, writing_back};
use crate::global::RUNTIME;
use crate::java::ask;
use crate::prelude::*;
use crate::runtime::Runtime;
use crate::wire::Upcall;

pub fn install(native: &Bound<'_, PyModule>) -> PyResult<()> {
    let mixin = define_mixin::<JavaMemory>(native.py(), c"jynx.JavaBuffer")?;
    native.add("JavaBuffer", mixin)?;
    native.add_function(wrap_pyfunction!(shaped_view, native)?)?;
    arrow::install(native)
}

enum Owner {
    /// The stub of a direct buffer, which keeps the buffer from Java's collector.
    Direct(Py<PyAny>),
    Arena(#[allow(dead_code, reason = "it is held until it is dropped")] ArenaHold),
    Heap(#[allow(dead_code, reason = "it is held for its memory")] HeapCopy),
}

/// The stub of a buffer whose arena cannot be closed until this is dropped.
struct ArenaHold(&'static Runtime, Py<PyAny>);

impl Drop for ArenaHold {
    fn drop(&mut self) {
        finalise(|py| {
            ask(self.0, Upcall::ReleaseMemory, from_ref(self.1.bind(py)))?;
            Ok(())
        });
    }
}

/// What a view of a Java array or buffer holds on to.
#[pyclass(frozen, module = "jynx")]
struct JavaMemory {
    block: Block,
    owner: Owner,
}

impl JavaMemory {
    fn of<'py>(
        runtime: &'static Runtime,
        stub: &Object<'py>,
        shape: Option<Vec<isize>>,
    ) -> Result<Object<'py>> {
        let py = stub.py();
        let described = ask(runtime, Upcall::DescribeMemory, from_ref(stub))?;
        let (format, item_bytes, count, is_read_only, direct, is_held): (
            String,
            usize,
            usize,
            _,
            _,
            _,
        ) = described.extract()?;
        let (address, owner) = match direct {
            Some(address) if is_held => (
                address,
                Owner::Arena(ArenaHold(runtime, stub.clone().unbind())),
            ),
            Some(address) => (address, Owner::Direct(stub.clone().unbind())),
            None => {
                let copy = HeapCopy::of(runtime, stub, &format, count, item_bytes)?;
                (copy.address(), Owner::Heap(copy))
            }
        };
        let shape = shape.unwrap_or_else(|| vec![count as isize]);
        let block = Block::new(address, &format, item_bytes, shape, is_read_only)?;
        Ok(Bound::new(py, Self { block, owner })?.into_any())
    }
}

impl Delegate for JavaMemory {
    fn exporter_for<'py>(stub: &Object<'py>) -> PyResult<Object<'py>> {
        Ok(Self::of(&RUNTIME, stub, None)?)
    }
}

#[pymethods]
impl JavaMemory {
    unsafe fn __getbuffer__(
        this: Bound<'_, Self>,
        view: *mut ffi::Py_buffer,
        flags: c_int,
    ) -> PyResult<()> {
        // SAFETY: CPython passes a view to fill, and this object holds the block and its owner.
        unsafe {
            this.get()
                .block
                .export(this.clone().into_any(), view, flags)
        }
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        match &self.owner {
            Owner::Direct(stub) => visit.call(stub),
            // A hold's buffer must outlive any cycle that its view is in, to be released.
            Owner::Arena(_) | Owner::Heap(_) => Ok(()),
        }
    }
}

/// For `Py.shaped`, which has checked the shape against the buffer's length.
#[pyfunction]
fn shaped_view<'py>(stub: &Object<'py>, shape: Vec<isize>) -> Result<Object<'py>> {
    Ok(pyo3::types::PyMemoryView::from(&JavaMemory::of(&RUNTIME, stub, Some(shape))?)?.into_any())
}
