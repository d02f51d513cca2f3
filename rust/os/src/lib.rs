//! All that Jynx needs of the operating system. No other crate names a platform.
//!
//! The public modules say what each function promises, and hold the logic that is the same
//! everywhere. They call the module of the same name in `system`, which is `unix` or `windows`.

pub mod exit;
pub mod files;
pub mod fork;
pub mod libraries;
pub mod memory;
pub mod report;
pub mod scratch;
pub mod shared;
pub mod signals;
pub mod stack;
pub mod text;
pub mod thread;
pub mod worker;
pub mod write_watch;

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;
#[cfg(not(target_os = "linux"))]
mod unwatched;

/// C's `unsigned long`.
pub type AtomicULong = system::AtomicULong;
