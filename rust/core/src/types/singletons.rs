//! `Ellipsis` and `NotImplemented`: the tag says it all.

use crate::prelude::*;

type_map_entry!(ELLIPSIS for Core {
    type_name: "ellipsis",
    py_type: ("types", "EllipsisType"),
    jy_class: "dev.jynx.PySingleton",
    jy_codec: Some("PySingleton.Codec"),
    flags: Flags::SYNC_ON_INIT,
} sync { jy_init, py_init: ellipsis });

type_map_entry!(NOT_IMPLEMENTED for Core {
    type_name: "NotImplementedType",
    py_type: ("types", "NotImplementedType"),
    jy_class: "dev.jynx.PySingleton",
    jy_codec: Some("PySingleton.Codec"),
    flags: Flags::SYNC_ON_INIT,
} sync { jy_init, py_init: not_implemented });

fn jy_init<'py>(_: &mut Crossing<'py>, _: &Object<'py>, _: Want) -> Result<bool> {
    Ok(true)
}

fn ellipsis<'py>(crossing: &mut Crossing<'py>, _: Incoming<'py>) -> Result<Object<'py>> {
    Ok(crossing.py.Ellipsis().into_bound(crossing.py))
}

fn not_implemented<'py>(crossing: &mut Crossing<'py>, _: Incoming<'py>) -> Result<Object<'py>> {
    Ok(crossing.py.NotImplemented().into_bound(crossing.py))
}
