//! `uuid.UUID`: the high and the low half of its 128 bits.

use pyo3::intern;
use pyo3::types::IntoPyDict;

use crate::prelude::*;

type_map_entry!(UUID for Core {
    type_name: "uuid.UUID",
    py_type: ("uuid", "UUID"),
    jy_class: "java.util.UUID",
    jy_sources: &["java.util.UUID"],
    jy_codec: Some("UuidCodec"),
    flags: Flags::SYNC_ON_INIT,
} sync { jy_init, py_init });

fn jy_init<'py>(crossing: &mut Crossing<'py>, object: &Object<'py>, want: Want) -> Result<bool> {
    let py = crossing.py;
    // Java has no place for `is_safe`, so an object that is only held stays where that is known.
    if want == Want::Object {
        let safety = object.getattr(intern!(py, "is_safe"))?;
        if !safety
            .getattr(intern!(py, "value"))
            .is_ok_and(|value| value.is_none())
        {
            return Ok(false);
        }
    }
    let bits: u128 = object.getattr(intern!(py, "int"))?.extract()?;
    crossing.frame.put([(bits >> 64) as u64, bits as u64])?;
    Ok(true)
}

fn py_init<'py>(crossing: &mut Crossing<'py>, incoming: Incoming<'py>) -> Result<Object<'py>> {
    let py = crossing.py;
    let [high, low] = crossing.input.get::<[u64; 2]>()?.map(u128::from);
    let bits = [(intern!(py, "int"), high << 64 | low)].into_py_dict(py)?;
    let class = crossing.runtime.registry.py_type(py, incoming.index)?;
    Ok(class.call((), Some(&bits))?)
}
