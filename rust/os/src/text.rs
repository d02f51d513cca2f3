//! Text as the system has it: paths, wide strings and the C library's locale.

use std::path::PathBuf;

use crate::system::text as system;

/// C's `wchar_t`.
pub type WideChar = system::WideChar;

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
    system::reset_locale();
}

/// Replaces the C locale by one with UTF-8, as PEP 538 says. CPython's own version sets a
/// variable, which is unsafe while other threads run.
pub fn coerce_locale() {
    system::coerce_locale();
}
