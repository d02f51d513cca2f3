//! The Python types of Java's classes. `jynx._java_classes` makes them, and this table finds them.

use jynx_python::{stub, vectorcall};
use pyo3::intern;
use pyo3::types::{PyType, PyWeakrefReference};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::method::Constructor;
use super::stubs::{Stubs, link_of};
use super::{Host, upcall};
use crate::package;
use crate::prelude::*;
use crate::runtime::RUNTIME;
use crate::wire::Upcall;

/// By host and class number. A type keeps its class alive, so the table must not keep the type.
pub struct Classes(FxHashMap<(u32, u32), Py<PyWeakrefReference>>);

impl Classes {
    pub const fn new() -> Self {
        Self(FxHashMap::with_hasher(FxBuildHasher))
    }

    #[inline]
    fn get<'py>(&self, py: Python<'py>, host: u32, number: u32) -> Option<Object<'py>> {
        self.0.get(&(host, number))?.bind(py).upgrade()
    }
}

pub(super) fn install(native: &Bound<'_, PyModule>) -> PyResult<()> {
    native.add_function(wrap_pyfunction!(known_type, native)?)?;
    native.add_function(wrap_pyfunction!(remember_type, native)?)?;
    native.add_function(wrap_pyfunction!(new_half, native)?)
}

/// The type for the object in `slot`, whose class has this number. [`stub::allocate`] takes it.
#[inline]
pub(super) fn type_of<'py>(
    py: Python<'py>,
    host: &'static Host,
    number: u32,
    slot: u32,
) -> Result<Bound<'py, PyType>> {
    let known = || (RUNTIME.classes).with(py, |classes| classes.get(py, host.id, number));
    if let Some(class) = known() {
        return Ok(class.cast_into()?);
    }
    let view = upcall(py, host, Upcall::ViewOf, slot.into(), &[])?;
    let classes = package::import(intern!(py, "jynx._java_classes"))?;
    let _kept = classes.call_method1(intern!(py, "type_for"), (view,))?;
    Ok(known().ok_or_else(Error::malformed)?.cast_into()?)
}

#[pyfunction]
fn known_type<'py>(view: &Object<'py>, number: u32) -> Result<Option<Object<'py>>> {
    let (py, (host, _)) = (view.py(), link_of(view)?);
    Ok((RUNTIME.classes).with(py, |classes| classes.get(py, host.id, number)))
}

/// Takes a type that was just made. Returns it, or the one that another thread made first.
#[pyfunction]
fn remember_type<'py>(
    view: &Object<'py>,
    number: u32,
    class: Bound<'py, PyType>,
) -> Result<Object<'py>> {
    let (py, (host, _)) = (view.py(), link_of(view)?);
    stub::admit::<Stubs>(&class, &super::layouts::root(py)?)?;
    // SAFETY: the type is not in the table yet, so only this thread has it.
    unsafe { vectorcall::set_constructor::<Constructor>(&class) };
    let weak = PyWeakrefReference::new(&class)?;
    let mut alive = Vec::new();
    let earlier = RUNTIME.classes.with(py, |classes| {
        let earlier = classes.get(py, host.id, number);
        if earlier.is_none() {
            if classes.0.len() == classes.0.capacity() {
                let mut is_alive = |weak: &Py<_>| {
                    let weak: &Bound<'py, PyWeakrefReference> = weak.bind(py);
                    weak.upgrade().map(|class| alive.push(class)).is_some()
                };
                classes.0.retain(|_, weak| is_alive(weak));
            }
            classes.0.insert((host.id, number), weak.clone().unbind());
        }
        earlier
    });
    Ok(earlier.unwrap_or_else(|| class.into_any()))
}

/// An instance of a Python subclass of a Java class. It is linked when its Java half first crosses.
#[pyfunction]
fn new_half<'py>(class: &Bound<'py, PyType>) -> Result<Object<'py>> {
    stub::admit::<Stubs>(class, &super::layouts::root(class.py())?)?;
    // SAFETY: the class was admitted.
    Ok(unsafe { stub::allocate(class) }?)
}
