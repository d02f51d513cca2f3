//! `type`: Java's peer reads the two sizes in place, and forwards the rest.

use jynx_python::layout::{HEADER_BYTES, TYPE_BASIC_SIZE, TYPE_ITEM_SIZE};

use crate::prelude::*;

#[doc(alias = "java:Offsets.TYPE_BASIC_SIZE")]
const BASIC_SIZE: usize = 16;
#[doc(alias = "java:Offsets.TYPE_ITEM_SIZE")]
const ITEM_SIZE: usize = 24;
const _: () = assert!(TYPE_BASIC_SIZE == HEADER_BYTES + BASIC_SIZE);
const _: () = assert!(TYPE_ITEM_SIZE == HEADER_BYTES + ITEM_SIZE);

type_map_entry!(TYPE for Core {
    type_name: "type",
    py_type: ("builtins", "type"),
    jy_class: "dev.jynx.PyType",
    truncate_trailing: ITEM_SIZE + size_of::<isize>(),
});
