//! `list`: Python's own stays there, and its peer can read the length in place. Java's `List`
//! is mirrored as a real one.

use jynx_python::layout::HEADER_BYTES;
use jynx_python::sequence::holds_items;
use pyo3::ffi::PyVarObject;
use pyo3::types::PyList;

use crate::prelude::*;

#[doc(alias = "java:Offsets.LIST_LENGTH")]
const LENGTH: usize = 0;
const _: () = assert!(std::mem::offset_of!(PyVarObject, ob_size) == HEADER_BYTES + LENGTH);

type_map_entry!(LIST for Core {
    type_name: "list",
    py_type: ("builtins", "list"),
    jy_class: "dev.jynx.PyList",
    jy_sources: &["java.util.List"],
    jy_codec: Some("ListCodec"),
    truncate_trailing: LENGTH + size_of::<isize>(),
    flags: Flags::SYNC_ON_INIT.union(Flags::SYNC_ON_CHANGE),
} sync { py_init, jy2py, py_check, py2jy });

fn py_init<'py>(crossing: &mut Crossing<'py>, _: Incoming<'py>) -> Result<Object<'py>> {
    Ok(PyList::empty(crossing.py).into_any())
}

fn jy2py(crossing: &mut Crossing<'_>, mirror: &mut Mirror) -> Result<()> {
    let items = crossing.read_items()?;
    mirror
        .object
        .bind(crossing.py)
        .cast::<PyList>()?
        .set_slice(0, usize::MAX, &items)?;
    mirror.snapshot = items.unbind();
    Ok(())
}

fn py_check(crossing: &mut Crossing<'_>, mirror: &Mirror) -> Result<bool> {
    let before = mirror.snapshot.bind(crossing.py).as_slice();
    Ok(!holds_items(mirror.object.bind(crossing.py), before))
}

fn py2jy(crossing: &mut Crossing<'_>, mirror: &mut Mirror) -> Result<()> {
    let items = mirror.object.bind(crossing.py).cast::<PyList>()?.to_tuple();
    crossing.write_edit(mirror, items, 1)
}
