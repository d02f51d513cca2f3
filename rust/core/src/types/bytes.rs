//! `bytes`: a count, and the bytes.

use pyo3::types::PyBytes;

use crate::crossing::MAX_CARRIED_BYTES;
use crate::prelude::*;

type_map_entry!(BYTES for Core {
    type_name: "bytes",
    py_type: ("builtins", "bytes"),
    jy_class: "byte[]",
    jy_sources: &["byte[]"],
    jy_codec: Some("BytesCodec"),
    flags: Flags::SYNC_ON_INIT,
} sync { jy_init, py_init });

fn jy_init<'py>(crossing: &mut Crossing<'py>, object: &Object<'py>, want: Want) -> Result<bool> {
    let bytes = object.cast::<PyBytes>()?.as_bytes();
    if want == Want::Object && bytes.len() > MAX_CARRIED_BYTES {
        return Ok(false);
    }
    crossing.frame.put_counted_bytes(bytes)?;
    Ok(true)
}

fn py_init<'py>(crossing: &mut Crossing<'py>, _: Incoming<'py>) -> Result<Object<'py>> {
    Ok(PyBytes::new(crossing.py, crossing.input.counted_bytes()?).into_any())
}
