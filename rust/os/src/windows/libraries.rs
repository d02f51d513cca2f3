//! A DLL names the DLL of each symbol that it imports, and gets the loaded one of that name. So the
//! core and extension modules find libpython as soon as it is open.

use std::ffi::{CStr, c_void};
use std::os::windows::ffi::OsStrExt;
use std::path::{self, Path, PathBuf};
use std::ptr::{self, NonNull};

pub use libloading::os::windows::Library;
use windows_sys::Win32::Foundation::HMODULE;
use windows_sys::Win32::System::LibraryLoader::{
    AddDllDirectory, GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GetModuleHandleExW,
    LOAD_LIBRARY_SEARCH_DEFAULT_DIRS, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR, SetDllDirectoryW,
};
use windows_sys::Win32::System::ProcessStatus::K32EnumProcessModules;
use windows_sys::Win32::System::Threading::GetCurrentProcess;

use crate::libraries::describe;

pub const JVM_IN_JAVA_HOME: &str = r"bin\server\jvm.dll";

/// As CPython loads an extension module: what it needs comes neither from `PATH` nor from the working
/// directory.
pub unsafe fn open(path: &Path) -> Result<Library, String> {
    let flags = LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS;
    let whole = path::absolute(path).map_err(|error| error.to_string())?;
    // Windows has the same words for this and for a missing DLL that the library needs.
    if !whole.is_file() {
        return Err(format!("{}: No such file", path.display()));
    }
    // SAFETY: the caller's promise.
    let library = unsafe { Library::load_with_flags(&whole, flags) }
        .map_err(|error| format!("it or a DLL that it needs is refused: {}", describe(error)))?;
    library.pin().map_err(describe)?;
    Ok(library)
}

pub fn symbol(library: &Library, name: &CStr) -> Option<NonNull<c_void>> {
    // SAFETY: the symbol is only taken as an address.
    NonNull::new(*unsafe { library.get::<*mut c_void>(name) }.ok()?)
}

pub fn shared_symbol(name: &CStr) -> Option<NonNull<c_void>> {
    let mut libraries = loaded().into_iter().filter_map(|it| containing(it));
    libraries.find_map(|library| symbol(&library, name).filter(|_| library.pin().is_ok()))
}

/// In the order of loading.
fn loaded() -> Vec<HMODULE> {
    let mut modules = Vec::new();
    loop {
        let (room, mut needed) = (size_of_val(&modules[..]) as u32, 0);
        // SAFETY: the list has that room.
        unsafe {
            K32EnumProcessModules(GetCurrentProcess(), modules.as_mut_ptr(), room, &mut needed)
        };
        modules.resize(needed as usize / size_of::<HMODULE>(), ptr::null_mut());
        if needed <= room {
            return modules;
        }
    }
}

/// None if the library has been unloaded meanwhile.
fn containing(address: *const c_void) -> Option<Library> {
    let mut module = ptr::null_mut();
    // SAFETY: the call accepts any address, and counts a reference for the library to own.
    unsafe {
        (GetModuleHandleExW(
            GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
            address.cast(),
            &mut module,
        ) != 0)
            .then(|| Library::from_raw(module as _))
    }
}

/// Under `python.exe`, modules find DLLs in its folder. conda keeps more in `Library\bin`.
pub unsafe fn share_python(libpython: &Path) -> Result<(), String> {
    let home = libpython.parent().unwrap_or(libpython);
    let condas = (home.join("conda-meta").is_dir()).then(|| home.join(r"Library\bin"));
    for folder in [home].into_iter().chain(condas.as_deref()) {
        // SAFETY: the name ends in NUL.
        unsafe { AddDllDirectory(wide(folder).as_ptr()) };
    }
    Ok(())
}

/// The JVM loads its DLLs in the old way, which ignores `AddDllDirectory`.
pub fn expect_jvm(java_home: &Path) {
    // SAFETY: the name ends in NUL.
    unsafe { SetDllDirectoryW(wide(&java_home.join("bin")).as_ptr()) };
}

fn wide(path: &Path) -> Vec<u16> {
    path.as_os_str().encode_wide().chain([0]).collect()
}

pub fn share_own_symbols() -> Result<(), String> {
    let own = containing(share_own_symbols as *const c_void);
    (own.ok_or("Windows does not know Jynx's library")?.pin()).map_err(describe)
}

pub fn preload(path: &Path) -> bool {
    // SAFETY: Python was about to load this library anyway.
    unsafe { open(path) }.is_ok()
}

pub fn with_executable_stack() -> Option<PathBuf> {
    None
}

pub fn serving_all(_: &str) -> Option<PathBuf> {
    None
}
