//! `slice`: its three bounds as items. One with a bound that is no `int` or `None` keeps its
//! identity.

use pyo3::intern;
use pyo3::types::{PyInt, PySlice};

use crate::prelude::*;

type_map_entry!(SLICE for Core {
    type_name: "slice",
    py_type: ("builtins", "slice"),
    jy_class: "dev.jynx.PySlice",
    jy_codec: Some("PySlice.Codec"),
    flags: Flags::SYNC_ON_INIT,
} sync { jy_init, py_init });

fn jy_init<'py>(crossing: &mut Crossing<'py>, object: &Object<'py>, _: Want) -> Result<bool> {
    let py = crossing.py;
    let bounds = [
        object.getattr(intern!(py, "start"))?,
        object.getattr(intern!(py, "stop"))?,
        object.getattr(intern!(py, "step"))?,
    ];
    let is_plain = |bound: &Object<'_>| bound.is_none() || bound.is_exact_instance_of::<PyInt>();
    if !bounds.iter().all(is_plain) {
        return Ok(false);
    }
    crossing.write_items(&bounds, Want::Value).map(|()| true)
}

fn py_init<'py>(crossing: &mut Crossing<'py>, _: Incoming<'py>) -> Result<Object<'py>> {
    let bounds = crossing.read_items()?;
    Ok(crossing.py.get_type::<PySlice>().call1(bounds)?)
}
