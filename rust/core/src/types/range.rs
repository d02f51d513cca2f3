//! `range`: its start, stop and step. One that needs more than an `i64` for each stays in Python.

use pyo3::types::{PyRange, PyRangeMethods};

use crate::prelude::*;

type_map_entry!(RANGE for Core {
    type_name: "range",
    py_type: ("builtins", "range"),
    jy_class: "dev.jynx.PyRange",
    jy_codec: Some("PyRange.Codec"),
    flags: Flags::SYNC_ON_INIT,
} sync { jy_init, py_init });

fn jy_init<'py>(crossing: &mut Crossing<'py>, object: &Object<'py>, _: Want) -> Result<bool> {
    let range = object.cast::<PyRange>()?;
    let (Ok(start), Ok(stop), Ok(step)) = (range.start(), range.stop(), range.step()) else {
        return Ok(false);
    };
    crossing.frame.put([start, stop, step].map(|n| n as i64))?;
    Ok(true)
}

fn py_init<'py>(crossing: &mut Crossing<'py>, _: Incoming<'py>) -> Result<Object<'py>> {
    let [start, stop, step] = crossing.input.get::<[i64; 3]>()?;
    Ok(crossing
        .py
        .get_type::<PyRange>()
        .call1((start, stop, step))?)
}
