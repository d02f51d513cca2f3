//! Java as Python sees it: the JVM's side of the bridge, its objects, and calls into it.

mod host;
mod stubs;
mod upcall;

pub use host::{Host, Hosts};
pub use stubs::{Stubs, define_base_types, read_stub, write_stub};
pub use upcall::upcall;
