use std::ffi::{CStr, OsStr, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::slice;

use libc::{Elf64_Phdr, RTLD_NOW};

use crate::system::libraries::{open, reopen};

/// conda's `python` prefers its environment's C++ runtime. Here the first module that needs one
/// would choose for all, and a wheel from PyPI would choose the system's, which may be too old.
pub unsafe fn open_own_runtime(libpython: &Path) {
    const CPP_RUNTIME: &str = "libstdc++.so.6";
    let is_conda = libpython.with_file_name("../conda-meta").is_dir();
    // Modules bind to the first of a name, so a second would be of no use.
    if is_conda && reopen(Path::new(CPP_RUNTIME), RTLD_NOW).is_err() {
        // SAFETY: the caller's promise.
        let _ = unsafe { open(&libpython.with_file_name(CPP_RUNTIME)) };
    }
}

/// The linker changes the protection of every thread's stack for a library that asks for an
/// executable one, or does not say.
pub fn with_executable_stack() -> Option<PathBuf> {
    let declines =
        |it: &Elf64_Phdr| it.p_type == libc::PT_GNU_STACK && it.p_flags & libc::PF_X == 0;
    find_loaded(&|_, headers| !headers.iter().any(declines))
}

pub fn serving_all(name: &str) -> Option<PathBuf> {
    let has_name = |file: &OsStr| file.as_bytes().starts_with(name.as_bytes());
    find_loaded(&|path, _| path.file_name().is_some_and(has_name))
}

type Test<'a> = &'a dyn Fn(&Path, &[Elf64_Phdr]) -> bool;

/// The first library that passes the test, which must not unwind.
fn find_loaded(test: Test<'_>) -> Option<PathBuf> {
    type Search<'a> = (Test<'a>, Option<PathBuf>);
    type Info = libc::dl_phdr_info;
    unsafe extern "C" fn visit(library: *mut Info, _: usize, search: *mut c_void) -> c_int {
        // SAFETY: the linker describes a loaded library, and `search` is the variable below.
        let (name, headers, (test, found)) = unsafe {
            let library = &*library;
            (
                CStr::from_ptr(library.dlpi_name).to_bytes(),
                slice::from_raw_parts(library.dlpi_phdr, library.dlpi_phnum.into()),
                &mut *search.cast::<Search<'_>>(),
            )
        };
        let path = Path::new(OsStr::from_bytes(name));
        // The program and the kernel's own library have no path.
        if name.contains(&b'/') && test(path, headers) {
            *found = std::path::absolute(path).ok();
        }
        found.is_some().into()
    }
    let mut search: Search<'_> = (test, None);
    // SAFETY: the visitor does not unwind, and the variable outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut search).cast()) };
    search.1
}
