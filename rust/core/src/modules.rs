//! Python's modules, without the cost of the import machinery.

use jynx_python::Object;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyDict;

static MODULES: PyOnceLock<Py<PyDict>> = PyOnceLock::new();

/// Finds `sys.modules`, once, at start-up.
pub fn install(py: Python<'_>) -> PyResult<()> {
    let modules = py
        .import("sys")?
        .getattr("modules")?
        .cast_into::<PyDict>()?;
    let _ = MODULES.set(py, modules.unbind());
    Ok(())
}

/// `sys.modules`.
#[inline]
pub fn loaded(py: Python<'_>) -> &Bound<'_, PyDict> {
    MODULES
        .get(py)
        .expect("it is installed at start-up")
        .bind(py)
}

/// A module by name.
pub fn import<'py>(name: &Object<'py>) -> PyResult<Object<'py>> {
    static LOADED: PyOnceLock<Py<PyDict>> = PyOnceLock::new();
    let py = name.py();
    // Not `sys.modules`, which also lists a module that another thread is still running.
    let loaded = LOADED.get_or_init(py, || PyDict::new(py).unbind()).bind(py);
    if let Some(module) = loaded.get_item(name)? {
        return Ok(module);
    }
    let module = py.import(name.cast::<pyo3::types::PyString>()?)?.into_any();
    loaded.set_item(name, &module)?;
    Ok(module)
}
