//! What the dynamic linker has loaded.

use std::ffi::{CStr, CString, OsStr, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::slice;

use libc::{c_int, dl_phdr_info};

/// A loaded library that asks for an executable stack, or does not say.
///
/// To grant that, the linker changes the protection of every thread's stack, and so removes the
/// guard pages by which the JVM finds an overflow.
pub fn with_executable_stack() -> Option<PathBuf> {
    unsafe extern "C" fn visit(library: *mut dl_phdr_info, _: usize, found: *mut c_void) -> c_int {
        // SAFETY: the linker describes a loaded library, and `found` is the variable below.
        unsafe {
            let library = &*library;
            let name = CStr::from_ptr(library.dlpi_name).to_bytes();
            let headers = slice::from_raw_parts(library.dlpi_phdr, library.dlpi_phnum.into());
            let declines = (headers.iter())
                .any(|it| it.p_type == libc::PT_GNU_STACK && it.p_flags & libc::PF_X == 0);
            // The program and the kernel's own library have no path.
            if declines || !name.contains(&b'/') {
                return 0;
            }
            *found.cast::<Option<PathBuf>>() = std::path::absolute(OsStr::from_bytes(name)).ok();
            1
        }
    }
    let mut found: Option<PathBuf> = None;
    // SAFETY: the visitor does not unwind, and the variable outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut found).cast()) };
    found
}

/// Loads a library for good, so that others find it by its name. False if it cannot be loaded.
pub fn open(path: &Path) -> bool {
    // SAFETY: the path is a C string, and Python was about to load this library anyway.
    CString::new(path.as_os_str().as_bytes())
        .is_ok_and(|path| unsafe { !libc::dlopen(path.as_ptr(), libc::RTLD_LAZY).is_null() })
}
