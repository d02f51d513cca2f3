//! Entries that come from a separate library, through the C tables of `jynx_typemap::plugin::abi`.
//!
//! Java loads one in steps, so that a refusal at any of them leaves nothing registered: it opens
//! the library, finds the classes that the entries name, registers the entries, and enables them.

mod core_table;
mod library;
mod native;
mod py_types;
mod sync;

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use jynx_typemap::{MAX_ENTRIES, TmeIndex};
use pyo3::exceptions::PyImportError;

use self::library::{Library, PluginEntry};
pub use self::native::install;
use crate::prelude::*;

/// Stands in the registry for the codec of each plugin's entry whose objects Python owns.
const CODEC: &str = "PluginCodec";

pub struct Plugins {
    /// Whoever holds this lock runs no Python code.
    libraries: Mutex<Vec<&'static Library>>,
    by_index: [OnceLock<(&'static Library, &'static PluginEntry)>; MAX_ENTRIES],
}

impl Plugins {
    pub const fn new() -> Self {
        Self {
            libraries: Mutex::new(Vec::new()),
            by_index: [const { OnceLock::new() }; MAX_ENTRIES],
        }
    }

    fn at(&self, index: TmeIndex) -> Option<(&'static Library, &'static PluginEntry)> {
        self.by_index[usize::from(index)].get().copied()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Java makes a `PluginException` of it.
fn refusal(reason: String) -> Error {
    PyImportError::new_err(reason).into()
}
