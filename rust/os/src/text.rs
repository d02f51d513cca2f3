//! Text as the system has it: paths, wide strings and the C library's locale.

use std::ffi::CStr;
use std::path::PathBuf;
use std::{env, ptr};

use libc::{LC_ALL, LC_CTYPE, setlocale};

use crate::system::text as system;

/// C's `wchar_t`.
pub type WideChar = libc::wchar_t;

/// A wide string that ends in NUL.
pub fn to_wide(text: &str) -> Vec<WideChar> {
    system::to_wide(text).chain([0]).collect()
}

/// A path as Java's `Platform.encode` gives it.
pub fn decode_path(bytes: Vec<u8>) -> PathBuf {
    system::decode_path(bytes)
}

/// Gives the C library the locale that it has in `python`. Call it before CPython decides on its
/// encodings.
///
/// The JVM has set every category from the environment, and has kept what it needs in properties.
/// `python` sets only the character type, and C code counts on that to read `1.5`.
pub fn reset_locale() {
    for category in (0..=system::LAST_LOCALE_CATEGORY).filter(|&category| category != LC_ALL) {
        let name = if category == LC_CTYPE { c"" } else { c"C" };
        // SAFETY: the JVM's threads no longer use the locale, and Python has none yet.
        unsafe { setlocale(category, name.as_ptr()) };
    }
}

/// Replaces the C locale by one with UTF-8, as PEP 538 says. CPython's own version sets a
/// variable, which is unsafe while other threads run.
pub fn coerce_locale() {
    let is_refused = env::var_os("LC_ALL").is_some_and(|name| !name.is_empty())
        || env::var_os("PYTHONCOERCECLOCALE").is_some_and(|value| value == "0");
    let Some(utf8) = system::UTF8_LOCALE.filter(|_| !is_refused) else {
        return;
    };
    // SAFETY: as in `reset_locale`. A query gives a C string.
    let is_coerced = unsafe {
        CStr::from_ptr(setlocale(LC_CTYPE, ptr::null())) == c"C"
            && !setlocale(LC_CTYPE, utf8.as_ptr()).is_null()
    };
    if is_coerced {
        let name = utf8.to_string_lossy();
        tracing::debug!("the environment names no installed locale, so Python uses {name}");
    }
}
