use std::ffi::{CStr, OsString, c_int};
use std::ops::RangeInclusive;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::{env, ptr};

use libc::{LC_CTYPE, setlocale};

pub type WideChar = libc::wchar_t;

/// glibc's `LC_PAPER` to `LC_IDENTIFICATION` follow `LC_ALL`.
const CATEGORIES: RangeInclusive<c_int> = 0..=12;

pub fn to_wide(text: &str) -> impl Iterator<Item = WideChar> {
    text.chars().map(|character| character as WideChar)
}

pub fn decode_path(bytes: Vec<u8>) -> PathBuf {
    OsString::from_vec(bytes).into()
}

pub fn reset_locale() {
    for category in CATEGORIES.filter(|&category| category != libc::LC_ALL) {
        let name = if category == LC_CTYPE { c"" } else { c"C" };
        // SAFETY: glibc never frees a locale that another thread may still be reading.
        unsafe { setlocale(category, name.as_ptr()) };
    }
}

pub fn coerce_locale() {
    let is_refused = env::var_os("LC_ALL").is_some_and(|name| !name.is_empty())
        || env::var_os("PYTHONCOERCECLOCALE").is_some_and(|value| value == "0");
    // SAFETY: as in `reset_locale`. A query gives a C string.
    let is_coerced = unsafe {
        !is_refused
            && CStr::from_ptr(setlocale(LC_CTYPE, ptr::null())) == c"C"
            && !setlocale(LC_CTYPE, c"C.UTF-8".as_ptr()).is_null()
    };
    if is_coerced {
        tracing::debug!("the environment names no installed locale, so Python uses C.UTF-8");
    }
}
