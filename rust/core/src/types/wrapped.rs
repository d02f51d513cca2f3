//! Types whose state stays in Python, behind a peer that forwards every operation.

use crate::prelude::*;

type_map_entry!(MODULE for Core {
    type_name: "module",
    py_type: ("types", "ModuleType"),
});

type_map_entry!(BASE_EXCEPTION for Core {
    type_name: "BaseException",
    py_type: ("builtins", "BaseException"),
});
