//! The native types that lay stubs out, and the bytes that a partly mirrored stub holds.
//!
//! Java writes those bytes after each mention of such an object, and mentions it again in the reply
//! to a call that it took part in.

use std::ffi::CStr;

use jynx_python::stub::{self, Trailing};
use jynx_typemap::TmeIndex;
use pyo3::exceptions::PyException;
use pyo3::types::{PyTuple, PyType};

use crate::buffers;
use crate::prelude::*;
use crate::runtime::Runtime;
use crate::types::{TME_INDEX_JAVA_ARRAY, TME_INDEX_JAVA_OBJECT};

pub(super) fn install(native: &Bound<'_, PyModule>, runtime: &Runtime) -> PyResult<()> {
    let py = native.py();
    let bases = PyTuple::new(py, [py.get_type::<PyAny>()])?;
    let object = stub::define(c"jynx.JavaObject", &bases, 0)?;
    let bases = PyTuple::new(py, [object.clone(), py.get_type::<PyException>()])?;
    let throwable = stub::define(c"jynx.JavaThrowable", &bases, 0)?;
    let length = runtime
        .registry
        .entry(TME_INDEX_JAVA_ARRAY)?
        .truncate_trailing;
    let array = stub::define(c"jynx.JavaArray", &PyTuple::new(py, [&object])?, length)?;
    native.add("JavaThrowable", throwable)?;
    native.add("JavaArray", array)?;
    native.add("JavaObject", object)
}

/// `JavaObject`, which every stub is an instance of.
pub(super) fn root<'py>(py: Python<'py>, runtime: &Runtime) -> Result<Bound<'py, PyType>> {
    runtime.registry.py_type(py, TME_INDEX_JAVA_OBJECT)
}

/// The bytes that an entry mirrors, which must be `TRUNCATED`.
#[inline]
pub fn mirrored_bytes<'a, 'py>(
    runtime: &Runtime,
    stub: &'a Object<'py>,
    index: TmeIndex,
) -> Result<Trailing<'a, 'py>> {
    let layout = runtime.registry.py_type(stub.py(), index)?;
    Ok(Trailing::of(stub, &layout)?)
}

/// Whether the bytes that Java wrote differ from the stub's. It reads past them if they do not.
pub fn jy_check(crossing: &mut Crossing<'_>, mirror: &Mirror) -> Result<bool> {
    let mut input = crossing.input.clone();
    let stub = mirror.object.bind(crossing.py);
    let held = mirrored_bytes(crossing.runtime, stub, mirror.index())?;
    let changed = !held.equals(input.bytes(held.length())?);
    if !changed {
        crossing.input = input;
    }
    Ok(changed)
}

pub fn jy2py(crossing: &mut Crossing<'_>, mirror: &mut Mirror) -> Result<()> {
    let stub = mirror.object.bind(crossing.py);
    let held = mirrored_bytes(crossing.runtime, stub, mirror.index())?;
    held.write(crossing.input.bytes(held.length())?);
    Ok(())
}

/// Brings a stub that just crossed up to date, if its entry asks for that.
#[inline]
pub(super) fn refresh<'py>(
    crossing: &mut Crossing<'py>,
    stub: &Object<'py>,
    index: TmeIndex,
) -> Result<()> {
    let entry = crossing.runtime.registry.entry(index)?;
    if entry.flags.contains(Flags::SYNC_ON_CROSSING)
        && let (Some(jy_check), Some(jy2py)) = (entry.sync.jy_check, entry.sync.jy2py)
    {
        let mut mirror = Mirror::of_stub(stub, index);
        if jy_check(crossing, &mirror)? {
            jy2py(crossing, &mut mirror)?;
        }
    }
    if index == TME_INDEX_JAVA_ARRAY && crossing.runtime.copies.any() {
        buffers::arrived(&crossing.runtime.copies, stub)?;
    }
    Ok(())
}

/// Makes the type of stubs that are the header and this many bytes.
pub fn define_layout<'py>(
    py: Python<'py>,
    runtime: &Runtime,
    name: &'static CStr,
    trailing: usize,
) -> Result<Bound<'py, PyType>> {
    let bases = PyTuple::new(py, [root(py, runtime)?])?;
    Ok(stub::define(name, &bases, trailing)?)
}
