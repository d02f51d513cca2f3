//! Files. One of Python's stays there, and Java's stream gets one that forwards to it.

use crate::prelude::*;

type_map_entry!(FILE for Core {
    type_name: "io.IOBase",
    py_type: ("_io", "_IOBase"),
    jy_sources: &[
        "java.io.InputStream",
        "java.io.OutputStream",
        "java.io.Reader",
        "java.io.Writer",
    ],
    jy_codec: Some("FileCodec"),
});
