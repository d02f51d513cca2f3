//! `tuple`: a count and the items, if they are few and plain. Any other keeps its identity.

use pyo3::types::{PyBool, PyFloat, PyInt, PyString, PyTuple};

use crate::prelude::*;

type_map_entry!(TUPLE for Core {
    type_name: "tuple",
    py_type: ("builtins", "tuple"),
    jy_class: "dev.jynx.PyTuple",
    jy_subclass: Some("dev.jynx.PyTupleCPeer"),
    jy_codec: Some("PyTuple.Codec"),
    flags: Flags::SYNC_ON_INIT,
} sync { jy_init, py_init });

const MAX_CARRIED_ITEMS: usize = 16;

pub fn is_scalar(item: &Object<'_>) -> bool {
    item.is_exact_instance_of::<PyInt>()
        || item.is_exact_instance_of::<PyFloat>()
        || item.is_exact_instance_of::<PyString>()
        || item.is_exact_instance_of::<PyBool>()
        || item.is_none()
}

fn jy_init<'py>(crossing: &mut Crossing<'py>, object: &Object<'py>, _: Want) -> Result<bool> {
    let items = object.cast_exact::<PyTuple>().map(Bound::as_slice);
    match items {
        Ok(items) if items.len() <= MAX_CARRIED_ITEMS && items.iter().all(is_scalar) => {
            crossing.write_items(items, Want::Value).map(|()| true)
        }
        _ => Ok(false),
    }
}

fn py_init<'py>(crossing: &mut Crossing<'py>, _: Incoming<'py>) -> Result<Object<'py>> {
    Ok(crossing.read_items()?.into_any())
}
