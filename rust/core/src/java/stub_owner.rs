//! The destructor of stubs, which CPython calls with nothing but the stub.

use jynx_python::stub::{Address, Owner};
use pyo3::Python;

use crate::global::RUNTIME;

pub(super) struct StubOwner;

impl Owner for StubOwner {
    fn forget(py: Python<'_>, stub: Address) {
        RUNTIME.stubs.forget(py, stub);
    }
}
