//! Windows commits a stack as it grows: touching the guard pages below the committed part moves them
//! down. It does so for whichever stack the thread's environment block describes, and `corosensei`
//! switches that description along with the stack.

use std::io;
use std::ops::Range;
use std::ptr::{self, NonNull};

use corosensei::stack::StackTebFields;
use windows_sys::Win32::System::Memory::{
    MEM_COMMIT, MEM_RESERVE, MEM_RESET, MEMORY_BASIC_INFORMATION, PAGE_GUARD, PAGE_READWRITE,
    VirtualAlloc, VirtualQuery, VirtualUnlock,
};
use windows_sys::Win32::System::Threading::GetCurrentThreadStackLimits;

use super::memory::{self, page_bytes};
use crate::stack::{self, UNIT_BYTES};

/// As many as the system gives a thread's own stack.
const GUARD_PAGES: usize = 3;

/// A stack, and the room below it that is left for handling an overflow.
pub struct Mapping {
    start: NonNull<u8>,
    guard_bytes: usize,
    length: usize,
}

impl Mapping {
    pub fn new(guard_bytes: usize, bytes: usize) -> io::Result<Self> {
        let length = guard_bytes + bytes;
        // SAFETY: this reserves fresh addresses.
        let start = unsafe { VirtualAlloc(ptr::null(), length, MEM_RESERVE, PAGE_READWRITE) };
        let mapping = Self {
            start: NonNull::new(start.cast()).ok_or_else(io::Error::last_os_error)?,
            guard_bytes,
            length,
        };
        // The page below the first unit is read after each call.
        let first = length - UNIT_BYTES - page_bytes();
        mapping.commit(first..length, PAGE_READWRITE)?;
        let guard = first - GUARD_PAGES * page_bytes()..first;
        mapping.commit(guard, PAGE_READWRITE | PAGE_GUARD)?;
        Ok(mapping)
    }

    fn commit(&self, part: Range<usize>, protection: u32) -> io::Result<()> {
        let start = self.start.as_ptr().wrapping_add(part.start).cast();
        // SAFETY: the part is the mapping's, and nothing uses it yet.
        match unsafe { VirtualAlloc(start, part.len(), MEM_COMMIT, protection) }.is_null() {
            true => Err(io::Error::last_os_error()),
            false => Ok(()),
        }
    }

    /// The lowest byte above the guard.
    pub fn floor(&self) -> NonNull<u8> {
        // SAFETY: the guard is part of the mapping.
        unsafe { self.start.add(self.guard_bytes) }
    }

    /// The pages stay committed, because a greenlet copies its frames back to them from the lowest up.
    pub unsafe fn discard_lowest(&self, bytes: usize) {
        let end = self.floor().addr().get() + bytes;
        let used = usable_part(end).map_or(end, |part| part.start);
        let start = self.start.as_ptr().with_addr(used).cast();
        // SAFETY: the caller promises that the pages are not in use. Unlocking pages that are not
        // locked takes them out of the working set.
        unsafe {
            VirtualAlloc(start, end - used, MEM_RESET, PAGE_READWRITE);
            VirtualUnlock(start, end - used);
        }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: whoever runs on the stack has promised to keep it.
        unsafe { memory::unmap(self.start, self.length) };
    }
}

fn region_at(address: usize) -> MEMORY_BASIC_INFORMATION {
    let mut region = MEMORY_BASIC_INFORMATION::default();
    // SAFETY: the function accepts any address, and only fills the struct.
    unsafe {
        VirtualQuery(
            ptr::without_provenance(address),
            &mut region,
            size_of_val(&region),
        )
    };
    region
}

/// The run of committed pages that holds the byte below `top`. None if that byte is not yet usable.
fn usable_part(top: usize) -> Option<Range<usize>> {
    let mut start = region_at(top - 1).AllocationBase.addr();
    loop {
        let region = region_at(start);
        let end = start + region.RegionSize;
        if end >= top || end == start {
            let is_usable = region.State == MEM_COMMIT && region.Protect == PAGE_READWRITE;
            return is_usable.then_some(start..end);
        }
        start = end;
    }
}

/// # Safety
/// `top` must be that of a [`Mapping`], or lie in this thread's stack, below its frames and above the
/// JVM's guard zones.
pub unsafe fn describe(top: usize) -> StackTebFields {
    let usable = usable_part(top).or_else(|| {
        for page in (top - page_bytes()..stack::pointer())
            .rev()
            .step_by(page_bytes())
        {
            // SAFETY: the caller's promise. A stack grows as its pages are touched in order.
            unsafe { ptr::with_exposed_provenance::<u8>(page).read_volatile() };
        }
        usable_part(top)
    });
    StackTebFields {
        StackBase: top,
        StackLimit: usable.map_or(top, |part| part.start),
        DeallocationStack: region_at(top - 1).AllocationBase.addr(),
        GuaranteedStackBytes: 0,
    }
}

pub fn own_bounds() -> Option<Range<usize>> {
    let (mut floor, mut top) = (0, 0);
    // SAFETY: the function only fills the two.
    unsafe { GetCurrentThreadStackLimits(&mut floor, &mut top) };
    Some(floor..top)
}

/// The default is that of `java.exe`, which is less than CPython counts on. What CPython asks for is
/// all committed at once, and it refuses 256 MB.
pub fn for_new_threads(needed: usize, _: usize) -> usize {
    needed.clamp(4 << 20, 255 << 20)
}
