//! The unsafe CPython layer: start-up, thread states, and what depends on layout or version.
//!
//! It knows nothing of JNI. Everything that PyO3 offers safely is used from PyO3 instead.

include!(concat!(env!("OUT_DIR"), "/extern_libpython.rs"));

pub mod alone;
pub mod arrow;
pub mod buffer;
pub mod call;
pub mod exception;
pub mod floats;
pub mod frames;
pub mod heap;
pub mod iteration;
pub mod layout;
pub mod locals;
mod locked;
pub mod marking;
pub mod number;
pub mod process;
pub mod seen;
pub mod sequence;
mod shared_map;
pub mod startup;
pub mod stub;
pub mod text;
pub mod thread;
pub mod vectorcall;
pub mod watch;

pub use locked::Locked;
pub use shared_map::SharedMap;

/// An owned reference to any Python object.
pub type Object<'py> = pyo3::Bound<'py, pyo3::PyAny>;
