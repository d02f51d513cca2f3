//! Java as Python sees it: the JVM's side of the bridge, its objects, and calls into it.

mod classes;
mod direct;
mod host;
mod iterator;
mod layouts;
mod method;
mod origin;
mod spares;
mod stubs;
mod upcall;

pub use classes::Classes;
pub use host::{Host, Hosts};
pub use iterator::Epoch;
pub use layouts::{define_layout, jy_check, jy2py, with_mirrored};
pub use method::ask;
pub use spares::Spares;
pub use stubs::{Stubs, read_stub, write_stub};
pub use upcall::upcall;

use crate::prelude::*;

/// Adds the types and functions that the `jynx` package builds Java's classes from.
pub fn install(native: &Bound<'_, PyModule>) -> PyResult<()> {
    layouts::install(native)?;
    classes::install(native)?;
    method::install(native)?;
    iterator::install(native)
}
