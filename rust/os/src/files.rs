//! Files and their names.

use std::io;
use std::path::Path;

use crate::system::files as system;

/// The class of `pathlib` that `Path(...)` makes.
pub const PYTHON_PATH_CLASS: &str = system::PYTHON_PATH_CLASS;

/// Why Java would refuse or change this path, which `pathlib` has normalised and `os.fsencode` has
/// encoded. None if Java holds it as it is.
pub fn why_java_refuses(path: &[u8]) -> Option<&'static str> {
    system::why_java_refuses(path)
}

/// When the file or anything about it last changed, in nanoseconds since 1970. Unlike the time of
/// modification, copying does not preserve it. On Windows, Python's `st_ctime` is not this.
pub fn change_time(path: &Path) -> io::Result<i128> {
    system::change_time(path)
}
