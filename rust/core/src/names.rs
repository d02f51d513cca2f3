//! Interned strings, by the numbers that Java knows them by.

use jynx_python::Locked;
use pyo3::prelude::*;
use pyo3::types::PyString;

pub struct Names(Locked<Vec<Py<PyString>>>);

impl Names {
    pub const fn new() -> Self {
        Self(Locked::new(Vec::new()))
    }

    /// Returns its number.
    pub fn add(&self, name: Bound<'_, PyString>) -> usize {
        self.0.with(name.py(), |names| {
            names.push(name.unbind());
            names.len() - 1
        })
    }

    #[inline]
    pub fn get<'py>(&self, py: Python<'py>, number: usize) -> Option<Bound<'py, PyString>> {
        (self.0).with(py, |names| Some(names.get(number)?.bind(py).clone()))
    }
}
