//! Windows 10 and later. The JVM, CPython and Jynx share one C runtime there, the universal one.

pub mod files;
pub mod libraries;
pub mod memory;
pub mod shared;
pub mod signals;
pub mod stack;
pub mod thread;
pub mod worker;

pub use std::sync::atomic::AtomicU32 as AtomicULong;

pub use crate::unwatched::WriteWatch;

pub mod report {
    use std::ffi::c_int;

    pub fn prepare(_: impl FnOnce(c_int, c_int)) {}

    pub fn take() -> Option<Vec<u8>> {
        None
    }

    pub fn print_on_abort() {}
}

pub mod fork {
    /// No process forks.
    pub fn watch() {}
}

pub mod exit {
    use std::ffi::c_int;

    /// A DLL's `atexit` would run the handler only when the other threads have been ended.
    pub fn call_begin_at_exit() {
        unsafe extern "C" {
            fn _crt_atexit(handler: extern "C" fn()) -> c_int;
        }
        extern "C" fn begin() {
            crate::exit::begin(None);
        }
        // SAFETY: the core is never unloaded.
        unsafe { _crt_atexit(begin) };
    }

    /// No thread runs beside the destructors.
    pub fn halt_threads_that_crash() {}
}

pub mod text {
    use std::ffi::{CStr, c_int};
    use std::path::PathBuf;

    use crate::text::WideChar;

    pub const LAST_LOCALE_CATEGORY: c_int = libc::LC_TIME;
    /// CPython does not take its encodings from the C locale.
    pub const UTF8_LOCALE: Option<&CStr> = None;

    pub fn to_wide(text: &str) -> impl Iterator<Item = WideChar> {
        text.encode_utf16()
    }

    pub fn decode_path(bytes: Vec<u8>) -> PathBuf {
        String::from_utf8_lossy(&bytes).into_owned().into()
    }
}
