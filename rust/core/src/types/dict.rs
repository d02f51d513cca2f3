//! `dict`: Python's own is wrapped, and Java's `Map` is mirrored as a real one.
//!
//! A mirror's items are its keys and values in turn.

use jynx_python::sequence::holds_exactly;
use pyo3::types::{PyDict, PyTuple};

use crate::crossing::require_distinct;
use crate::prelude::*;

type_map_entry!(DICT for Core {
    type_name: "dict",
    py_type: ("builtins", "dict"),
    jy_class: "dev.jynx.PyDict",
    jy_subclass: Some("dev.jynx.PyDictCPeer"),
    jy_sources: &["java.util.Map"],
    jy_codec: Some("DictCodec"),
    flags: Flags::SYNC_ON_INIT.union(Flags::SYNC_ON_CHANGE),
} sync { py_init, jy2py, py_check, py2jy });

fn py_init<'py>(crossing: &mut Crossing<'py>, _: Incoming<'py>) -> Result<Object<'py>> {
    Ok(PyDict::new(crossing.py).into_any())
}

fn jy2py(crossing: &mut Crossing<'_>, mirror: &mut Mirror) -> Result<()> {
    let items = crossing.read_pairs()?;
    let dict = mirror.object.bind(crossing.py).cast::<PyDict>()?;
    dict.clear();
    for (count, [key, value]) in (1..).zip(items.as_slice().as_chunks().0) {
        require_distinct(key, dict.set_item(key, value).map(|()| dict.len() == count))?;
    }
    mirror.snapshot = items.unbind();
    Ok(())
}

fn py_check(crossing: &mut Crossing<'_>, mirror: &Mirror) -> Result<bool> {
    let dict = mirror.object.bind(crossing.py).cast::<PyDict>()?;
    let before = mirror.snapshot.bind(crossing.py).as_slice();
    Ok(!holds_exactly(dict, before.as_chunks().0))
}

fn py2jy(crossing: &mut Crossing<'_>, mirror: &mut Mirror) -> Result<()> {
    let dict = mirror.object.bind(crossing.py).cast::<PyDict>()?.copy()?;
    let items: Vec<_> = dict.iter().flat_map(<[_; 2]>::from).collect();
    crossing.write_edit(mirror, PyTuple::new(crossing.py, items)?, 2)
}
