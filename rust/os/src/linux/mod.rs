//! Linux with glibc.

pub mod exit;
pub mod fork;
pub mod libraries;
mod main_thread;
pub mod memory;
pub mod signals;
pub mod stack;
pub mod text;
pub mod thread;
pub mod write_watch;
