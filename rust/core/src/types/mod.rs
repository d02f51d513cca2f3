//! The builtin entries. A type's index is its place in this list.
//!
//! Compiled jars hold those numbers, so a new entry goes at the end, and none is moved or removed.

pub use self::wrapped::name_iterator_type;
use crate::prelude::*;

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
    complex: COMPLEX;
    slice: SLICE;
    range: RANGE;
    singletons: ELLIPSIS, NOT_IMPLEMENTED;
    decimal: DECIMAL;
    uuid: UUID;
    path: PATH;
    datetime: DATE, TIME, DATE_TIME, TIME_DELTA;
    methods: METHOD, CLASS_METHOD, STATIC_METHOD, PROPERTY;
    class: TYPE;
    numpy: NUMPY_SCALAR, NUMPY_STR, NUMPY_BYTES, NUMPY_ARRAY;
    wrapped: MODULE, FUNCTION, BUILTIN_FUNCTION, METHOD_DESCRIPTOR, CODE, CELL, FRAME, TRACEBACK,
        MAPPING_PROXY, WEAK_REF, DICT_KEYS, DICT_VALUES, DICT_ITEMS, DICT_KEY_ITERATOR,
        DICT_VALUE_ITERATOR, DICT_ITEM_ITERATOR, ITERATOR, GENERATOR, COROUTINE, BYTE_ARRAY,
        MEMORY_VIEW, BASE_EXCEPTION;
    java_object: JAVA_OBJECT, JAVA_THROWABLE, JAVA_ARRAY;
    base_object: BASE_OBJECT;
    file: FILE;
}

/// What a `jy_init` returns for a value that Java cannot hold exactly. It stays wrapped, and
/// `as(...)` throws with the reason.
fn inexact(want: Want, reason: &str) -> Result<bool> {
    match want {
        Want::Content => Err(Error::conversion(reason)),
        Want::Object | Want::Value => Ok(false),
    }
}
pub use tuple::is_scalar;
