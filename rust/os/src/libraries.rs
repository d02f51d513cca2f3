//! Shared libraries. One that Jynx opens stays loaded for the rest of the process's life.

use std::error::Error;
use std::ffi::{CStr, c_void};
use std::path::{Path, PathBuf};
use std::ptr::NonNull;

use crate::system::libraries as system;

pub struct Library(system::Library);

impl Library {
    /// Opens a library, or finds it if that path is open already. Other libraries do not see its
    /// symbols. An error is in the system's own words.
    ///
    /// # Safety
    /// Opening runs the library's initialisers, which must be sound.
    pub unsafe fn open(path: &Path) -> Result<Self, String> {
        // SAFETY: the caller's promise.
        unsafe { system::open(path) }.map(Self)
    }

    /// The address stays valid when this value is dropped.
    pub fn symbol(&self, name: &CStr) -> Option<NonNull<c_void>> {
        system::symbol(&self.0, name)
    }
}

/// Opens libpython so that the core and extension modules find its symbols. After a failure, no
/// library finds them.
///
/// # Safety
/// As for [`Library::open`].
pub unsafe fn open_python(path: &Path) -> Result<(), String> {
    // SAFETY: the caller's promise.
    let library = unsafe { Library::open(path) }?;
    let name = c"Py_GetVersion";
    let ours = library.symbol(name).ok_or("it is not CPython's library")?;
    // Symbols bind to the first definition, so the core would run against the other CPython.
    if shared_symbol(name).is_some_and(|theirs| theirs != ours) {
        return Err("something other than Jynx has loaded another CPython in this process".into());
    }
    // SAFETY: the caller's promise, which covers the libraries of that Python's installation.
    unsafe { system::share_python(path) }
}

/// Where a JDK has its JVM.
pub const JVM_IN_JAVA_HOME: &str = system::JVM_IN_JAVA_HOME;

/// Lets the JVM's libraries find each other, as they do under `java`.
pub fn expect_jvm(java_home: &Path) {
    system::expect_jvm(java_home);
}

/// Opens a library that another needs, so that the system finds it by its name. False if it cannot.
///
/// It is safe because Python, which asks for it, can load any library by itself.
pub fn preload(path: &Path) -> bool {
    system::preload(path)
}

/// A symbol of libpython, or of a library that has called [`share_own_symbols`]. Windows and macOS
/// search other libraries too. The first that was loaded wins.
pub fn shared_symbol(name: &CStr) -> Option<NonNull<c_void>> {
    system::shared_symbol(name)
}

/// Keeps the calling library loaded, and lets [`shared_symbol`] find its symbols from any other.
pub fn share_own_symbols() -> Result<(), String> {
    system::share_own_symbols()
}

/// A loaded library that has made the threads' stacks executable, and so has removed the guard
/// pages by which the JVM finds an overflow. None where loading never does that.
pub fn with_executable_stack() -> Option<PathBuf> {
    system::with_executable_stack()
}

/// The loaded library whose file name starts with this, where one such serves the whole process.
/// That is only on Linux.
pub fn serving_all(name: &str) -> Option<PathBuf> {
    system::serving_all(name)
}

/// The system's own words, which libloading keeps in the error's source.
pub(crate) fn describe(error: libloading::Error) -> String {
    (error.source()).map_or_else(|| error.to_string(), ToString::to_string)
}
