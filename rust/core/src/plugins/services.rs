//! What a plugin can have done in Python while one of its sync functions runs.

use std::any::Any;
use std::rc::Rc;

use jynx_python::alone;
use jynx_python::sequence::are_identical;
use jynx_typemap::TmeIndex;
use jynx_typemap::plugin::host::{Interpreter, Run, Scalar};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyRuntimeError, PySystemError};
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::{PyBytes, PyCFunction, PyFloat, PyInt, PyString, PyTuple, PyType};

use super::entry::PluginEntry;
use crate::modules;
use crate::prelude::*;
use crate::runtime::Runtime;

#[derive(Clone, Copy)]
pub struct Services<'py> {
    py: Python<'py>,
    runtime: &'static Runtime,
    index: TmeIndex,
    pub plugin: &'static PluginEntry,
    /// Whether the plugin is kept to functions that are written in C.
    pub bars_python_code: bool,
    /// Whether every other thread is stopped.
    pub is_alone: bool,
}

impl<'py> Services<'py> {
    pub fn new(py: Python<'py>, runtime: &'static Runtime, index: TmeIndex) -> Result<Self> {
        let (_, plugin) = runtime.plugins.at(index).ok_or_else(Error::malformed)?;
        Ok(Self {
            py,
            runtime,
            index,
            plugin,
            bars_python_code: false,
            is_alone: false,
        })
    }

    pub fn run<'a>(&'a self, parts: &'a [Object<'py>]) -> Run<'a, Self> {
        Run::new(self, &self.plugin.loaded, self.index, parts)
    }

    /// `tuple(iterable)`.
    pub fn items(&self, iterable: &Object<'py>) -> Result<Bound<'py, PyTuple>> {
        self.require_c(iterable)?;
        let read = || self.py.get_type::<PyTuple>().call1((iterable,));
        let may_retry = self.bars_python_code && !self.is_alone;
        let items = match read() {
            // Another thread has changed it meanwhile, which must not become this one's error.
            Err(error) if may_retry && error.is_instance_of::<PyRuntimeError>(self.py) => {
                alone::run(self.py, read)
            }
            outcome => outcome,
        };
        Ok(items?.cast_into()?)
    }

    fn require_c(&self, object: &Object<'py>) -> Result<()> {
        self.bar_unless(|| alone::is_written_in_c(&object.get_type()))
    }

    fn bar_unless(&self, is_in_c: impl FnOnce() -> bool) -> Result<()> {
        match !self.bars_python_code || is_in_c() {
            true => Ok(()),
            false => Err(self.fault("may not run Python code while it syncs a collection of C's")),
        }
    }
}

impl<'py> Interpreter for Services<'py> {
    type Object = Object<'py>;
    type Error = Error;

    fn fault(&self, what: &str) -> Error {
        let name = self.plugin.entry.type_name;
        PySystemError::new_err(format!("The plugin for {name} {what}")).into()
    }

    fn inexact(&self, message: &str) -> Error {
        Error::conversion(message)
    }

    fn panicked(&self, payload: &(dyn Any + Send)) -> Error {
        Error::from_panic(payload)
    }

    fn py_type(&self) -> Result<Object<'py>> {
        let class = self.runtime.registry.py_type(self.py, self.index)?;
        Ok(class.into_any())
    }

    fn import(&self, module: &str) -> Result<Object<'py>> {
        if self.bars_python_code
            && let Some(loaded) = modules::loaded(self.py).get_item(module)?
        {
            return Ok(loaded);
        }
        self.bar_unless(|| false)?;
        Ok(self.py.import(module)?.into_any())
    }

    fn make(&self, value: Scalar<'_>) -> Result<Object<'py>> {
        let py = self.py;
        Ok(match value {
            Scalar::None => py.None().into_bound(py),
            Scalar::Bool(truth) => truth.into_bound_py_any(py)?,
            Scalar::Int(number) => number.into_bound_py_any(py)?,
            Scalar::Float(number) => number.into_bound_py_any(py)?,
            Scalar::Str(text) => text.into_bound_py_any(py)?,
            Scalar::Bytes(bytes) => PyBytes::new(py, bytes).into_any(),
        })
    }

    fn getattr(&self, object: &Object<'py>, name: &str) -> Result<Object<'py>> {
        self.require_c(object)?;
        Ok(object.getattr(PyString::intern(self.py, name))?)
    }

    fn call(&self, operands: &mut [Object<'py>], keywords: &[&str]) -> Result<Object<'py>> {
        self.bar_unless(|| match operands[0].cast::<PyType>() {
            Ok(class) => alone::is_written_in_c(class),
            Err(_) => operands[0].is_instance_of::<PyCFunction>(),
        })?;
        let names = PyTuple::new(self.py, keywords)?;
        let names = (!names.is_empty()).then_some(&names);
        Ok(jynx_python::call::function(operands, names)?)
    }

    fn is(&self, first: &Object<'py>, second: &Object<'py>) -> bool {
        first.is(second)
    }

    fn is_true(&self, object: &Object<'py>) -> Result<bool> {
        self.require_c(object)?;
        Ok(object.is_truthy()?)
    }

    fn same_items(&self, first: &Object<'py>, second: &Object<'py>) -> Result<bool> {
        let (first, second) = (self.items(first)?, self.items(second)?);
        Ok(are_identical(first.as_slice(), second.as_slice()))
    }

    fn as_int(&self, object: &Object<'py>) -> Result<i64> {
        Ok(object.cast::<PyInt>()?.extract()?)
    }

    fn as_float(&self, object: &Object<'py>) -> Result<f64> {
        Ok(object.cast::<PyFloat>()?.value())
    }

    fn as_str(&self, object: &Object<'py>) -> Result<Rc<dyn AsRef<str>>> {
        let text = object.cast::<PyString>()?.clone();
        Ok(Rc::new(PyBackedStr::try_from(text)?))
    }

    fn as_bytes(&self, object: &Object<'py>) -> Result<Rc<dyn AsRef<[u8]>>> {
        let bytes = object.cast::<PyBytes>()?.clone();
        Ok(Rc::new(PyBackedBytes::from(bytes)))
    }
}
