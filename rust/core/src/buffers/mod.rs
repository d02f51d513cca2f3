//! Memory that both sides use: Java's arrays and direct buffers in Python.

mod changes;
mod copies;
mod heap;
mod memory;

pub use self::changes::Job;
pub use self::copies::Copies;
pub use self::heap::{around_method, around_upcall, arrived, writing_back};
pub use self::memory::{install, new_buffer};
