//! Opens a plugin's library, and makes the registry's entries of its table.

use std::ffi::CString;
use std::path::Path;
use std::sync::Mutex;

use jynx_os::libraries;
use jynx_typemap::plugin::abi::{PluginTable, RawEntry, SYMBOL, Span, VERSION};
use jynx_typemap::plugin::check_entry;
use jynx_typemap::{Flags, SyncFunctions, TmeIndex};
use once_cell::sync::OnceCell;

use super::{CODEC, Plugins, lock, sync};
use crate::java::{read_stub, write_stub};
use crate::registry::Entry;

const _: () = assert!(
    size_of::<RawEntry>() == 152,
    "when RawEntry grows, read_table must pad the shorter entries of older plugins with zeros"
);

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

pub struct PluginEntry {
    pub entry: Entry,
    pub raw: &'static RawEntry,
    pub jy_codec: Option<&'static str>,
    /// `py_type` in one piece.
    pub qualified_name: CString,
}

impl Library {
    pub fn open(plugins: &Plugins, path: &Path) -> Result<&'static Self, String> {
        let table = find_table(path)?;
        let mut libraries = lock(&plugins.libraries);
        if let Some(known) = libraries.iter().find(|known| known.address == table.addr()) {
            return Ok(known);
        }
        let library = Box::leak(Box::new(Self {
            address: table.addr(),
            // SAFETY: a library that exports the symbol keeps to the protocol.
            entries: unsafe { read_table(table) }?,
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

/// # Safety
/// The table must start with its version, and be as that version lays down.
unsafe fn read_table(table: *const PluginTable) -> Result<Vec<PluginEntry>, String> {
    // SAFETY: the caller's promise. Nothing else is read before the version is known.
    let version = unsafe { table.cast::<u32>().read() };
    if !(1..=VERSION).contains(&version) {
        return Err(format!(
            "it was built for version {version} of the plugin interface, and this Jynx has version \
             {VERSION}. Upgrade Jynx, or build the plugin with the jynx-typemap of Jynx {}",
            env!("CARGO_PKG_VERSION")
        ));
    }
    // SAFETY: every version has these members.
    let table = unsafe { &*table };
    let stride = table.entry_size as usize;
    if stride < size_of::<RawEntry>() || !stride.is_multiple_of(align_of::<RawEntry>()) {
        return Err(format!("its entries cannot be {stride} bytes long"));
    }
    (0..table.entry_count)
        // SAFETY: the table has that many entries, that far apart, and they last for good.
        .map(|position| unsafe { PluginEntry::read(&*table.entries.byte_add(position * stride)) })
        .collect()
}

impl PluginEntry {
    /// Whether its objects are Java's, and have stubs in Python.
    pub fn is_stub(&self) -> bool {
        self.entry.flags.contains(Flags::TRUNCATED)
    }

    /// # Safety
    /// The entry's names must last for good.
    unsafe fn read(raw: &'static RawEntry) -> Result<Self, String> {
        let text = |span: &Span<u8>| {
            // SAFETY: the caller's promise.
            str::from_utf8(unsafe { span.items() }).map_err(|_| "a name in its table is not UTF-8")
        };
        let optional = |span| text(span).map(|name| Some(name).filter(|name| !name.is_empty()));
        let type_name = text(&raw.type_name)?;
        let refusal = |problem| format!("the entry for {type_name} is refused: {problem}");
        let mut entry = Entry {
            type_name,
            py_type: (text(&raw.py_module)?, text(&raw.py_attribute)?),
            jy_class: text(&raw.jy_class)?,
            jy_subclass: optional(&raw.jy_subclass)?,
            jy_sources: &[],
            jy_codec: optional(&raw.jy_codec)?,
            truncate_trailing: raw.truncate_trailing,
            flags: Flags::from_bits(raw.flags).ok_or_else(|| refusal("it has an unknown flag"))?,
            sync: SyncFunctions {
                jy_init: raw.jy_init.and(Some(sync::jy_init)),
                py_init: raw.py_init.and(Some(sync::py_init)),
                jy_check: raw.jy_check.and(Some(sync::jy_check)),
                jy2py: raw.jy2py.and(Some(sync::jy2py)),
                ..SyncFunctions::NONE
            },
        };
        check_entry(&entry).map_err(refusal)?;

        let jy_codec = entry.jy_codec.replace(CODEC);
        if entry.flags.contains(Flags::TRUNCATED) {
            entry.jy_codec = Some("JavaObjectCodec");
            entry.flags |= Flags::INIT_SUBCLASSES;
            entry.sync.jy_init = Some(write_stub);
            entry.sync.py_init = Some(read_stub);
        }
        let (module, attribute) = entry.py_type;
        let qualified_name = CString::new(format!("{module}.{attribute}"));
        Ok(Self {
            entry,
            raw,
            jy_codec,
            qualified_name: qualified_name.map_err(|_| refusal("py_type has a NUL"))?,
        })
    }
}
