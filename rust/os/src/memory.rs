//! The process's memory, whichever allocator took it.

use crate::system::memory as system;

pub fn page_bytes() -> usize {
    system::page_bytes()
}

/// None if the system does not say.
pub fn resident_bytes(process: u32) -> Option<usize> {
    system::resident_bytes(process)
}

/// Gives what `malloc` has free back to the system, where it would still count as resident.
pub fn return_free() {
    system::return_free();
}

/// The most addresses that the process may map, or `usize::MAX`.
pub fn address_space_limit() -> usize {
    system::address_space_limit()
}

/// Whether `bytes` bytes are the same. Other threads may be writing them, so they are no slices.
///
/// # Safety
/// Both must point to that many.
#[inline]
pub unsafe fn are_equal(first: *const u8, second: *const u8, bytes: usize) -> bool {
    // SAFETY: the caller's promise.
    unsafe { libc::memcmp(first.cast(), second.cast(), bytes) == 0 }
}
