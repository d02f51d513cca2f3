use std::ffi::{CStr, OsStr, c_int, c_void};
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr::NonNull;

use libc::{RTLD_GLOBAL, RTLD_LAZY, RTLD_LOCAL, RTLD_NODELETE, RTLD_NOLOAD, RTLD_NOW};
pub use libloading::os::unix::Library;

pub use super::kernel::{JVM_IN_JAVA_HOME, serving_all, with_executable_stack};
use crate::libraries::describe;

/// Unloading libpython would leave the thread destructor of its allocator pointing nowhere.
const FOR_GOOD: c_int = RTLD_NOW | RTLD_NODELETE;

pub unsafe fn open(path: &Path) -> Result<Library, String> {
    // SAFETY: the caller's promise.
    unsafe { Library::open(Some(path), FOR_GOOD | RTLD_LOCAL) }.map_err(describe)
}

/// For a library that is open already, and so runs no code.
pub(super) fn reopen(path: &Path, flags: c_int) -> Result<(), String> {
    // SAFETY: nothing is loaded.
    let library = unsafe { Library::open(Some(path), RTLD_NOLOAD | flags) };
    library.map(drop).map_err(describe)
}

pub fn symbol(library: &Library, name: &CStr) -> Option<NonNull<c_void>> {
    // SAFETY: the symbol is only taken as an address.
    NonNull::new(*unsafe { library.get::<*mut c_void>(name) }.ok()?)
}

pub fn shared_symbol(name: &CStr) -> Option<NonNull<c_void>> {
    symbol(&Library::this(), name)
}

pub unsafe fn share_python(libpython: &Path) -> Result<(), String> {
    // SAFETY: the caller's promise.
    unsafe { super::kernel::open_own_runtime(libpython) };
    reopen(libpython, FOR_GOOD | RTLD_GLOBAL)
}

pub fn share_own_symbols() -> Result<(), String> {
    let mut info = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: `dladdr` accepts any address and fills `info` when it succeeds. The name lives as
    // long as this library does.
    let path = unsafe {
        if libc::dladdr(share_own_symbols as *const c_void, info.as_mut_ptr()) == 0 {
            return Err("the dynamic linker does not know Jynx's library".into());
        }
        CStr::from_ptr(info.assume_init().dli_fname)
    };
    let path = Path::new(OsStr::from_bytes(path.to_bytes()));
    reopen(path, FOR_GOOD | RTLD_GLOBAL)
}

/// Each has a search path of its own.
pub fn expect_jvm(_: &Path) {}

pub fn preload(path: &Path) -> bool {
    // SAFETY: Python was about to load this library anyway.
    let library = unsafe { Library::open(Some(path), RTLD_LAZY) };
    library.map(Library::into_raw).is_ok()
}
