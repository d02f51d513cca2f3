//! `set` and `frozenset`: Java's peer reads `fill` and `used` in place. Java's `Set` is mirrored.

use jynx_python::layout::{HEADER_BYTES, SET_FILL, SET_USED};
use pyo3::types::{PyList, PySet, PyTuple};
use rustc_hash::FxHashSet;

use crate::crossing::require_distinct;
use crate::prelude::*;

#[doc(alias = "java:Offsets.SET_FILL")]
const FILL: usize = 0;
#[doc(alias = "java:Offsets.SET_USED")]
const USED: usize = 8;
const COUNT_BYTES: usize = USED + size_of::<isize>();
const _: () = assert!(SET_FILL == HEADER_BYTES + FILL && SET_USED == HEADER_BYTES + USED);

type_map_entry!(SET for Core {
    type_name: "set",
    py_type: ("builtins", "set"),
    jy_class: "dev.jynx.PySet",
    jy_sources: &["java.util.Set"],
    jy_codec: Some("SetCodec"),
    truncate_trailing: COUNT_BYTES,
    flags: Flags::SYNC_ON_INIT.union(Flags::SYNC_ON_CHANGE),
} sync { py_init, jy2py, py_check, py2jy });

type_map_entry!(FROZEN_SET for Core {
    type_name: "frozenset",
    py_type: ("builtins", "frozenset"),
    jy_class: "dev.jynx.PySet",
    truncate_trailing: COUNT_BYTES,
});

fn py_init<'py>(crossing: &mut Crossing<'py>, _: Incoming<'py>) -> Result<Object<'py>> {
    Ok(PySet::empty(crossing.py)?.into_any())
}

fn jy2py(crossing: &mut Crossing<'_>, mirror: &mut Mirror) -> Result<()> {
    let items = crossing.read_items()?;
    let set = mirror.object.bind(crossing.py).cast::<PySet>()?;
    set.clear();
    for (count, item) in (1..).zip(items.as_slice()) {
        require_distinct(item, set.add(item).map(|()| set.len() == count))?;
    }
    mirror.snapshot = items.unbind();
    Ok(())
}

/// `list` reads a set in one step, which another thread cannot interrupt. `tuple` does not. Without
/// a GIL that holds only for an exact set, which a mirror may cease to be at any time.
fn items<'py>(py: Python<'py>, mirror: &Mirror) -> Result<Bound<'py, PyTuple>> {
    let set = match cfg!(Py_GIL_DISABLED) {
        true => py.get_type::<PySet>().call1((&mirror.object,))?,
        false => mirror.object.bind(py).clone(),
    };
    let list = py.get_type::<PyList>().call1((set,))?;
    Ok(list.cast::<PyList>()?.to_tuple())
}

fn py_check(crossing: &mut Crossing<'_>, mirror: &Mirror) -> Result<bool> {
    let (before, now) = (
        mirror.snapshot.bind(crossing.py),
        items(crossing.py, mirror)?,
    );
    let known: FxHashSet<_> = before.as_slice().iter().map(Bound::as_ptr).collect();
    Ok(now.len() != before.len()
        || now
            .as_slice()
            .iter()
            .any(|item| !known.contains(&item.as_ptr())))
}

fn py2jy(crossing: &mut Crossing<'_>, mirror: &mut Mirror) -> Result<()> {
    crossing.write_edit(mirror, items(crossing.py, mirror)?, 1)
}
