//! The entries of the converters that applications register in Java.
//!
//! Such an entry's content is the object itself, as a plain peer, for Java's converter to read.

use jynx_typemap::{SyncFunctions, TmeIndex};
use pyo3::types::PyType;

use crate::global::RUNTIME;
use crate::prelude::*;
use crate::registry::{Entry, Found};
use crate::types::TME_INDEX_BASE_OBJECT;

const CODEC: &str = "Converter.Codec";

pub fn install(native: &Bound<'_, PyModule>) -> PyResult<()> {
    native.add_function(wrap_pyfunction!(entry_index, native)?)?;
    native.add_function(wrap_pyfunction!(is_converter, native)?)?;
    native.add_function(wrap_pyfunction!(register_converter, native)?)
}

fn jy_init<'py>(crossing: &mut Crossing<'py>, object: &Object<'py>, want: Want) -> Result<bool> {
    if want == Want::Object {
        return Ok(false);
    }
    let plain = Found {
        index: TME_INDEX_BASE_OBJECT,
        exact: true,
    };
    crossing.write_peer(plain, object).map(|()| true)
}

/// The entry for exactly this type, if it has one.
#[pyfunction]
fn entry_index(class: &Bound<'_, PyType>) -> Result<Option<TmeIndex>> {
    let found = RUNTIME.registry.find_type(class)?;
    Ok(found.exact.then_some(found.index))
}

#[pyfunction]
fn is_converter(index: TmeIndex) -> Result<bool> {
    Ok(RUNTIME.registry.entry(index)?.jy_codec == Some(CODEC))
}

/// Adds an entry under a name that no other has, and returns its index.
#[pyfunction]
fn register_converter(name: String, class: &Bound<'_, PyType>) -> Result<TmeIndex> {
    let name: &'static str = name.leak();
    let entry = Entry {
        type_name: name,
        py_type: ("jynx._native", name),
        jy_codec: Some(CODEC),
        sync: SyncFunctions {
            jy_init: Some(jy_init),
            ..SyncFunctions::NONE
        },
        ..Entry::DEFAULTS
    };
    RUNTIME.registry.add(entry, class)
}
