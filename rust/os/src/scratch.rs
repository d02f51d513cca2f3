//! An allocator whose large blocks go back to the system as soon as they are freed.
//!
//! `malloc` keeps up to 64 MB of freed blocks for each thread's arena, and `malloc_trim` does not
//! return them. Large tables that any thread may build would grow the process with each thread.

use std::ptr::NonNull;

use allocator_api2::alloc::{AllocError, Allocator, Global, Layout};

use crate::system::memory as system;

#[derive(Clone, Copy, Default)]
pub struct Scratch;

fn is_mapped(layout: Layout) -> bool {
    layout.size() >= 1 << 16 && layout.align() <= 1 << 12
}

fn block_at(start: Option<NonNull<u8>>, layout: Layout) -> Result<NonNull<[u8]>, AllocError> {
    let start = start.ok_or(AllocError)?;
    Ok(NonNull::slice_from_raw_parts(start, layout.size()))
}

// SAFETY: a mapping is aligned to a page and has the size asked for, and a block's layout tells
// where it came from. Each block's length is that of its layout, so no other layout fits it.
unsafe impl Allocator for Scratch {
    #[inline]
    fn allocate(&self, layout: Layout) -> Result<NonNull<[u8]>, AllocError> {
        match is_mapped(layout) {
            true => block_at(system::map(layout.size()), layout),
            false => Global.allocate(layout),
        }
    }

    unsafe fn grow(
        &self,
        block: NonNull<u8>,
        old: Layout,
        new: Layout,
    ) -> Result<NonNull<[u8]>, AllocError> {
        // SAFETY: the caller promises that `allocate` gave this block for the old layout, and that
        // the new one is no smaller.
        unsafe {
            if is_mapped(old)
                && is_mapped(new)
                && let Some(moved) = system::grow(block, old.size(), new.size())
            {
                return block_at(Some(moved), new);
            }
            let grown = self.allocate(new)?;
            block.copy_to_nonoverlapping(grown.cast(), old.size());
            self.deallocate(block, old);
            Ok(grown)
        }
    }

    #[inline]
    unsafe fn deallocate(&self, block: NonNull<u8>, layout: Layout) {
        // SAFETY: the caller promises that `allocate` gave this block for this layout.
        unsafe {
            match is_mapped(layout) {
                true => system::unmap(block, layout.size()),
                false => Global.deallocate(block, layout),
            }
        }
    }
}
