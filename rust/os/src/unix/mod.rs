//! Linux with glibc, and macOS. What differs between the two is in `kernel`.

pub mod exit;
pub mod files;
pub mod fork;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos/mod.rs")]
mod kernel;
pub mod libraries;
mod main_thread;
pub mod memory;
pub mod report;
pub mod shared;
pub mod signals;
pub mod stack;
pub mod text;
pub mod thread;
pub mod worker;

pub use std::sync::atomic::AtomicU64 as AtomicULong;

pub use kernel::WriteWatch;
