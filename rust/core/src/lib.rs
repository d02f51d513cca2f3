//! Jynx's core: the registry, the crossing, and the entry points that Java calls.
//!
//! It is built once for each Python version, and never unloaded.

#![deny(unsafe_code)]

mod activity;
mod buffers;
mod context;
mod converters;
mod crossing;
mod cycles;
mod entry_points;
mod error;
mod exit;
#[cfg(fuzzing)]
mod fuzzing;
mod gate;
mod global;
mod handles;
mod java;
mod libraries;
mod links;
mod log;
mod modules;
mod names;
mod ops;
mod orphans;
mod package;
mod plugins;
mod process;
mod python_host;
mod registry;
mod runtime;
mod script;
mod server;
mod startup;
mod threads;
mod types;
mod wire;
mod worker;

/// What every file that declares or uses entries needs.
mod prelude {
    pub use jynx_python::Object;
    pub use jynx_typemap::{Flags, Incoming, Want, type_map_entry};
    pub use pyo3::prelude::*;

    pub use crate::crossing::{Crossing, Mirror};
    pub use crate::error::{Error, Result};
    pub use crate::registry::Core;
}
