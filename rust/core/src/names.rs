//! Interned strings, by the numbers that Java knows them by.

use pyo3::prelude::*;
use pyo3::types::PyString;

#[cfg(not(Py_GIL_DISABLED))]
pub struct Names(jynx_python::Locked<Vec<Py<PyString>>>);

#[cfg(not(Py_GIL_DISABLED))]
impl Names {
    pub const fn new() -> Self {
        Self(jynx_python::Locked::new(Vec::new()))
    }

    /// Returns its number.
    pub fn add(&self, name: Bound<'_, PyString>) -> usize {
        self.0.with(name.py(), |names| {
            names.push(name.unbind());
            names.len() - 1
        })
    }

    #[inline(always)]
    pub fn get<'py>(&self, py: Python<'py>, number: usize) -> Option<Bound<'py, PyString>> {
        (self.0).with(py, |names| Some(names.get(number)?.bind(py).clone()))
    }
}

/// Threads ask for the same few names, so they would contend for any lock. This list has none.
#[cfg(Py_GIL_DISABLED)]
pub struct Names(boxcar::Vec<Py<PyString>>);

#[cfg(Py_GIL_DISABLED)]
impl Names {
    pub const fn new() -> Self {
        Self(boxcar::Vec::new())
    }

    /// Returns its number.
    pub fn add(&self, name: Bound<'_, PyString>) -> usize {
        self.0.push(name.unbind())
    }

    #[inline]
    pub fn get<'py>(&self, py: Python<'py>, number: usize) -> Option<Bound<'py, PyString>> {
        Some(self.0.get(number)?.bind(py).clone())
    }
}
