//! `None` is `null`.

use crate::prelude::*;

type_map_entry!(NONE for Core {
    type_name: "NoneType",
    py_type: ("types", "NoneType"),
    jy_class: "java.lang.Void",
    jy_codec: Some("NoneCodec"),
    flags: Flags::SYNC_ON_INIT,
} sync { jy_init, py_init });

#[inline]
fn jy_init<'py>(_: &mut Crossing<'py>, _: &Object<'py>, _: Want) -> Result<bool> {
    Ok(true)
}

#[inline]
fn py_init<'py>(crossing: &mut Crossing<'py>, _: Incoming<'py>) -> Result<Object<'py>> {
    Ok(crossing.py.None().into_bound(crossing.py))
}
