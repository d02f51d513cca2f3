//! `float`: its eight bytes.

use pyo3::types::PyFloat;

use crate::prelude::*;

type_map_entry!(FLOAT for Core {
    type_name: "float",
    py_type: ("builtins", "float"),
    jy_class: "java.lang.Double",
    jy_sources: &["java.lang.Double", "java.lang.Float"],
    jy_codec: Some("FloatCodec"),
    flags: Flags::SYNC_ON_INIT,
} sync { jy_init, py_init });

#[inline(always)]
fn jy_init<'py>(crossing: &mut Crossing<'py>, object: &Object<'py>, _: Want) -> Result<bool> {
    crossing.frame.put(object.cast::<PyFloat>()?.value())?;
    Ok(true)
}

#[inline(always)]
fn py_init<'py>(crossing: &mut Crossing<'py>, _: Incoming<'py>) -> Result<Object<'py>> {
    Ok(PyFloat::new(crossing.py, crossing.input.get()?).into_any())
}
