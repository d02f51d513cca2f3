//! The `jynx` package: its embedded Python sources, and its native module `jynx._native`.

use std::sync::OnceLock;
use std::sync::atomic::Ordering;

use pyo3::types::{PyDict, PyTuple};

use crate::context::Context;
use crate::error::ConversionError;
use crate::global::RUNTIME;
use crate::prelude::*;
use crate::runtime::Runtime;
use crate::wire::Upcall;
use crate::{java, modules, types};

/// Each module's name and source.
const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/python_sources.rs"));

static BYTECODE_FOLDER: OnceLock<String> = OnceLock::new();

/// Names a folder that only this build of the core uses. It is empty for none.
pub fn keep_bytecode_in(folder: String) {
    let _ = BYTECODE_FOLDER.set(folder);
}

pub fn fill(native: &Bound<'_, PyModule>, runtime: &'static Runtime) -> PyResult<()> {
    let py = native.py();
    modules::install(py)?;
    native.add_function(wrap_pyfunction!(source, native)?)?;
    native.add_function(wrap_pyfunction!(calling_host, native)?)?;
    native.add_function(wrap_pyfunction!(expect_namespaces, native)?)?;
    native.add_function(wrap_pyfunction!(upcall, native)?)?;
    native.add_class::<crate::script::Globals>()?;
    crate::links::install(native)?;
    native.add(
        "BYTECODE_FOLDER",
        BYTECODE_FOLDER.get().map_or("", String::as_str),
    )?;
    native.add("STACK_BYTES", jynx_python::thread::stack_bytes())?;
    native.add("ConversionError", py.get_type::<ConversionError>())?;
    for (name, number) in crate::wire::for_python() {
        native.add(name, number)?;
    }
    java::install(native, runtime)?;
    crate::converters::install(native)?;
    crate::plugins::install(native)?;
    crate::buffers::install(native)?;
    jynx_python::arrow::install(native)?;
    crate::process::install(native)?;
    crate::threads::install(native)?;
    crate::libraries::install(native)?;
    types::name_iterator_type(native)?;
    crate::python_host::install(native)?;
    crate::worker::install(native)?;
    // The registry imports nothing, and most builtin types are named here.
    py.import(types::BUILTIN_TYPES_MODULE).map(drop)
}

/// Makes the embedded sources importable, whatever the environment has installed.
pub fn boot(native: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = native.py();
    modules::loaded(py).set_item("jynx._native", native)?;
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

/// From now on, a call into that host says which namespace it is from.
#[pyfunction]
fn expect_namespaces(host: u32) -> Result<()> {
    (RUNTIME.hosts.get(host)?.has_namespaces).store(true, Ordering::Relaxed);
    Ok(())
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
