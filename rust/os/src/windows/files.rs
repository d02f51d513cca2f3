use std::fs::File;
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::path::Path;

use windows_sys::Win32::Storage::FileSystem::{
    FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS, FILE_READ_ATTRIBUTES, FileBasicInfo,
    GetFileInformationByHandleEx,
};

/// Windows counts steps of 100 ns from 1601.
const STEPS_TO_1970: i64 = 116_444_736_000_000_000;

pub const PYTHON_PATH_CLASS: &str = "WindowsPath";

pub fn why_java_refuses(path: &[u8]) -> Option<&'static str> {
    let names = match path {
        [drive, b':', rest @ ..] if drive.is_ascii_alphabetic() => rest,
        _ => path,
    };
    let is_separator = |byte: &u8| *byte == b'\\';
    let is_reserved = |byte: &u8| *byte < b' ' || br#"<>:"|?*"#.contains(byte);
    if names.iter().any(is_reserved) || names.split(is_separator).any(|it| it.ends_with(b" ")) {
        return Some(
            "A Java Path has no control character, none of <>:\"|?* and no name that ends in a space.",
        );
    }
    // Java ends the root of a share with a separator, and so does `pathlib` if it is one.
    let is_share = |rest: &[u8]| rest.split(is_separator).count() > 2;
    (path
        .strip_prefix(br"\\")
        .is_some_and(|rest| !is_share(rest)))
    .then_some("A Java Path cannot name a device, or a server without a share.")
}

pub fn change_time(path: &Path) -> io::Result<i128> {
    let mut options = File::options();
    // The flag lets a directory be opened.
    options
        .access_mode(FILE_READ_ATTRIBUTES)
        .custom_flags(FILE_FLAG_BACKUP_SEMANTICS);
    let (file, mut times) = (options.open(path)?, FILE_BASIC_INFO::default());
    let bytes = size_of_val(&times) as u32;
    // SAFETY: the handle is open, and the struct is that of the class.
    let is_filled = unsafe {
        GetFileInformationByHandleEx(
            file.as_raw_handle(),
            FileBasicInfo,
            (&raw mut times).cast(),
            bytes,
        )
    };
    match is_filled {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(i128::from(times.ChangeTime - STEPS_TO_1970) * 100),
    }
}
