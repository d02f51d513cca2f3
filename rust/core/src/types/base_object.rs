//! Every Python object that no other entry takes.

use crate::prelude::*;

type_map_entry!(BASE_OBJECT for Core {
    type_name: "object",
    py_type: ("builtins", "object"),
    jy_sources: &["dev.jynx.PyObject", "dev.jynx.internal.crossing.Marker"],
    jy_codec: Some("BaseObjectCodec"),
});
