//! The process-wide record of which Python is loaded. Its content is Java's business.
//!
//! Java's statics belong to a class loader, and system properties get reset and copied to child
//! JVMs. So one copy of this library holds the record: the one that the system finds first when any
//! copy asks for these functions by name.

use std::ffi::c_void;
use std::ptr::NonNull;
use std::{mem, slice};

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

type Keep = unsafe extern "C" fn(*const u8, usize) -> bool;

/// How other copies give this copy the record. Keep its signature.
///
/// # Safety
/// The arguments must be the parts of a slice.
#[unsafe(no_mangle)]
unsafe extern "C" fn jynx_loader_keep_record(start: *const u8, length: usize) -> bool {
    // SAFETY: the caller's promise.
    RECORD.get_or_init(|| unsafe { slice::from_raw_parts(start, length) }.into());
    libraries::share_own_symbols().is_ok()
}

/// The record that any copy of this library has published.
pub fn find() -> Option<&'static [u8]> {
    let symbol = libraries::shared_symbol(c"jynx_loader_record")?;
    // SAFETY: the symbol is the function above, in a copy that `publish` keeps loaded.
    let read = unsafe { mem::transmute::<NonNull<c_void>, Read>(symbol) };
    let mut length = 0;
    let start = read(&mut length);
    // SAFETY: these are the parts of a slice in a static that is written once and never freed.
    let record = unsafe { slice::from_raw_parts(start, length) };
    (!record.is_empty()).then_some(record)
}

/// Makes `record` what [`find`] returns from now on, in every copy of this library.
pub fn publish(record: Vec<u8>) -> Result<(), String> {
    libraries::share_own_symbols()?;
    let is_kept = libraries::shared_symbol(c"jynx_loader_keep_record").is_some_and(|symbol| {
        // SAFETY: the symbol is the function above, in some copy.
        unsafe { mem::transmute::<NonNull<c_void>, Keep>(symbol)(record.as_ptr(), record.len()) }
    });
    (is_kept.then_some(())).ok_or_else(|| "the system does not find Jynx's own loader".into())
}
