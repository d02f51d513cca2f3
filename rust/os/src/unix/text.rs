use std::ffi::{CStr, OsString};
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

pub use super::kernel::LAST_LOCALE_CATEGORY;
use crate::text::WideChar;

pub const UTF8_LOCALE: Option<&CStr> = Some(super::kernel::UTF8_LOCALE);

pub fn to_wide(text: &str) -> impl Iterator<Item = WideChar> {
    text.chars().map(|character| character as WideChar)
}

pub fn decode_path(bytes: Vec<u8>) -> PathBuf {
    OsString::from_vec(bytes).into()
}
