//! The C tables between a plugin and the core. Nothing else crosses that boundary.
//!
//! They only grow: a member is never moved, changed or removed. A release that appends one raises
//! [`VERSION`], and reads that member only from plugins of that version or later. So a core loads
//! every plugin that is no newer than itself.
//!
//! No function here unwinds, and each runs on the thread that the core called the plugin on.

use std::ffi::{CStr, c_void};

pub const VERSION: u32 = 2;

/// The size of a [`RawEntry`] of version 1, which ends with `jy2py`.
pub const VERSION_1_ENTRY_BYTES: usize = 152;

/// The name under which a library exports its [`PluginTable`].
pub const SYMBOL: &CStr = c"JYNX_PLUGIN";

/// The core's state for one run of a sync function.
pub type Call = *const c_void;

/// The number of a Python object that the core keeps until the sync function returns.
pub type ObjectId = i64;

/// An [`ObjectId`], a truth value or zero. If negative, it names an exception that the core keeps.
pub type Outcome = i64;

/// Borrowed items. Text is UTF-8.
#[repr(C)]
pub struct Span<T> {
    pub start: *const T,
    pub length: usize,
}

impl<T> Span<T> {
    pub const fn of(items: &[T]) -> Self {
        Self {
            start: items.as_ptr(),
            length: items.len(),
        }
    }

    /// # Safety
    /// Unless there are none, the items must stay valid and unchanged for `'a`.
    pub unsafe fn items<'a>(&self) -> &'a [T] {
        match self.length {
            0 => &[],
            // SAFETY: the caller's promise.
            length => unsafe { std::slice::from_raw_parts(self.start, length) },
        }
    }
}

/// What a library exports. All that it points to lasts for good.
#[repr(C)]
pub struct PluginTable {
    pub version: u32,
    /// The distance from one entry to the next.
    pub entry_size: u32,
    pub entries: *const RawEntry,
    pub entry_count: usize,
}

// SAFETY: a table and what it points to are never written.
unsafe impl Sync for PluginTable {}

/// A [`TypeMapEntry`](crate::TypeMapEntry). A name that is absent is empty.
#[repr(C)]
pub struct RawEntry {
    pub type_name: Span<u8>,
    pub py_module: Span<u8>,
    pub py_attribute: Span<u8>,
    pub jy_class: Span<u8>,
    pub jy_subclass: Span<u8>,
    pub jy_codec: Span<u8>,
    pub truncate_trailing: usize,
    pub flags: u32,
    /// The plugin's own. Each sync function gets it back.
    pub data: *const c_void,
    /// Gives whether it took the object.
    pub jy_init: Option<SyncFunction>,
    /// Gives the object that it made.
    pub py_init: Option<SyncFunction>,
    /// Gives whether the mirrored bytes are out of date.
    pub jy_check: Option<SyncFunction>,
    pub jy2py: Option<SyncFunction>,
    /// From version 2. Gives whether the collection differs from its snapshot.
    pub py_check: Option<SyncFunction>,
    /// From version 2. Writes an iterable of the collection's items.
    pub py2jy: Option<SyncFunction>,
    /// From version 2. The one member of `jy_sources`.
    pub jy_source: Span<u8>,
}

// SAFETY: as for `PluginTable`.
unsafe impl Sync for RawEntry {}

pub type SyncFunction = unsafe extern "C" fn(*const Invocation) -> Outcome;

/// What a sync function is given. It lasts until that returns.
#[repr(C)]
pub struct Invocation {
    pub core: *const CoreTable,
    pub call: Call,
    pub data: *const c_void,
    /// What `jy_init` converts, or the collection that a function syncs.
    pub object: ObjectId,
    /// For `jy_check` and `jy2py`: a copy of the stub's bytes, which `jy2py` changes.
    pub mirrored: *mut u8,
    pub mirrored_length: usize,
    /// For `jy_init`: a [`Want`](crate::Want).
    pub want: u8,
    pub index: u8,
    /// From version 2. For `py_check`: a tuple of the items at the last sync.
    pub snapshot: ObjectId,
}

/// All that a plugin can ask of the core.
#[repr(C)]
pub struct CoreTable {
    /// Gives the next part that Java wrote.
    pub read: unsafe extern "C" fn(Call) -> Outcome,
    /// Adds a part for Java.
    pub write: unsafe extern "C" fn(Call, ObjectId) -> Outcome,
    /// Gives a `ConversionError` with this message.
    pub inexact: unsafe extern "C" fn(Call, Span<u8>) -> Outcome,
    /// Gives the exception for a panic with this message.
    pub panicked: unsafe extern "C" fn(Call, Span<u8>) -> Outcome,
    pub py_type: unsafe extern "C" fn(Call) -> Outcome,
    pub import: unsafe extern "C" fn(Call, Span<u8>) -> Outcome,
    pub getattr: unsafe extern "C" fn(Call, ObjectId, Span<u8>) -> Outcome,
    /// The names are those of the last arguments.
    pub call: unsafe extern "C" fn(Call, ObjectId, Span<ObjectId>, Span<Span<u8>>) -> Outcome,
    pub is: unsafe extern "C" fn(Call, ObjectId, ObjectId) -> Outcome,
    pub is_true: unsafe extern "C" fn(Call, ObjectId) -> Outcome,
    pub none: unsafe extern "C" fn(Call) -> Outcome,
    pub new_bool: unsafe extern "C" fn(Call, bool) -> Outcome,
    pub new_int: unsafe extern "C" fn(Call, i64) -> Outcome,
    pub new_float: unsafe extern "C" fn(Call, f64) -> Outcome,
    pub new_str: unsafe extern "C" fn(Call, Span<u8>) -> Outcome,
    pub new_bytes: unsafe extern "C" fn(Call, Span<u8>) -> Outcome,
    pub as_int: unsafe extern "C" fn(Call, ObjectId, *mut i64) -> Outcome,
    pub as_float: unsafe extern "C" fn(Call, ObjectId, *mut f64) -> Outcome,
    /// The text lasts as long as the call, and so do the bytes of `as_bytes`.
    pub as_str: unsafe extern "C" fn(Call, ObjectId, *mut Span<u8>) -> Outcome,
    pub as_bytes: unsafe extern "C" fn(Call, ObjectId, *mut Span<u8>) -> Outcome,
    /// From version 2. Gives whether two iterables have the very same objects, in the same order.
    pub same_items: unsafe extern "C" fn(Call, ObjectId, ObjectId) -> Outcome,
}
