//! `pathlib.Path`: the bytes that the file system sees, so both sides name the same file whatever
//! encoding each assumes.

use jynx_os::files;
use pyo3::intern;
use pyo3::types::PyBytes;

use super::inexact;
use crate::modules;
use crate::prelude::*;

type_map_entry!(PATH for Core {
    type_name: "pathlib.Path",
    // `Path` itself has no instances.
    py_type: ("pathlib", files::PYTHON_PATH_CLASS),
    jy_class: "java.nio.file.Path",
    jy_sources: &["java.nio.file.Path"],
    jy_codec: Some("PathCodec"),
    flags: Flags::SYNC_ON_INIT,
} sync { jy_init, py_init });

fn jy_init<'py>(crossing: &mut Crossing<'py>, object: &Object<'py>, want: Want) -> Result<bool> {
    let py = crossing.py;
    let os = modules::import(intern!(py, "os"))?;
    let text = os.call_method1(intern!(py, "fspath"), (object,))?;
    let encoded = match os.call_method1(intern!(py, "fsencode"), (&text,)) {
        Ok(encoded) if decode(&encoded)?.eq(&text)? => encoded,
        _ => return inexact(want, "This path is not in the file system's encoding."),
    };
    let bytes = encoded.cast::<PyBytes>()?.as_bytes();
    if let Some(reason) = files::why_java_refuses(bytes) {
        return inexact(want, reason);
    }
    crossing.frame.put_counted_bytes(bytes)?;
    Ok(true)
}

fn decode<'py>(bytes: &Object<'py>) -> PyResult<Object<'py>> {
    let py = bytes.py();
    modules::import(intern!(py, "os"))?.call_method1(intern!(py, "fsdecode"), (bytes,))
}

fn py_init<'py>(crossing: &mut Crossing<'py>, incoming: Incoming<'py>) -> Result<Object<'py>> {
    let bytes = PyBytes::new(crossing.py, crossing.input.counted_bytes()?);
    let class = crossing
        .runtime
        .registry
        .py_type(crossing.py, incoming.index)?;
    Ok(class.call1((decode(&bytes)?,))?)
}
