//! The process-wide record of which Python is loaded. Its content is Java's business.
//!
//! Java's statics belong to a class loader, and system properties get reset and copied to child
//! JVMs. So the copy of this library that opened libpython holds the record and joins the global
//! scope, where later copies find it by name.

use std::ffi::{CStr, c_void};
use std::mem::MaybeUninit;
use std::sync::OnceLock;

use libloading::os::unix::Library;

use crate::libraries;

static RECORD: OnceLock<Vec<u8>> = OnceLock::new();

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
    // SAFETY: the symbol is the function above, in a copy that `publish` keeps loaded.
    let read = *unsafe { Library::this().get::<Read>(c"jynx_loader_record") }.ok()?;
    let mut length = 0;
    let start = read(&mut length);
    // SAFETY: these are the parts of a slice in a static that is written once and never freed.
    let record = unsafe { std::slice::from_raw_parts(start, length) };
    (!record.is_empty()).then_some(record)
}

/// Makes `record` what [`find`] returns from now on, in every copy of this library.
pub fn publish(record: Vec<u8>) -> Result<(), String> {
    RECORD.get_or_init(|| record);
    libraries::make_global(own_path()?.to_bytes())
}

fn own_path() -> Result<&'static CStr, String> {
    let mut info = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: `dladdr` accepts any address and fills `info` when it succeeds. The name lives as
    // long as this library does.
    unsafe {
        if libc::dladdr((&raw const RECORD).cast::<c_void>(), info.as_mut_ptr()) == 0 {
            return Err("the dynamic linker does not know Jynx's loader".into());
        }
        Ok(CStr::from_ptr(info.assume_init().dli_fname))
    }
}
