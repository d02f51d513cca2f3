//! Entries that come from a separate library, through the C tables of `jynx_typemap::plugin::abi`.
//!
//! Java loads one in steps, so that a refusal at any of them leaves nothing registered: it opens
//! the library, finds the classes that the entries name, registers the entries, and enables them.

mod collection;
mod entry;
mod library;
mod native;
mod py_types;
mod services;
mod sync;

use std::sync::{Mutex, MutexGuard, PoisonError};

use jynx_typemap::{MAX_ENTRIES, TmeIndex};
use once_cell::sync::OnceCell;
use pyo3::exceptions::PyImportError;

use self::collection::Collection;
use self::entry::PluginEntry;
use self::library::Library;
pub use self::native::install;
use crate::java::Host;
use crate::prelude::*;
use crate::runtime::Runtime;

pub struct Plugins {
    /// Whoever holds this lock runs no Python code.
    libraries: Mutex<Vec<&'static Library>>,
    by_index: [OnceCell<(&'static Library, &'static PluginEntry)>; MAX_ENTRIES],
}

impl Plugins {
    pub const fn new() -> Self {
        Self {
            libraries: Mutex::new(Vec::new()),
            by_index: [const { OnceCell::new() }; MAX_ENTRIES],
        }
    }

    fn at(&self, index: TmeIndex) -> Option<(&'static Library, &'static PluginEntry)> {
        self.by_index[usize::from(index)].get().copied()
    }

    /// Whether the entry is a plugin's.
    #[inline]
    pub fn has(&self, index: TmeIndex) -> bool {
        self.at(index).is_some()
    }

    /// Whether the entry is a plugin's that this host has no Java half of.
    pub fn is_unknown_to(&self, index: TmeIndex, host: &Host) -> bool {
        (self.at(index)).is_some_and(|(library, _)| !lock(&library.hosts).contains(&host.id))
    }
}

impl Runtime {
    /// A mirror whose entry is a plugin's.
    pub fn plugin_collection<'a, 'py>(
        &'static self,
        index: TmeIndex,
        object: &'a Object<'py>,
    ) -> Result<Collection<'a, 'py>> {
        Collection::new(self, index, object)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Java makes a `PluginException` of it.
fn refusal(reason: String) -> Error {
    PyImportError::new_err(reason).into()
}
