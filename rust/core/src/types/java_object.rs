//! Java objects that no other entry converts: they stay in Java, behind a stub.

use crate::java::{jy_check, jy2py, read_stub, write_stub};
use crate::prelude::*;

type_map_entry!(JAVA_OBJECT for Core {
    type_name: "JavaObject",
    py_type: ("jynx._native", "JavaObject"),
    jy_class: "java.lang.Object",
    // Other threads change a concurrent collection at any time, so a mirror of it would be stale.
    jy_sources: &[
        "java.lang.Object",
        "java.util.concurrent.ConcurrentMap",
        "java.util.concurrent.ConcurrentHashMap.KeySetView",
        "java.util.concurrent.ConcurrentSkipListSet",
        "java.util.concurrent.CopyOnWriteArrayList",
        "java.util.concurrent.CopyOnWriteArraySet",
    ],
    jy_codec: Some("JavaObjectCodec"),
    flags: Flags::STUB.union(Flags::INIT_SUBCLASSES),
} sync { jy_init: write_stub, py_init: read_stub });

type_map_entry!(JAVA_THROWABLE for Core {
    type_name: "JavaThrowable",
    py_type: ("jynx._native", "JavaThrowable"),
    jy_class: "java.lang.Throwable",
    jy_sources: &["java.lang.Throwable"],
    jy_codec: Some("JavaObjectCodec"),
    flags: Flags::STUB.union(Flags::INIT_SUBCLASSES),
} sync { jy_init: write_stub, py_init: read_stub });

type_map_entry!(JAVA_ARRAY for Core {
    type_name: "JavaArray",
    py_type: ("jynx._native", "JavaArray"),
    jy_class: "java.lang.Object",
    jy_codec: Some("JavaObjectCodec"),
    // The length, where `Py_SIZE` reads it.
    truncate_trailing: size_of::<isize>(),
    flags: Flags::STUB
        .union(Flags::INIT_SUBCLASSES)
        .union(Flags::TRUNCATED)
        .union(Flags::SYNC_ON_CROSSING),
} sync { jy_init: write_stub, py_init: read_stub, jy_check, jy2py });
