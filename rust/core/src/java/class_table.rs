//! The Python type of each Java class that has one.

use jynx_python::{Locked, Object};
use pyo3::prelude::*;
use pyo3::types::{PyType, PyWeakrefReference};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// By host and class number. A type keeps its class alive, so the table must not keep the type.
pub struct Classes(Locked<FxHashMap<(u32, u32), Py<PyWeakrefReference>>>);

impl Classes {
    pub const fn new() -> Self {
        Self(Locked::new(FxHashMap::with_hasher(FxBuildHasher)))
    }

    #[inline]
    pub(super) fn get<'py>(&self, py: Python<'py>, host: u32, number: u32) -> Option<Object<'py>> {
        (self.0).with(py, |classes| {
            classes.get(&(host, number))?.bind(py).upgrade()
        })
    }

    /// Returns the type, or the one that another thread added first.
    pub(super) fn add<'py>(
        &self,
        host: u32,
        number: u32,
        class: Bound<'py, PyType>,
    ) -> PyResult<Object<'py>> {
        let (py, weak) = (class.py(), PyWeakrefReference::new(&class)?);
        let mut alive = Vec::new();
        let earlier = self.0.with(py, |classes| {
            let upgrade = |weak: &Py<PyWeakrefReference>| weak.bind(py).upgrade();
            let earlier = classes.get(&(host, number)).and_then(upgrade);
            if earlier.is_none() {
                if classes.len() == classes.capacity() {
                    classes.retain(|_, weak| upgrade(weak).map(|it| alive.push(it)).is_some());
                }
                classes.insert((host, number), weak.clone().unbind());
            }
            earlier
        });
        Ok(earlier.unwrap_or_else(|| class.into_any()))
    }
}
