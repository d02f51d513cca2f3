//! The Python types of Java's classes. `jynx._java_classes` makes them, when an object first needs one.

use jynx_python::stub::Class;
use pyo3::intern;

use super::{Host, upcall};
use crate::modules;
use crate::prelude::*;
use crate::wire::Upcall;

/// The type for the object in `slot`, whose class has this number.
#[inline]
pub(super) fn type_of<'py>(
    py: Python<'py>,
    host: &'static Host,
    number: u32,
    slot: u32,
) -> Result<Class<'py>> {
    let known = || host.runtime.classes.get(py, host.id, number);
    if let Some(class) = known() {
        return Ok(class);
    }
    let view = upcall(py, host, Upcall::ViewOf, slot.into(), &[])?;
    let classes = modules::import(intern!(py, "jynx._java_classes"))?;
    let _kept = classes.call_method1(intern!(py, "type_for"), (view,))?;
    known().ok_or_else(Error::malformed)
}
