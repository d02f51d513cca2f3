use std::io;
use std::ptr::NonNull;

pub use super::kernel::own_bounds;
use super::kernel::{self, Place};
use super::memory;

/// Enough for CPython's default recursion limit, for which a thread is left as under `python`.
const DEFAULT_BYTES: usize = 5 << 20;

/// A stack, and the guard below it.
pub struct Mapping {
    start: NonNull<u8>,
    guard_bytes: usize,
    length: usize,
    _place: Place,
}

impl Mapping {
    pub fn new(guard_bytes: usize, bytes: usize) -> io::Result<Self> {
        let (length, place) = (guard_bytes + bytes, Place::take());
        let start = memory::map_near(place.address(length), length, kernel::STACK_FLAGS);
        let mapping = Self {
            start: start.ok_or_else(io::Error::last_os_error)?,
            guard_bytes,
            length,
            _place: place,
        };
        let start = mapping.start.as_ptr().cast();
        // SAFETY: this changes nothing but the fresh mapping.
        unsafe {
            kernel::avoid_huge_pages(start, length);
            if libc::mprotect(start, guard_bytes, libc::PROT_NONE) != 0 {
                return Err(io::Error::last_os_error());
            }
        }
        Ok(mapping)
    }

    /// The lowest byte above the guard.
    pub fn floor(&self) -> NonNull<u8> {
        // SAFETY: the guard is part of the mapping.
        unsafe { self.start.add(self.guard_bytes) }
    }

    pub unsafe fn discard_lowest(&self, bytes: usize) {
        let kept = memory::page_bytes();
        // SAFETY: the caller promises that the pages are the stack's, and that no frame uses them.
        unsafe { kernel::discard_pages(self.floor().add(kept).as_ptr().cast(), bytes - kept) };
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: whoever runs on the stack has promised to keep it.
        unsafe { memory::unmap(self.start, self.length) };
    }
}

pub fn for_new_threads(needed: usize, ample: usize) -> usize {
    if needed > DEFAULT_BYTES { ample } else { 0 }
}
