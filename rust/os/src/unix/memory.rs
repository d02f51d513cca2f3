use std::ffi::c_void;
use std::ptr::{self, NonNull};

pub use super::kernel::{grow, resident_bytes, return_free};

pub fn page_bytes() -> usize {
    // SAFETY: the function has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

pub fn address_space_limit() -> usize {
    soft_limit(libc::RLIMIT_AS)
}

pub(super) fn soft_limit(resource: super::kernel::Resource) -> usize {
    let mut limit = libc::rlimit {
        rlim_cur: libc::RLIM_INFINITY,
        rlim_max: libc::RLIM_INFINITY,
    };
    // SAFETY: the function only fills the struct.
    unsafe { libc::getrlimit(resource, &mut limit) };
    match limit.rlim_cur {
        libc::RLIM_INFINITY => usize::MAX,
        bytes => bytes as usize,
    }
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

pub unsafe fn unmap(start: NonNull<u8>, bytes: usize) {
    // SAFETY: the caller owns the mapping.
    unsafe { libc::munmap(start.as_ptr().cast(), bytes) };
}

pub(super) fn mapped(start: *mut c_void) -> Option<NonNull<u8>> {
    NonNull::new(start.cast()).filter(|_| start != libc::MAP_FAILED)
}
