use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

pub const PYTHON_PATH_CLASS: &str = "PosixPath";

pub fn why_java_refuses(path: &[u8]) -> Option<&'static str> {
    (path.contains(&0) || path.starts_with(b"//"))
        .then_some("A Java Path cannot hold NUL, or start with two slashes.")
}

pub fn change_time(path: &Path) -> io::Result<i128> {
    let status = path.metadata()?;
    Ok(i128::from(status.ctime()) * 1_000_000_000 + i128::from(status.ctime_nsec()))
}
