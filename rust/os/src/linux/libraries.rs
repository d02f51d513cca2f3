use std::error::Error;
use std::ffi::{CStr, OsStr, c_int, c_void};
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::ptr::NonNull;
use std::slice;

use libc::{RTLD_GLOBAL, RTLD_LAZY, RTLD_LOCAL, RTLD_NODELETE, RTLD_NOLOAD, RTLD_NOW};
pub use libloading::os::unix::Library;

/// Unloading libpython would leave the thread destructor of its allocator pointing nowhere.
const FOR_GOOD: c_int = RTLD_NOW | RTLD_NODELETE;

pub unsafe fn open(path: &Path) -> Result<Library, String> {
    // SAFETY: the caller's promise.
    unsafe { Library::open(Some(path), FOR_GOOD | RTLD_LOCAL) }.map_err(describe)
}

/// For a library that is open already, and so runs no code.
fn reopen(path: &Path, flags: c_int) -> Result<(), String> {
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
    // conda's `python` prefers its environment's C++ runtime. Here the first module that needs one
    // would choose for all, and a wheel from PyPI would choose the system's, which may be too old.
    const CPP_RUNTIME: &str = "libstdc++.so.6";
    let is_conda = libpython.with_file_name("../conda-meta").is_dir();
    // Modules bind to the first of a name, so a second would be of no use.
    if is_conda && reopen(Path::new(CPP_RUNTIME), RTLD_NOW).is_err() {
        // SAFETY: the caller's promise.
        let _ = unsafe { open(&libpython.with_file_name(CPP_RUNTIME)) };
    }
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

pub fn preload(path: &Path) -> bool {
    // SAFETY: Python was about to load this library anyway.
    let library = unsafe { Library::open(Some(path), RTLD_LAZY) };
    library.map(Library::into_raw).is_ok()
}

/// The linker changes the protection of every thread's stack for a library that asks for an
/// executable one, or does not say.
pub fn with_executable_stack() -> Option<PathBuf> {
    type Info = libc::dl_phdr_info;
    unsafe extern "C" fn visit(library: *mut Info, _: usize, found: *mut c_void) -> c_int {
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

/// The dynamic linker's own words, which libloading keeps in the error's source.
fn describe(error: libloading::Error) -> String {
    (error.source()).map_or_else(|| error.to_string(), ToString::to_string)
}
