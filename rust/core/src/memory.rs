//! How much memory the process really uses, whichever allocator took it.

pub fn resident_bytes() -> Option<usize> {
    let pages = std::fs::read_to_string("/proc/self/statm").ok()?;
    // SAFETY: the function has no preconditions.
    let page_bytes = unsafe { libc::sysconf(libc::_SC_PAGESIZE) };
    Some(pages.split(' ').nth(1)?.parse::<usize>().ok()? * page_bytes as usize)
}

/// Otherwise freed blocks would still count as resident.
pub fn return_free() {
    // SAFETY: the function has no preconditions.
    unsafe { libc::malloc_trim(0) };
}
