//! The functions of `jynx._native` with which the `jynx` package builds Java's classes.

use std::ffi::CString;

use jynx_python::stub::Class;
use jynx_typemap::{SyncFunctions, TmeIndex};
use pyo3::types::{PyTuple, PyType};

use super::iterator;
use super::layouts::{self, define_layout, jy_check, jy2py, mirrored_bytes};
use super::method::{self, Constructor};
use super::stubs::{held_by, read_stub, write_stub};
use crate::global::RUNTIME;
use crate::prelude::*;
use crate::registry::Entry;
use crate::runtime::Runtime;
use crate::types::TME_INDEX_JAVA_ARRAY;
use crate::wire::Upcall;

pub fn install(native: &Bound<'_, PyModule>, runtime: &'static Runtime) -> PyResult<()> {
    runtime.stubs.install();
    layouts::install(native, runtime)?;
    method::install(native)?;
    iterator::install(native)?;
    native.add_function(wrap_pyfunction!(ask, native)?)?;
    native.add_function(wrap_pyfunction!(holds_java_object, native)?)?;
    native.add_function(wrap_pyfunction!(known_type, native)?)?;
    native.add_function(wrap_pyfunction!(remember_type, native)?)?;
    native.add_function(wrap_pyfunction!(new_half, native)?)?;
    native.add_function(wrap_pyfunction!(layout_of, native)?)?;
    native.add_function(wrap_pyfunction!(array_length, native)?)?;
    native.add_function(wrap_pyfunction!(register_layout, native)?)
}

#[pyfunction]
#[pyo3(signature = (op, *operands))]
fn ask<'py>(op: usize, operands: &Bound<'py, PyTuple>) -> Result<Object<'py>> {
    let op = *Upcall::ALL.get(op).ok_or_else(Error::malformed)?;
    method::ask(&RUNTIME, op, operands.as_slice())
}

#[pyfunction]
fn holds_java_object(stub: &Object<'_>) -> bool {
    RUNTIME.stubs.find(stub).is_some()
}

#[pyfunction]
fn known_type<'py>(view: &Object<'py>, number: u32) -> Result<Option<Object<'py>>> {
    let host = held_by(&RUNTIME, view)?.host;
    Ok(RUNTIME
        .classes
        .get(view.py(), host.id, number)
        .map(Class::into_any))
}

/// Takes a type that was just made. Returns it, or the one that another thread made first.
#[pyfunction]
fn remember_type<'py>(
    view: &Object<'py>,
    number: u32,
    class: Bound<'py, PyType>,
) -> Result<Object<'py>> {
    let host = held_by(&RUNTIME, view)?.host;
    let class = Class::admit(class, &layouts::root(view.py(), &RUNTIME)?)?;
    class.set_constructor::<Constructor>();
    Ok(RUNTIME.classes.add(host.id, number, class)?.into_any())
}

/// An instance of a Python subclass of a Java class. It holds its Java half once that has crossed.
#[pyfunction]
fn new_half<'py>(class: &Bound<'py, PyType>) -> Result<Object<'py>> {
    let class = Class::admit(class.clone(), &layouts::root(class.py(), &RUNTIME)?)?;
    Ok(class.allocate()?.into_any())
}

#[pyfunction]
fn layout_of(py: Python<'_>, index: TmeIndex) -> Result<Bound<'_, PyType>> {
    RUNTIME.registry.py_type(py, index)
}

#[pyfunction]
fn array_length(array: &Object<'_>) -> Result<isize> {
    let mut length = [0; size_of::<isize>()];
    mirrored_bytes(&RUNTIME, array, TME_INDEX_JAVA_ARRAY)?.read(&mut length);
    Ok(isize::from_ne_bytes(length))
}

/// Adds an entry for a Java class whose stubs mirror this many bytes, and returns its index.
#[pyfunction]
fn register_layout(py: Python<'_>, name: String, trailing: usize) -> Result<TmeIndex> {
    // The registry only grows, so what an entry names lives for good.
    let native_name = CString::new(format!("{name}_layout")).map_err(PyErr::from)?;
    let name: &'static str = name.leak();
    let entry = Entry {
        type_name: name,
        py_type: ("jynx._native", name),
        jy_class: name,
        jy_codec: Some("JavaObjectCodec"),
        truncate_trailing: trailing,
        flags: Flags::STUB | Flags::INIT_SUBCLASSES | Flags::TRUNCATED | Flags::SYNC_ON_CROSSING,
        sync: SyncFunctions {
            jy_init: Some(write_stub),
            py_init: Some(read_stub),
            jy_check: Some(jy_check),
            jy2py: Some(jy2py),
            ..SyncFunctions::NONE
        },
        ..Entry::DEFAULTS
    };
    let layout = define_layout(py, &RUNTIME, Box::leak(native_name.into()), trailing)?;
    RUNTIME.registry.add(entry, &layout)
}
