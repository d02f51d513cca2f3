//! The process's one runtime.
//!
//! Only a border may name it: a function that the JVM or CPython calls with no context. All other
//! code is given the runtime, or just the table that it needs.

use crate::runtime::Runtime;

pub static RUNTIME: Runtime = Runtime::new();
