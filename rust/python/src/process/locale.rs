//! The C library's locale, as `python` has it.
//!
//! The JVM has set every category from the environment, and has kept what it needs in properties.
//! `python` sets only the character type, and C code counts on that to read `1.5`.

use std::env;
use std::ffi::CStr;
use std::ptr;

use libc::{LC_CTYPE, setlocale};

/// glibc's `LC_PAPER` to `LC_IDENTIFICATION` follow `LC_ALL`.
const CATEGORIES: std::ops::RangeInclusive<libc::c_int> = 0..=12;

/// Call it before CPython decides on its encodings.
pub fn reset() {
    for category in CATEGORIES.filter(|&category| category != libc::LC_ALL) {
        let name = if category == LC_CTYPE { c"" } else { c"C" };
        // SAFETY: glibc never frees a locale that another thread may still be reading.
        unsafe { setlocale(category, name.as_ptr()) };
    }
}

/// PEP 538. CPython's own version sets a variable, which is unsafe while other threads run.
pub fn coerce() {
    let is_refused = env::var_os("LC_ALL").is_some_and(|name| !name.is_empty())
        || env::var_os("PYTHONCOERCECLOCALE").is_some_and(|value| value == "0");
    // SAFETY: as in `reset`. A query gives a C string.
    unsafe {
        if !is_refused && CStr::from_ptr(setlocale(LC_CTYPE, ptr::null())) == c"C" {
            setlocale(LC_CTYPE, c"C.UTF-8".as_ptr());
        }
    }
}
