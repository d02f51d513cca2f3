//! `str`: code units, so NUL and lone surrogates are kept.

use jynx_python::text::{code_points, from_utf16};
use pyo3::types::PyString;

use crate::prelude::*;

type_map_entry!(STR for Core {
    type_name: "str",
    py_type: ("builtins", "str"),
    jy_class: "java.lang.String",
    jy_sources: &["java.lang.String", "java.lang.Character"],
    jy_codec: Some("StrCodec"),
    flags: Flags::SYNC_ON_INIT,
} sync { jy_init, py_init });

/// More than for other values. Java nearly always reads text, and a handle would keep its memory
/// until the next collection.
const MAX_CARRIED_TEXT: usize = 1 << 20;

#[inline(always)]
fn jy_init<'py>(crossing: &mut Crossing<'py>, object: &Object<'py>, want: Want) -> Result<bool> {
    let text = object.cast::<PyString>()?;
    let stored = code_points(text)?;
    if want == Want::Object && stored.as_bytes().len() > MAX_CARRIED_TEXT {
        return Ok(false);
    }
    match crossing.write_text(text)? {
        false if want == Want::Content => Err(Error::conversion(
            "This str has a high surrogate just before a low one. \
             Java would read the two as one character.",
        )),
        exact => Ok(exact),
    }
}

#[inline(always)]
fn py_init<'py>(crossing: &mut Crossing<'py>, _: Incoming<'py>) -> Result<Object<'py>> {
    Ok(from_utf16(crossing.py, crossing.input.utf16()?)?)
}
