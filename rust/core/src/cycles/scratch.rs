//! Memory for one pass, which goes back to the system when the pass ends.
//!
//! Any thread may run a pass. `malloc` keeps up to 64 MB of freed blocks for each thread's arena,
//! and `malloc_trim` does not return them, so the process would grow with each thread's first turn.

use std::ptr::{self, NonNull};

use allocator_api2::alloc::{AllocError, Allocator, Global, Layout};
use rustc_hash::FxBuildHasher;

pub type List<T> = allocator_api2::vec::Vec<T, Scratch>;
pub type Map<K, V> = hashbrown::HashMap<K, V, FxBuildHasher, Scratch>;

pub fn list<T>(items: impl IntoIterator<Item = T>) -> List<T> {
    let mut list = List::new_in(Scratch);
    list.extend(items);
    list
}

#[derive(Clone, Copy, Default)]
pub struct Scratch;

fn is_mapped(layout: Layout) -> bool {
    layout.size() >= 1 << 16 && layout.align() <= 1 << 12
}

fn block_at(mapping: *mut libc::c_void, layout: Layout) -> Result<NonNull<[u8]>, AllocError> {
    let start = NonNull::new(mapping).filter(|_| mapping != libc::MAP_FAILED);
    let start = start.ok_or(AllocError)?.cast();
    Ok(NonNull::slice_from_raw_parts(start, layout.size()))
}

// SAFETY: a mapping is aligned to a page and has the size asked for, and a block's layout tells
// where it came from. Each block's length is that of its layout, so no other layout fits it.
unsafe impl Allocator for Scratch {
    fn allocate(&self, layout: Layout) -> Result<NonNull<[u8]>, AllocError> {
        if !is_mapped(layout) {
            return Global.allocate(layout);
        }
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: this maps fresh memory.
        let mapping = unsafe { libc::mmap(ptr::null_mut(), layout.size(), access, flags, -1, 0) };
        block_at(mapping, layout)
    }

    /// Moving the pages neither copies them nor has both blocks resident at once.
    #[cfg(target_os = "linux")]
    unsafe fn grow(
        &self,
        block: NonNull<u8>,
        old: Layout,
        new: Layout,
    ) -> Result<NonNull<[u8]>, AllocError> {
        // SAFETY: the caller promises that `allocate` gave this block for the old layout, and that
        // the new one is no smaller.
        unsafe {
            if is_mapped(old) && is_mapped(new) {
                let start = block.as_ptr().cast();
                let moved = libc::mremap(start, old.size(), new.size(), libc::MREMAP_MAYMOVE);
                return block_at(moved, new);
            }
            let grown = self.allocate(new)?;
            block.copy_to_nonoverlapping(grown.cast(), old.size());
            self.deallocate(block, old);
            Ok(grown)
        }
    }

    unsafe fn deallocate(&self, block: NonNull<u8>, layout: Layout) {
        // SAFETY: the caller promises that `allocate` gave this block for this layout.
        unsafe {
            if is_mapped(layout) {
                libc::munmap(block.as_ptr().cast(), layout.size());
            } else {
                Global.deallocate(block, layout);
            }
        }
    }
}
