//! Opens shared libraries for the rest of the process's life.

use std::error::Error;
use std::ffi::{OsStr, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use jni_sys::{JNIEnv, jclass};
use libc::{RTLD_GLOBAL, RTLD_LOCAL, RTLD_NODELETE, RTLD_NOLOAD, RTLD_NOW};
use libloading::os::unix::Library;

/// The core's `jynx_core_register`. `false` means that a Java exception is pending.
pub type Register = unsafe extern "C" fn(*mut JNIEnv, jclass) -> bool;

/// Puts libpython's symbols in the global scope. A failure leaves that scope as it was.
pub fn open_python(path: &[u8]) -> Result<(), String> {
    // Unloading would leave the thread destructor of its allocator pointing nowhere.
    let library = open(path, RTLD_LOCAL | RTLD_NODELETE)?;
    let ours = cpython_address(&library).ok_or("it is not CPython's library")?;
    // Symbols bind to the first definition, so the core would run against the other CPython.
    if cpython_address(&Library::this()).is_some_and(|theirs| theirs != ours) {
        return Err("something other than Jynx has loaded another CPython in this process".into());
    }
    open_own_cpp_runtime(Path::new(OsStr::from_bytes(path)));
    open(path, RTLD_GLOBAL | RTLD_NODELETE).map(drop)
}

/// conda's `python` prefers its environment's C++ runtime. Here the first module that needs one
/// would choose for all, and a wheel from PyPI would choose the system's, which may be too old.
fn open_own_cpp_runtime(libpython: &Path) {
    const NAME: &str = "libstdc++.so.6";
    let is_conda = libpython.with_file_name("../conda-meta").is_dir();
    // Modules bind to the first of a name, so a second would be of no use.
    if is_conda && open(NAME.as_bytes(), RTLD_NOLOAD).is_err() {
        let own = libpython.with_file_name(NAME);
        let _ = open(own.as_os_str().as_bytes(), RTLD_LOCAL | RTLD_NODELETE);
    }
}

/// Opens the core, or finds it if that path is open already, and returns its entry point.
pub fn open_core(path: &[u8]) -> Result<Register, String> {
    let core = open(path, RTLD_LOCAL | RTLD_NODELETE)?;
    // SAFETY: the core defines the symbol with this signature, and RTLD_NODELETE keeps it mapped.
    let register = unsafe { core.get::<Register>(c"jynx_core_register") };
    register.map(|symbol| *symbol).map_err(describe)
}

/// Moves a library that is open already into the global scope, and keeps it loaded.
pub fn make_global(path: &[u8]) -> Result<(), String> {
    open(path, RTLD_NOLOAD | RTLD_GLOBAL | RTLD_NODELETE).map(drop)
}

fn open(path: &[u8], flags: c_int) -> Result<Library, String> {
    // SAFETY: only Python's and Jynx's own libraries come here. Their initialisers and
    // finalisers ask nothing of the caller.
    unsafe { Library::open(Some(OsStr::from_bytes(path)), RTLD_NOW | flags) }.map_err(describe)
}

/// An address that tells one loaded CPython from another.
fn cpython_address(scope: &Library) -> Option<*mut c_void> {
    // SAFETY: the address is only compared, never followed.
    let symbol = unsafe { scope.get::<*mut c_void>(c"Py_GetVersion") };
    symbol.ok().map(|symbol| *symbol)
}

/// The dynamic linker's own words, which libloading keeps in the error's source.
fn describe(error: libloading::Error) -> String {
    error
        .source()
        .map_or_else(|| error.to_string(), ToString::to_string)
}
