//! Types whose state stays in Python, behind a peer that forwards every operation.

use crate::prelude::*;

type_map_entry!(MODULE for Core {
    type_name: "module",
    py_type: ("types", "ModuleType"),
});

type_map_entry!(FUNCTION for Core {
    type_name: "function",
    py_type: ("types", "FunctionType"),
});

type_map_entry!(BUILTIN_FUNCTION for Core {
    type_name: "builtin_function_or_method",
    py_type: ("types", "BuiltinFunctionType"),
});

type_map_entry!(METHOD_DESCRIPTOR for Core {
    type_name: "method_descriptor",
    py_type: ("types", "MethodDescriptorType"),
});

type_map_entry!(CODE for Core {
    type_name: "code",
    py_type: ("types", "CodeType"),
});

type_map_entry!(CELL for Core {
    type_name: "cell",
    py_type: ("types", "CellType"),
});

type_map_entry!(FRAME for Core {
    type_name: "frame",
    py_type: ("types", "FrameType"),
});

type_map_entry!(TRACEBACK for Core {
    type_name: "traceback",
    py_type: ("types", "TracebackType"),
});

type_map_entry!(MAPPING_PROXY for Core {
    type_name: "mappingproxy",
    py_type: ("types", "MappingProxyType"),
});

type_map_entry!(WEAK_REF for Core {
    type_name: "weakref.ref",
    py_type: ("_weakref", "ref"),
});

type_map_entry!(DICT_KEYS for Core {
    type_name: "dict_keys",
    py_type: ("_collections_abc", "dict_keys"),
});

type_map_entry!(DICT_VALUES for Core {
    type_name: "dict_values",
    py_type: ("_collections_abc", "dict_values"),
});

type_map_entry!(DICT_ITEMS for Core {
    type_name: "dict_items",
    py_type: ("_collections_abc", "dict_items"),
});

type_map_entry!(DICT_KEY_ITERATOR for Core {
    type_name: "dict_keyiterator",
    py_type: ("_collections_abc", "dict_keyiterator"),
});

type_map_entry!(DICT_VALUE_ITERATOR for Core {
    type_name: "dict_valueiterator",
    py_type: ("_collections_abc", "dict_valueiterator"),
});

type_map_entry!(DICT_ITEM_ITERATOR for Core {
    type_name: "dict_itemiterator",
    py_type: ("_collections_abc", "dict_itemiterator"),
});

type_map_entry!(ITERATOR for Core {
    type_name: "iterator",
    py_type: ("jynx._native", "iterator"),
});

type_map_entry!(GENERATOR for Core {
    type_name: "generator",
    py_type: ("types", "GeneratorType"),
});

type_map_entry!(COROUTINE for Core {
    type_name: "coroutine",
    py_type: ("types", "CoroutineType"),
});

type_map_entry!(BYTE_ARRAY for Core {
    type_name: "bytearray",
    py_type: ("builtins", "bytearray"),
});

type_map_entry!(MEMORY_VIEW for Core {
    type_name: "memoryview",
    py_type: ("builtins", "memoryview"),
});

type_map_entry!(BASE_EXCEPTION for Core {
    type_name: "BaseException",
    py_type: ("builtins", "BaseException"),
});

/// No module of CPython's names the iterator over an object that only has `__getitem__`.
pub fn name_iterator_type(native: &Bound<'_, PyModule>) -> PyResult<()> {
    let class = jynx_python::layout::sequence_iterator_type(native.py());
    native.add(ITERATOR.py_type.1, class)
}
