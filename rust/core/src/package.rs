//! The `jynx` package: its embedded Python sources, and its native module `jynx._native`.

use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyTuple};

use crate::context::Context;
use crate::error::ConversionError;
use crate::prelude::*;
use crate::runtime::RUNTIME;
use crate::wire::Upcall;
use crate::{java, types};

/// Each module's name and source.
const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/python_sources.rs"));

static MODULES: PyOnceLock<Py<PyDict>> = PyOnceLock::new();

/// `sys.modules`.
#[inline]
pub fn modules(py: Python<'_>) -> &Bound<'_, PyDict> {
    MODULES
        .get(py)
        .expect("the package is installed at start-up")
        .bind(py)
}

/// A module by name, without the cost of the import machinery once it is loaded.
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

pub fn install(py: Python<'_>) -> PyResult<()> {
    let modules = py
        .import("sys")?
        .getattr("modules")?
        .cast_into::<PyDict>()?;
    let _ = MODULES.set(py, modules.clone().unbind());

    let native = PyModule::new(py, "jynx._native")?;
    native.add_function(wrap_pyfunction!(source, &native)?)?;
    native.add_function(wrap_pyfunction!(calling_host, &native)?)?;
    native.add_function(wrap_pyfunction!(upcall, &native)?)?;
    native.add_class::<crate::script::Globals>()?;
    crate::links::install(&native)?;
    native.add("STACK_BYTES", jynx_python::thread::stack_bytes())?;
    native.add("ConversionError", py.get_type::<ConversionError>())?;
    for op in Upcall::ALL {
        native.add(
            crate::java_sources::constant_name(&format!("{op:?}")),
            *op as u8,
        )?;
    }
    java::install(&native)?;
    crate::converters::install(&native)?;
    crate::plugins::install(&native)?;
    crate::buffers::install(&native)?;
    crate::process::install(&native)?;
    crate::libraries::install(&native)?;
    types::name_iterator_type(&native)?;
    modules.set_item("jynx._native", native)?;

    // The registry imports nothing, and most builtin types are named here.
    py.import(types::BUILTIN_TYPES_MODULE)?;
    let builtins = py.import("builtins")?;
    let compile = (source("jynx._boot"), "<jynx._boot>", "exec");
    let code = builtins.call_method1("compile", compile)?;
    builtins
        .call_method1("exec", (code, PyDict::new(py)))
        .map(drop)
}

#[pyfunction]
fn source(module: &str) -> Option<&'static str> {
    SOURCES
        .iter()
        .find(|(name, _)| *name == module)
        .map(|(_, source)| *source)
}

#[pyfunction]
fn calling_host() -> Option<u32> {
    Context::calling_host().map(|host| host.id)
}

#[pyfunction]
#[pyo3(signature = (host, op, target, *operands))]
fn upcall<'py>(
    host: u32,
    op: usize,
    target: i64,
    operands: &Bound<'py, PyTuple>,
) -> Result<Object<'py>> {
    let op = *Upcall::ALL.get(op).ok_or_else(Error::malformed)?;
    crate::process::require_parent()?;
    java::upcall(
        operands.py(),
        RUNTIME.hosts.get(host)?,
        op,
        target,
        operands.as_slice(),
    )
}
