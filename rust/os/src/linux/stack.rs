use std::ffi::c_void;
use std::io;
use std::mem::MaybeUninit;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::ptr::{self, NonNull};
use std::sync::{Mutex, MutexGuard, PoisonError};

use corosensei::stack::StackPointer;

use super::memory;
use crate::stack::{Region, UNIT_BYTES};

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
        let flags = libc::MAP_NORESERVE | libc::MAP_STACK;
        let start = memory::map_near(place.address(length), length, flags);
        let mapping = Self {
            start: start.ok_or_else(io::Error::last_os_error)?,
            guard_bytes,
            length,
            _place: place,
        };
        let start = mapping.start.as_ptr().cast();
        // SAFETY: this changes nothing but the fresh mapping.
        unsafe {
            // A huge page would commit 2 MB for every thread.
            libc::madvise(start, length, libc::MADV_NOHUGEPAGE);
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

    pub unsafe fn zero_lowest(&self, bytes: usize) {
        // SAFETY: the caller promises that the pages are the stack's, and not in use.
        unsafe { libc::madvise(self.floor().as_ptr().cast(), bytes, libc::MADV_DONTNEED) };
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: whoever runs on the stack has promised to keep it.
        unsafe { memory::unmap(self.start, self.length) };
    }
}

// SAFETY: whoever made the region has promised aligned bounds that have a guard below them.
unsafe impl corosensei::stack::Stack for Region {
    #[inline]
    fn base(&self) -> StackPointer {
        NonZeroUsize::new(self.0.end).unwrap_or(NonZeroUsize::MAX)
    }

    #[inline]
    fn limit(&self) -> StackPointer {
        NonZeroUsize::new(self.0.start).unwrap_or(NonZeroUsize::MAX)
    }
}

/// A numbered place in the unused addresses between the process's first stack and its mappings.
///
/// Libraries such as polars ask pthread where the stack ends, and subtract that from the stack
/// pointer. Below every thread's own stack they would see no room, and map a stack for each call.
struct Place(usize);

impl Place {
    fn taken() -> MutexGuard<'static, Vec<bool>> {
        static TAKEN: Mutex<Vec<bool>> = Mutex::new(Vec::new());
        TAKEN.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take() -> Self {
        let mut taken = Self::taken();
        let number = (taken.iter().position(|is_taken| !is_taken)).unwrap_or_else(|| {
            taken.push(false);
            taken.len() - 1
        });
        taken[number] = true;
        Self(number)
    }

    fn address(&self, length: usize) -> *mut c_void {
        // SAFETY: the function has no preconditions. The kernel puts these bytes on the first stack.
        let first_stack = unsafe { libc::getauxval(libc::AT_RANDOM) } as usize;
        let its_growth = memory::soft_limit(libc::RLIMIT_STACK).saturating_add(64 << 20);
        let depth = its_growth.saturating_add(length.saturating_mul(self.0 + 1));
        ptr::without_provenance_mut(first_stack.saturating_sub(depth) & !(UNIT_BYTES - 1))
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        Self::taken()[self.0] = false;
    }
}

pub fn own_bounds() -> Option<Range<usize>> {
    let mut attributes = MaybeUninit::uninit();
    let (mut floor, mut size) = (ptr::null_mut(), 0);
    // SAFETY: the attributes are only used once they are filled.
    unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) != 0 {
            return None;
        }
        libc::pthread_attr_getstack(attributes.as_ptr(), &mut floor, &mut size);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
    }
    Some(floor.addr()..floor.addr() + size)
}
