//! Opens a plugin's library, and makes the registry's entries of its table.

#![expect(unsafe_code, reason = "a plugin's table is C data")]

use std::path::Path;
use std::sync::Mutex;

use jynx_os::libraries;
use jynx_typemap::TmeIndex;
use jynx_typemap::plugin::abi::{PluginTable, SYMBOL};
use jynx_typemap::plugin::host::read_table;
use once_cell::sync::OnceCell;

use super::entry::PluginEntry;
use super::{Plugins, lock};

/// A library stays loaded for good, even if it is refused.
pub struct Library {
    /// Of its table.
    pub address: usize,
    pub entries: Vec<PluginEntry>,
    /// Unset until the entries are registered.
    pub first_index: OnceCell<TmeIndex>,
    /// The hosts that have loaded it.
    pub hosts: Mutex<Vec<u32>>,
}

impl Library {
    pub fn open(plugins: &Plugins, path: &Path) -> Result<&'static Self, String> {
        let table = find_table(path)?;
        let mut libraries = lock(&plugins.libraries);
        if let Some(known) = libraries.iter().find(|known| known.address == table.addr()) {
            return Ok(known);
        }
        // SAFETY: a library that exports the symbol keeps to the protocol, and stays loaded.
        let entries = unsafe { read_table(table) }?
            .into_iter()
            .map(PluginEntry::new);
        let library = Box::leak(Box::new(Self {
            address: table.addr(),
            entries: entries.collect::<Result<_, _>>()?,
            first_index: OnceCell::new(),
            hosts: Mutex::default(),
        }));
        libraries.push(library);
        Ok(library)
    }
}

fn find_table(path: &Path) -> Result<*const PluginTable, String> {
    // SAFETY: the application chose to run this library's code.
    let library = unsafe { libraries::Library::open(path) }?;
    match library.symbol(SYMBOL) {
        Some(table) => Ok(table.cast().as_ptr()),
        None => Err("it is not a Jynx plugin. Its crate must use export_types!".into()),
    }
}
