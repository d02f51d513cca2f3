//! On 3.10 `sys._clear_type_cache()` takes every type's version away, and counts from zero again.
//! A witness type shows that, since it then loses a version that CPython would not give it back.

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyType};

use super::look_up;
use crate::Object;

static WITNESS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
const MARK: u32 = u32::MAX;

#[inline]
fn is_marked(witness: &Bound<'_, PyType>) -> bool {
    // SAFETY: the type is alive, and the GIL guards the field.
    unsafe { (*witness.as_type_ptr()).tp_version_tag == MARK }
}

#[inline]
pub fn can_trust(object: &Object<'_>) -> bool {
    let py = object.py();
    // SAFETY: an object keeps its type alive.
    let flags = unsafe { (*object.get_type_ptr()).tp_flags };
    flags & ffi::Py_TPFLAGS_VALID_VERSION_TAG != 0
        && WITNESS.get(py).is_some_and(|it| is_marked(it.bind(py)))
}

pub fn notice(py: Python<'_>) -> PyResult<bool> {
    let witness = WITNESS.get_or_try_init(py, || {
        let made = (py.get_type::<PyType>()).call1(("VersionWitness", (), PyDict::new(py)))?;
        PyResult::Ok(made.cast_into::<PyType>()?.unbind())
    })?;
    let witness = witness.bind(py);
    if is_marked(witness) {
        return Ok(false);
    }
    // CPython resets only a type that it gave a version, and the first that it counts is none.
    for _ in 0..2 {
        look_up(witness, pyo3::intern!(py, "__init__"));
    }
    // SAFETY: the GIL guards the fields. CPython only needs a version to be unique, and it
    // starts afresh as soon as it has counted this far.
    unsafe {
        let witness = witness.as_type_ptr();
        if (*witness).tp_flags & ffi::Py_TPFLAGS_VALID_VERSION_TAG != 0 {
            (*witness).tp_version_tag = MARK;
        }
    }
    Ok(true)
}
