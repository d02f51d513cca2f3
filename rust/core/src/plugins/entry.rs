//! One of a plugin's entries, as the registry has it.

use std::ffi::CString;

use jynx_typemap::SyncFunctions;
use jynx_typemap::plugin::host::LoadedEntry;
use once_cell::sync::OnceCell;

use super::{collection, sync};
use crate::java::{read_stub, write_stub};
use crate::prelude::*;
use crate::registry::Entry;

pub struct PluginEntry {
    pub entry: Entry,
    pub loaded: LoadedEntry,
    /// `py_type` in one piece.
    pub qualified_name: CString,
    /// See [`collection::can_change_in_one_step`]. Unset until the entry is registered.
    pub changes_in_one_step: OnceCell<bool>,
}

/// The core's functions, which run the plugin's.
fn stand_ins(flags: Flags) -> SyncFunctions<Core> {
    let is_collection = flags.contains(Flags::SYNC_ON_CHANGE);
    SyncFunctions {
        jy_init: Some(sync::jy_init),
        py_init: Some(match is_collection {
            true => collection::py_init,
            false => sync::py_init,
        }),
        py2jy: Some(collection::py2jy),
        jy2py: Some(match is_collection {
            true => collection::jy2py,
            false => sync::jy2py,
        }),
        py_check: Some(collection::py_check),
        jy_check: Some(sync::jy_check),
    }
}

impl PluginEntry {
    pub fn new(loaded: LoadedEntry) -> std::result::Result<Self, String> {
        let mut entry = loaded.declaration(stand_ins)?;
        if entry.flags.contains(Flags::TRUNCATED) {
            entry.flags |= Flags::STUB | Flags::INIT_SUBCLASSES;
            entry.sync.jy_init = Some(write_stub);
            entry.sync.py_init = Some(read_stub);
        }
        let ((module, attribute), name) = (entry.py_type, entry.type_name);
        let qualified_name = CString::new(format!("{module}.{attribute}"))
            .map_err(|_| format!("the entry for {name} is refused: py_type has a NUL"))?;
        Ok(Self {
            entry,
            loaded,
            qualified_name,
            changes_in_one_step: OnceCell::new(),
        })
    }

    /// Whether its objects are Java's, and have stubs in Python.
    pub fn is_stub(&self) -> bool {
        self.entry.flags.contains(Flags::STUB)
    }
}
