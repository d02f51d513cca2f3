//! Java as Python sees it: the JVM's side of the bridge, its objects, and calls into it.

mod class_table;
mod classes;
mod direct;
mod host;
mod iterator;
mod layouts;
mod method;
mod native;
mod origin;
mod spares;
mod stub_table;
mod stubs;
mod upcall;

pub use class_table::Classes;
pub use host::{Host, Hosts, Way};
pub use layouts::{define_layout, jy_check, jy2py, mirrored_bytes};
pub use method::ask;
pub use native::install;
pub use spares::Spares;
pub use stub_table::{Held, Stubs};
pub use stubs::{held_by, read_stub, write_stub};
pub use upcall::{upcall, upcall_with_bytes};
