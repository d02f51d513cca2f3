//! `complex`: its real and its imaginary part.

use pyo3::types::PyComplex;

use crate::prelude::*;

type_map_entry!(COMPLEX for Core {
    type_name: "complex",
    py_type: ("builtins", "complex"),
    jy_class: "dev.jynx.PyComplex",
    jy_codec: Some("PyComplex.Codec"),
    flags: Flags::SYNC_ON_INIT,
} sync { jy_init, py_init });

fn jy_init<'py>(crossing: &mut Crossing<'py>, object: &Object<'py>, _: Want) -> Result<bool> {
    let number = object.cast::<PyComplex>()?;
    crossing.frame.put([number.real(), number.imag()])?;
    Ok(true)
}

fn py_init<'py>(crossing: &mut Crossing<'py>, _: Incoming<'py>) -> Result<Object<'py>> {
    let [real, imag] = crossing.input.get()?;
    Ok(PyComplex::from_doubles(crossing.py, real, imag).into_any())
}
