//! The builtin entries. A type's index is its place in this list.

use crate::registry::Core;

/// The module that names most of CPython's own types.
pub const BUILTIN_TYPES_MODULE: &str = "types";

jynx_typemap::type_map! { Core;
    none: NONE;
    boolean: BOOL;
    int: INT;
    float: FLOAT;
    string: STR;
    bytes: BYTES;
    tuple: TUPLE;
    list: LIST;
    dict: DICT;
    set: SET, FROZEN_SET;
    numpy: NUMPY_SCALAR, NUMPY_STR, NUMPY_BYTES, NUMPY_ARRAY;
    wrapped: MODULE, BASE_EXCEPTION;
    java_object: JAVA_OBJECT, JAVA_THROWABLE, JAVA_ARRAY;
    base_object: BASE_OBJECT;
}
