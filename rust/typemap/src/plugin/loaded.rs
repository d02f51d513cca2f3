//! The core's view of a library's table.

use super::abi::{PluginTable, RawEntry, Span, VERSION, VERSION_1_ENTRY_BYTES};
use super::check_entry;
use crate::{Bridge, Flags, SyncFunctions, TypeMapEntry};

/// An entry whose names and functions are valid for good.
pub struct LoadedEntry(pub(super) RawEntry);

/// Reads the entries of a table of this version, or of an earlier one.
///
/// # Safety
/// The table must start with its version, and be as that version lays down. Its library must never
/// be unloaded.
pub unsafe fn read_table(table: *const PluginTable) -> Result<Vec<LoadedEntry>, String> {
    // SAFETY: the caller's promise. Nothing else is read before the version is known.
    let known_bytes = match unsafe { table.cast::<u32>().read() } {
        1 => VERSION_1_ENTRY_BYTES,
        VERSION => size_of::<RawEntry>(),
        version => {
            return Err(format!(
                "it was built for version {version} of the plugin interface, and this Jynx has \
                 version {VERSION}. Upgrade Jynx, or build the plugin with the jynx-typemap of \
                 Jynx {}",
                env!("CARGO_PKG_VERSION")
            ));
        }
    };
    // SAFETY: every version has these members.
    let table = unsafe { &*table };
    let stride = table.entry_size as usize;
    if stride < known_bytes || !stride.is_multiple_of(align_of::<RawEntry>()) {
        return Err(format!("its entries cannot be {stride} bytes long"));
    }
    // SAFETY: the table has that many entries, that far apart. Zeros are an absent name or function,
    // so they stand for the members that an earlier version lacks.
    let read = |position: usize| unsafe {
        let mut entry: RawEntry = std::mem::zeroed();
        let start = table.entries.cast::<u8>().add(position * stride);
        start.copy_to_nonoverlapping((&raw mut entry).cast(), known_bytes);
        LoadedEntry(entry)
    };
    Ok((0..table.entry_count).map(read).collect())
}

impl LoadedEntry {
    /// Gives the entry as the plugin declared it, or why it is refused. Each sync function that it
    /// has is the one of that name in `stand_ins`.
    pub fn declaration<B: Bridge>(
        &self,
        stand_ins: impl FnOnce(Flags) -> SyncFunctions<B>,
    ) -> Result<TypeMapEntry<B>, String> {
        let raw = &self.0;
        let text = |span: &Span<u8>| {
            // SAFETY: the names of a loaded entry last for good.
            str::from_utf8(unsafe { span.items() }).map_err(|_| "a name in its table is not UTF-8")
        };
        let optional = |span| text(span).map(|name| Some(name).filter(|name| !name.is_empty()));
        let type_name = text(&raw.type_name)?;
        let refusal = |problem| format!("the entry for {type_name} is refused: {problem}");
        let flags = Flags::from_bits(raw.flags).ok_or_else(|| refusal("it has an unknown flag"))?;
        let stand_ins = stand_ins(flags);
        let entry = TypeMapEntry {
            type_name,
            py_type: (text(&raw.py_module)?, text(&raw.py_attribute)?),
            jy_class: text(&raw.jy_class)?,
            jy_subclass: optional(&raw.jy_subclass)?,
            jy_sources: Vec::from_iter(optional(&raw.jy_source)?).leak(),
            jy_codec: optional(&raw.jy_codec)?,
            truncate_trailing: raw.truncate_trailing,
            flags,
            sync: SyncFunctions {
                jy_init: raw.jy_init.and(stand_ins.jy_init),
                py_init: raw.py_init.and(stand_ins.py_init),
                py2jy: raw.py2jy.and(stand_ins.py2jy),
                jy2py: raw.jy2py.and(stand_ins.jy2py),
                py_check: raw.py_check.and(stand_ins.py_check),
                jy_check: raw.jy_check.and(stand_ins.jy_check),
            },
        };
        check_entry(&entry).map_err(refusal)?;
        Ok(entry)
    }
}
