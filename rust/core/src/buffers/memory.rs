//! Memory that Java vouches for: its buffers as Python's exporters, and new ones that it fills.

#![expect(unsafe_code, reason = "Java vouches for the memory")]

use std::slice::from_ref;

use jynx_python::buffer::{Block, Delegate, Lender, Memory, View, blank_bytearray, define_mixin};
use jynx_python::exception::finalise;
use pyo3::types::{PyInt, PyMemoryView};
use pyo3::{PyTraverseError, PyVisit, intern};

use super::heap::Share;
use crate::global::RUNTIME;
use crate::java::{ask, held_by};
use crate::prelude::*;
use crate::runtime::Runtime;
use crate::wire::Upcall;

pub fn install(native: &Bound<'_, PyModule>) -> PyResult<()> {
    let mixin = define_mixin::<JavaBuffer>(native.py(), c"jynx.JavaBuffer")?;
    native.add("JavaBuffer", mixin)?;
    native.add_function(wrap_pyfunction!(shaped_view, native)?)
}

enum Owner {
    /// The stub of a direct buffer, which keeps it from Java's collector, or a worker's fixed copy.
    Direct(Py<PyAny>),
    Arena(#[allow(dead_code, reason = "it is held until it is dropped")] ArenaHold),
    Heap(#[allow(dead_code, reason = "it is held for its memory")] Share),
}

impl Lender for Owner {
    fn traverse(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        match self {
            Self::Direct(stub) => visit.call(stub),
            // A hold's buffer must outlive any cycle that its view is in, to be released.
            Self::Arena(_) | Self::Heap(_) => Ok(()),
        }
    }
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

fn exporter<'py>(
    runtime: &'static Runtime,
    stub: &Object<'py>,
    shape: Option<Vec<isize>>,
) -> Result<Object<'py>> {
    let described = ask(runtime, Upcall::DescribeMemory, from_ref(stub))?;
    let (format, item_bytes, count, is_read_only, place, is_held): (
        String,
        usize,
        usize,
        _,
        Object<'_>,
        _,
    ) = described.extract()?;
    let (address, owner) = if place.is_instance_of::<PyInt>() {
        let buffer = stub.clone().unbind();
        let owner = match is_held {
            true => Owner::Arena(ArenaHold(runtime, buffer)),
            false => Owner::Direct(buffer),
        };
        (place.extract()?, owner)
    } else if place.is_instance_of::<PyMemoryView>() {
        (View::of(&place)?.address, Owner::Direct(place.unbind()))
    } else {
        let (host, copied) = (
            held_by(runtime, stub)?.host,
            if place.is_none() { stub } else { &place },
        );
        let share = Share::of(host, copied, &format, count, item_bytes)?;
        (share.address(), Owner::Heap(share))
    };
    let memory = Memory {
        address,
        count,
        format: &format,
        item_bytes,
        is_read_only,
    };
    let shape = shape.unwrap_or_else(|| vec![count as isize]);
    // SAFETY: Java has described the buffer or the array, and the owner holds that or its copy.
    let block = unsafe { Block::new(&memory, shape, Box::new(owner)) }?;
    Ok(Bound::new(stub.py(), block)?.into_any())
}

struct JavaBuffer;

impl Delegate for JavaBuffer {
    fn exporter_for<'py>(stub: &Object<'py>) -> PyResult<Object<'py>> {
        Ok(exporter(&RUNTIME, stub, None)?)
    }
}

/// For `Py.shaped`.
#[pyfunction]
fn shaped_view<'py>(stub: &Object<'py>, shape: Vec<isize>) -> Result<Object<'py>> {
    Ok(PyMemoryView::from(&exporter(&RUNTIME, stub, Some(shape))?)?.into_any())
}

/// Writes the address of new memory, and returns a typed view of it.
pub fn new_buffer<'py>(
    crossing: &mut Crossing<'py>,
    bytes: &Object<'py>,
    format: &Object<'py>,
) -> Result<Object<'py>> {
    let length = bytes.extract()?;
    // SAFETY: only Java gets the view, and it fills the memory before it hands that on.
    let (memory, address) = unsafe { blank_bytearray(crossing.py, length) }?;
    crossing.frame.put(address as u64)?;
    Ok(PyMemoryView::from(&memory)?.call_method1(intern!(crossing.py, "cast"), (format,))?)
}
