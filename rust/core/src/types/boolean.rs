//! `bool`: one byte.

use pyo3::types::PyBool;

use crate::prelude::*;

type_map_entry!(BOOL for Core {
    type_name: "bool",
    py_type: ("builtins", "bool"),
    jy_class: "java.lang.Boolean",
    jy_sources: &["java.lang.Boolean"],
    jy_codec: Some("BoolCodec"),
    flags: Flags::SYNC_ON_INIT,
} sync { jy_init, py_init });

#[inline]
fn jy_init<'py>(crossing: &mut Crossing<'py>, object: &Object<'py>, _: Want) -> Result<bool> {
    crossing
        .frame
        .put(u8::from(object.cast::<PyBool>()?.is_true()))?;
    Ok(true)
}

#[inline]
fn py_init<'py>(crossing: &mut Crossing<'py>, _: Incoming<'py>) -> Result<Object<'py>> {
    Ok(PyBool::new(crossing.py, crossing.input.get::<u8>()? != 0)
        .to_owned()
        .into_any())
}
