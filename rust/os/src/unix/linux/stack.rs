use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::stack::UNIT_BYTES;
use crate::system::memory;

pub const STACK_FLAGS: c_int = libc::MAP_NORESERVE | libc::MAP_STACK;

/// A huge page would commit 2 MB for every thread.
pub unsafe fn avoid_huge_pages(start: *mut c_void, bytes: usize) {
    // SAFETY: the caller owns the pages.
    unsafe { libc::madvise(start, bytes, libc::MADV_NOHUGEPAGE) };
}

pub unsafe fn discard_pages(start: *mut c_void, bytes: usize) {
    // SAFETY: the caller owns the pages, and needs nothing that they hold.
    unsafe { libc::madvise(start, bytes, libc::MADV_DONTNEED) };
}

/// A numbered place in the unused addresses between the process's first stack and its mappings.
///
/// Libraries such as polars ask pthread where the stack ends, and subtract that from the stack
/// pointer. Below every thread's own stack they would see no room, and map a stack for each call.
pub struct Place(usize);

impl Place {
    fn taken() -> MutexGuard<'static, Vec<bool>> {
        static TAKEN: Mutex<Vec<bool>> = Mutex::new(Vec::new());
        TAKEN.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn take() -> Self {
        let mut taken = Self::taken();
        let number = (taken.iter().position(|is_taken| !is_taken)).unwrap_or_else(|| {
            taken.push(false);
            taken.len() - 1
        });
        taken[number] = true;
        Self(number)
    }

    pub fn address(&self, length: usize) -> *mut c_void {
        // SAFETY: the function has no preconditions. The kernel puts these bytes on the first stack.
        let first_stack = unsafe { libc::getauxval(libc::AT_RANDOM) } as usize;
        // SAFETY: the function has no preconditions. glibc 2.17 has no wrapper for it.
        if unsafe { libc::syscall(libc::SYS_gettid) } == i64::from(std::process::id()) {
            // A worker's main thread has that very stack, above which there is nearly always room.
            return ptr::without_provenance_mut((first_stack + (16 << 20)) & !(UNIT_BYTES - 1));
        }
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
