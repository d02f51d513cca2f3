use std::fs;
use std::ptr::NonNull;

use crate::system::memory::{mapped, page_bytes};

pub fn resident_bytes(process: u32) -> Option<usize> {
    // In a container, /proc may number the processes in another way.
    let name = match process == std::process::id() {
        true => "self".into(),
        false => process.to_string(),
    };
    let pages = fs::read_to_string(format!("/proc/{name}/statm")).ok()?;
    Some(pages.split(' ').nth(1)?.parse::<usize>().ok()? * page_bytes())
}

pub fn return_free() {
    // SAFETY: the function has no preconditions.
    unsafe { libc::malloc_trim(0) };
}

/// Moving the pages neither copies them nor has both blocks resident at once.
pub unsafe fn grow(start: NonNull<u8>, old_bytes: usize, new_bytes: usize) -> Option<NonNull<u8>> {
    let start = start.as_ptr().cast();
    // SAFETY: the caller owns the mapping.
    mapped(unsafe { libc::mremap(start, old_bytes, new_bytes, libc::MREMAP_MAYMOVE) })
}
