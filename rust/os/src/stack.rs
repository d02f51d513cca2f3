//! A thread's own stack, and further stacks for it to switch to.

use std::io;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr::NonNull;

use corosensei::stack::StackPointer;

use crate::memory::page_bytes;
use crate::system::stack as system;

/// A stack's size is a multiple of this. It is also what stays resident between calls.
pub const UNIT_BYTES: usize = 1 << 20;
/// Wider than any one C frame, so that an overflow faults and never lands in other memory.
const GUARD_BYTES: usize = 1 << 20;

/// Address space only: a page is committed when it is first touched.
pub struct Stack {
    mapping: system::Mapping,
    bytes: usize,
    /// Words that stay zero until a call goes deeper than the first unit.
    sentinel: NonNull<[u64; 8]>,
}

impl Stack {
    /// The size is rounded as by [`usable_bytes`].
    pub fn new(bytes: usize) -> io::Result<Self> {
        let bytes = usable_bytes(bytes);
        let mapping = system::Mapping::new(GUARD_BYTES, bytes)?;
        // SAFETY: the stack has at least two units.
        let sentinel = unsafe { mapping.floor().add(bytes - UNIT_BYTES).cast().sub(1) };
        Ok(Self {
            mapping,
            bytes,
            sentinel,
        })
    }

    pub fn bounds(&self) -> Range<usize> {
        let floor = self.mapping.floor().as_ptr().expose_provenance();
        floor..floor + self.bytes
    }

    /// No frame gets this far without overflowing, and they are never discarded.
    pub(crate) fn lowest_words(&self) -> NonNull<[usize; 4]> {
        self.mapping.floor().cast()
    }

    /// Gives the pages below the first unit back to the system, if a call has used them.
    ///
    /// # Safety
    /// No frame may lie that deep.
    #[inline(always)]
    pub unsafe fn return_deep_pages(&self) {
        // SAFETY: the words are mapped, and the caller promises that no frame is using them.
        unsafe {
            if self
                .sentinel
                .as_ref()
                .iter()
                .fold(0, |any, word| any | word)
                != 0
            {
                self.mapping.discard_lowest(self.bytes - UNIT_BYTES);
                self.sentinel.write([0; 8]);
            }
        }
    }
}

/// The size of the stack that [`Stack::new`] makes when it is asked for this one.
pub fn usable_bytes(wanted: usize) -> usize {
    (wanted.clamp(2 * UNIT_BYTES, usize::MAX / 4)).next_multiple_of(UNIT_BYTES)
}

/// Addresses that a coroutine of `corosensei` runs on.
pub struct Region(Range<usize>);

impl Region {
    /// # Safety
    /// The addresses must be those of a [`Stack`] or an aligned far end of this thread's own, and be
    /// used by nothing else.
    pub unsafe fn new(addresses: Range<usize>) -> Self {
        Self(addresses)
    }
}

// SAFETY: whoever made the region has promised aligned bounds that have a guard below them.
unsafe impl corosensei::stack::Stack for Region {
    #[inline]
    fn base(&self) -> StackPointer {
        StackPointer::new(self.0.end).unwrap_or(StackPointer::MAX)
    }

    #[inline]
    fn limit(&self) -> StackPointer {
        StackPointer::new(self.0.start).unwrap_or(StackPointer::MAX)
    }

    #[cfg(windows)]
    fn teb_fields(&self) -> corosensei::stack::StackTebFields {
        // SAFETY: whoever made the region has promised that it is a stack.
        unsafe { system::describe(self.0.end) }
    }

    /// They are read afresh for each coroutine.
    #[cfg(windows)]
    fn update_teb_fields(&mut self, _: usize, _: usize) {}
}

/// What a nested call into the JVM needs of a thread's own stack. It has room to spare, because an
/// overflow while the JVM initialises a class would leave that class unusable.
pub fn for_call_into_jvm() -> usize {
    jvms_reserve() + (64 << 10)
}

/// What the JVM keeps at the far end of a thread's stack: three guard zones and room for native
/// code, each of whole pages.
fn jvms_reserve() -> usize {
    let zones = [4, 8, 4, 80].map(|kilobytes: usize| kilobytes << 10);
    (zones.iter().map(|zone| zone.next_multiple_of(page_bytes()))).sum()
}

/// The size to ask for so that a new thread has `needed` bytes of stack, or zero if the default has
/// them. Where room costs only addresses, it gets `ample`.
pub fn for_new_threads(needed: usize, ample: usize) -> usize {
    system::for_new_threads(needed, ample)
}

/// Near enough to the stack pointer to tell how much room is left.
#[inline(always)]
pub fn pointer() -> usize {
    let marker = MaybeUninit::<u8>::uninit();
    marker.as_ptr().addr()
}

/// The addresses of this thread's own stack. None if the system does not say.
pub fn own_bounds() -> Option<Range<usize>> {
    system::own_bounds()
}
