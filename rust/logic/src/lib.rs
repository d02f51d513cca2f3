//! The core's pure logic. It is a crate of its own so that tests can run it with no Python or JVM.

#![forbid(unsafe_code)]

pub mod epoch;
pub mod numbers;
pub mod shape;
pub mod slots;
pub mod utf16;
