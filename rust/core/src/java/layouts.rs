//! The native types that lay stubs out, and the bytes that a partly mirrored stub holds.
//!
//! Java writes those bytes after each mention of such an object, and mentions it again in the reply
//! to a call that it took part in.

use std::ffi::{CStr, CString};

use jynx_python::stub;
use jynx_typemap::{SyncFunctions, TmeIndex};
use pyo3::exceptions::PyException;
use pyo3::types::{PyTuple, PyType};

use super::{Stubs, read_stub, write_stub};
use crate::buffers;
use crate::prelude::*;
use crate::registry::Entry;
use crate::runtime::RUNTIME;
use crate::types::{TME_INDEX_JAVA_ARRAY, TME_INDEX_JAVA_OBJECT};

pub(super) fn install(native: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = native.py();
    let bases = PyTuple::new(py, [py.get_type::<PyAny>()])?;
    let object = stub::define::<Stubs>(c"jynx.JavaObject", &bases, 0)?;
    let bases = PyTuple::new(py, [object.clone(), py.get_type::<PyException>()])?;
    let throwable = stub::define::<Stubs>(c"jynx.JavaThrowable", &bases, 0)?;
    let length = RUNTIME
        .registry
        .entry(TME_INDEX_JAVA_ARRAY)?
        .truncate_trailing;
    let array = stub::define::<Stubs>(c"jynx.JavaArray", &PyTuple::new(py, [&object])?, length)?;
    native.add("JavaThrowable", throwable)?;
    native.add("JavaArray", array)?;
    native.add("JavaObject", object)?;
    native.add_function(wrap_pyfunction!(layout_of, native)?)?;
    native.add_function(wrap_pyfunction!(array_length, native)?)?;
    native.add_function(wrap_pyfunction!(register_layout, native)?)
}

/// `JavaObject`, which every stub is an instance of.
pub(super) fn root(py: Python<'_>) -> Result<Bound<'_, PyType>> {
    layout_of(py, TME_INDEX_JAVA_OBJECT)
}

#[pyfunction]
fn layout_of(py: Python<'_>, index: TmeIndex) -> Result<Bound<'_, PyType>> {
    RUNTIME.registry.py_type(py, index)
}

/// Shows the bytes that an entry mirrors, which must be `TRUNCATED`.
pub fn with_mirrored<R>(
    stub: &Object<'_>,
    index: TmeIndex,
    action: impl FnOnce(&mut [u8]) -> R,
) -> Result<R> {
    let layout = layout_of(stub.py(), index)?;
    // SAFETY: the type of each entry that gets here came from `stub::define`.
    Ok(unsafe { stub::with_trailing(stub, &layout, action) }?)
}

#[pyfunction]
fn array_length(array: &Object<'_>) -> Result<isize> {
    with_mirrored(array, TME_INDEX_JAVA_ARRAY, |length| {
        bytemuck::pod_read_unaligned(length)
    })
}

/// Whether the bytes that Java wrote differ from the stub's. It reads past them if they do not.
pub fn jy_check(crossing: &mut Crossing<'_>, mirror: &Mirror) -> Result<bool> {
    let mut input = crossing.input.clone();
    let stub = mirror.object.bind(crossing.py);
    let changed = with_mirrored(stub, mirror.index(), |held| {
        input.bytes(held.len()).map(|sent| sent != held)
    })??;
    if !changed {
        crossing.input = input;
    }
    Ok(changed)
}

pub fn jy2py(crossing: &mut Crossing<'_>, mirror: &mut Mirror) -> Result<()> {
    let stub = mirror.object.bind(crossing.py);
    Ok(with_mirrored(stub, mirror.index(), |held| {
        let sent = crossing.input.bytes(held.len());
        sent.map(|sent| held.copy_from_slice(sent))
    })??)
}

/// Brings a stub that just crossed up to date, if its entry asks for that.
#[inline]
pub(super) fn refresh<'py>(
    crossing: &mut Crossing<'py>,
    stub: &Object<'py>,
    index: TmeIndex,
) -> Result<()> {
    let entry = RUNTIME.registry.entry(index)?;
    if entry.flags.contains(Flags::SYNC_ON_CROSSING)
        && let (Some(jy_check), Some(jy2py)) = (entry.sync.jy_check, entry.sync.jy2py)
    {
        let mut mirror = Mirror::of_stub(stub, index);
        if jy_check(crossing, &mirror)? {
            jy2py(crossing, &mut mirror)?;
        }
    }
    if index == TME_INDEX_JAVA_ARRAY && buffers::any_views() {
        buffers::arrived(stub)?;
    }
    Ok(())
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
        flags: Flags::INIT_SUBCLASSES | Flags::TRUNCATED | Flags::SYNC_ON_CROSSING,
        sync: SyncFunctions {
            jy_init: Some(write_stub),
            py_init: Some(read_stub),
            jy_check: Some(jy_check),
            jy2py: Some(jy2py),
            ..SyncFunctions::NONE
        },
        ..Entry::DEFAULTS
    };
    let layout = define_layout(py, Box::leak(native_name.into()), trailing)?;
    RUNTIME.registry.add(entry, &layout)
}

/// Makes the type of stubs that are the header and this many bytes.
pub fn define_layout<'py>(
    py: Python<'py>,
    name: &'static CStr,
    trailing: usize,
) -> Result<Bound<'py, PyType>> {
    let bases = PyTuple::new(py, [root(py)?])?;
    Ok(stub::define::<Stubs>(name, &bases, trailing)?)
}
