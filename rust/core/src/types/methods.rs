//! Bound methods and the three descriptors: the arguments of their constructors, as items.
//!
//! Java's fields become a real object, which C can read by macro. One that Python made crosses
//! as a handle, because it may have attributes and an identity that its fields do not tell.

use crate::prelude::*;

type_map_entry!(METHOD for Core {
    type_name: "method",
    py_type: ("types", "MethodType"),
    jy_class: "dev.jynx.PyMethod",
    flags: Flags::SYNC_ON_INIT,
} sync { py_init });

type_map_entry!(CLASS_METHOD for Core {
    type_name: "classmethod",
    py_type: ("builtins", "classmethod"),
    jy_class: "dev.jynx.PyClassMethod",
    flags: Flags::SYNC_ON_INIT,
} sync { py_init });

type_map_entry!(STATIC_METHOD for Core {
    type_name: "staticmethod",
    py_type: ("builtins", "staticmethod"),
    jy_class: "dev.jynx.PyStaticMethod",
    flags: Flags::SYNC_ON_INIT,
} sync { py_init });

type_map_entry!(PROPERTY for Core {
    type_name: "property",
    py_type: ("builtins", "property"),
    jy_class: "dev.jynx.PyProperty",
    flags: Flags::SYNC_ON_INIT,
} sync { py_init });

fn py_init<'py>(crossing: &mut Crossing<'py>, incoming: Incoming<'py>) -> Result<Object<'py>> {
    let fields = crossing.read_items()?;
    let class = crossing
        .runtime
        .registry
        .py_type(crossing.py, incoming.index)?;
    Ok(class.call1(fields)?)
}
