use std::ffi::c_void;
use std::fs;
use std::ptr::{self, NonNull};

pub fn page_bytes() -> usize {
    // SAFETY: the function has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

pub fn resident_bytes() -> Option<usize> {
    let pages = fs::read_to_string("/proc/self/statm").ok()?;
    Some(pages.split(' ').nth(1)?.parse::<usize>().ok()? * page_bytes())
}

pub fn return_free() {
    // SAFETY: the function has no preconditions.
    unsafe { libc::malloc_trim(0) };
}

pub fn address_space_limit() -> usize {
    soft_limit(libc::RLIMIT_AS)
}

pub(super) fn soft_limit(resource: libc::__rlimit_resource_t) -> usize {
    let mut limit = libc::rlimit {
        rlim_cur: libc::RLIM_INFINITY,
        rlim_max: libc::RLIM_INFINITY,
    };
    // SAFETY: the function only fills the struct.
    unsafe { libc::getrlimit(resource, &mut limit) };
    limit.rlim_cur as usize
}

pub fn map(bytes: usize) -> Option<NonNull<u8>> {
    map_near(ptr::null_mut(), bytes, 0)
}

/// The system chooses another address if the hinted one is in use.
pub(super) fn map_near(hint: *mut c_void, bytes: usize, flags: i32) -> Option<NonNull<u8>> {
    let access = libc::PROT_READ | libc::PROT_WRITE;
    let flags = (flags | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS) & !libc::MAP_FIXED;
    // SAFETY: this maps fresh memory.
    mapped(unsafe { libc::mmap(hint, bytes, access, flags, -1, 0) })
}

/// Moving the pages neither copies them nor has both blocks resident at once.
pub unsafe fn grow(start: NonNull<u8>, old_bytes: usize, new_bytes: usize) -> Option<NonNull<u8>> {
    let start = start.as_ptr().cast();
    // SAFETY: the caller owns the mapping.
    mapped(unsafe { libc::mremap(start, old_bytes, new_bytes, libc::MREMAP_MAYMOVE) })
}

pub unsafe fn unmap(start: NonNull<u8>, bytes: usize) {
    // SAFETY: the caller owns the mapping.
    unsafe { libc::munmap(start.as_ptr().cast(), bytes) };
}

fn mapped(start: *mut c_void) -> Option<NonNull<u8>> {
    NonNull::new(start.cast()).filter(|_| start != libc::MAP_FAILED)
}
