//! `int`: an `i64`, or `LARGE` and then counted bytes, big-endian in two's complement.

use jynx_python::number::small_int;
use pyo3::intern;
use pyo3::types::{IntoPyDict, PyBytes, PyInt};

use crate::prelude::*;

type_map_entry!(INT for Core {
    type_name: "int",
    py_type: ("builtins", "int"),
    jy_class: "java.lang.Long",
    jy_sources: &[
        "java.lang.Long",
        "java.lang.Integer",
        "java.lang.Short",
        "java.lang.Byte",
        "java.math.BigInteger",
    ],
    jy_codec: Some("IntCodec"),
    flags: Flags::SYNC_ON_INIT,
} sync { jy_init, py_init });

/// Stands in for a number whose bytes follow.
#[doc(alias = "java:Protocol.LARGE_INT")]
const LARGE: i64 = i64::MIN;

#[inline(always)]
fn jy_init<'py>(crossing: &mut Crossing<'py>, object: &Object<'py>, _: Want) -> Result<bool> {
    let small = small_int(object.cast::<PyInt>()?).unwrap_or(LARGE);
    crossing.frame.put(small)?;
    if small == LARGE {
        write_large(crossing, object)?;
    }
    Ok(true)
}

/// Through `int`'s own methods, which a subclass cannot override.
#[cold]
fn write_large<'py>(crossing: &mut Crossing<'py>, object: &Object<'py>) -> Result<()> {
    let py = crossing.py;
    let int = py.get_type::<PyInt>();
    let length = int
        .call_method1(intern!(py, "bit_length"), (object,))?
        .extract::<usize>()?
        / 8
        + 1;
    let signed = [(intern!(py, "signed"), true)].into_py_dict(py)?;
    let bytes = int.call_method(
        intern!(py, "to_bytes"),
        (object, length, "big"),
        Some(&signed),
    )?;
    Ok(crossing
        .frame
        .put_counted_bytes(bytes.cast::<PyBytes>()?.as_bytes())?)
}

#[inline(always)]
fn py_init<'py>(crossing: &mut Crossing<'py>, _: Incoming<'py>) -> Result<Object<'py>> {
    match crossing.input.get::<i64>()? {
        LARGE => read_large(crossing),
        small => Ok(PyInt::new(crossing.py, small).into_any()),
    }
}

#[cold]
fn read_large<'py>(crossing: &mut Crossing<'py>) -> Result<Object<'py>> {
    let py = crossing.py;
    let bytes = PyBytes::new(py, crossing.input.counted_bytes()?);
    let signed = [(intern!(py, "signed"), true)].into_py_dict(py)?;
    Ok(py.get_type::<PyInt>().call_method(
        intern!(py, "from_bytes"),
        (bytes, "big"),
        Some(&signed),
    )?)
}
