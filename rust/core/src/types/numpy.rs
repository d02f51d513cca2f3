//! NumPy's scalars and arrays of no dimensions, which convert as the Python value in them.

use pyo3::intern;
use pyo3::types::{PyBytes, PyString};

use crate::prelude::*;

type_map_entry!(NUMPY_SCALAR for Core {
    type_name: "numpy.generic",
    py_type: ("numpy", "generic"),
    jy_class: "java.lang.Object",
    jy_codec: Some("NumpyCodec"),
    flags: Flags::INIT_SUBCLASSES,
} sync { jy_init });

// This and the next have `str` and `bytes` before `generic` in their MRO.
type_map_entry!(NUMPY_STR for Core {
    type_name: "numpy.str_",
    py_type: ("numpy", "str_"),
    jy_class: "java.lang.Object",
    jy_codec: Some("NumpyCodec"),
} sync { jy_init });

type_map_entry!(NUMPY_BYTES for Core {
    type_name: "numpy.bytes_",
    py_type: ("numpy", "bytes_"),
    jy_class: "java.lang.Object",
    jy_codec: Some("NumpyCodec"),
} sync { jy_init });

type_map_entry!(NUMPY_ARRAY for Core {
    type_name: "numpy.ndarray",
    py_type: ("numpy", "ndarray"),
    jy_class: "java.lang.Object",
    jy_codec: Some("NumpyCodec"),
} sync { jy_init });

/// Booleans, integers, floats, complex numbers, and strings. For a time, `item()` drops the unit.
const PLAIN_KINDS: &str = "biufcSU";

fn jy_init<'py>(crossing: &mut Crossing<'py>, object: &Object<'py>, want: Want) -> Result<bool> {
    let py = crossing.py;
    // A held scalar keeps its dtype and its methods.
    if want == Want::Object || object.getattr(intern!(py, "ndim"))?.is_truthy()? {
        return Ok(false);
    }
    let kind = object
        .getattr(intern!(py, "dtype"))?
        .getattr(intern!(py, "kind"))?;
    // A masked value has no item, though `item()` gives one.
    if !PLAIN_KINDS.contains(kind.extract::<char>()?) || object.hasattr(intern!(py, "mask"))? {
        return Ok(false);
    }
    let item = item(object)?;
    // A long double has no Python value, and gives itself.
    if item.hasattr(intern!(py, "dtype"))? {
        return Ok(false);
    }
    crossing.write(&item, want).map(|()| true)
}

/// `item()`, except that it would drop the trailing NULs of a string.
fn item<'py>(scalar: &Object<'py>) -> PyResult<Object<'py>> {
    let py = scalar.py();
    if let Ok(bytes) = scalar.cast::<PyBytes>() {
        Ok(PyBytes::new(py, bytes.as_bytes()).into_any())
    } else if scalar.is_instance_of::<PyString>() {
        let class = py.get_type::<PyString>();
        class.call_method1(intern!(py, "__str__"), (scalar,))
    } else {
        scalar.call_method0(intern!(py, "item"))
    }
}
