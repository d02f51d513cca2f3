//! The process-wide record of which Python is loaded. Its content is Java's business.
//!
//! Java's statics belong to a class loader, and system properties get reset and copied to child
//! JVMs. So the copy of this library that opened libpython holds the record and joins the global
//! scope, where later copies find it by name.

use std::ffi::c_void;
use std::mem;
use std::ptr::NonNull;

use jynx_os::libraries;
use once_cell::sync::OnceCell;

static RECORD: OnceCell<Vec<u8>> = OnceCell::new();

type Read = extern "C" fn(&mut usize) -> *const u8;

/// How other copies, perhaps of other versions, read this copy's record. Keep its signature.
#[unsafe(no_mangle)]
extern "C" fn jynx_loader_record(length: &mut usize) -> *const u8 {
    let record = RECORD.get().map_or(&[][..], Vec::as_slice);
    *length = record.len();
    record.as_ptr()
}

/// The record that any copy of this library has published.
pub fn find() -> Option<&'static [u8]> {
    let symbol = libraries::shared_symbol(c"jynx_loader_record")?;
    // SAFETY: the symbol is the function above, in a copy that `publish` keeps loaded.
    let read = unsafe { mem::transmute::<NonNull<c_void>, Read>(symbol) };
    let mut length = 0;
    let start = read(&mut length);
    // SAFETY: these are the parts of a slice in a static that is written once and never freed.
    let record = unsafe { std::slice::from_raw_parts(start, length) };
    (!record.is_empty()).then_some(record)
}

/// Makes `record` what [`find`] returns from now on, in every copy of this library.
pub fn publish(record: Vec<u8>) -> Result<(), String> {
    RECORD.get_or_init(|| record);
    libraries::share_own_symbols()
}
