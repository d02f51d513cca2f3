//! The native methods of Java's `Natives` that need no Python. The core has them, and so has the
//! loader, for a JVM whose Python runs in workers alone. They keep no state, so either copy serves.
//!
//! Each declaration, with its doc comment, is also Java's.

mod frames;
mod jvm;
mod lanes;
mod memory;

use jynx_jvm::Native;

pub use self::frames::{SHARED_BYTES, Unanswered, refuse};

pub const TABLES: [&[Native]; 4] = [
    frames::NATIVES,
    jvm::NATIVES,
    lanes::NATIVES,
    memory::NATIVES,
];
