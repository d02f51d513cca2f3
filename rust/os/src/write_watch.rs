//! Learns from the system which parts of a block of memory were written, without reading the block.

use std::ops::Range;

use crate::fork;
use crate::system;

pub struct WriteWatch(system::WriteWatch);

impl WriteWatch {
    /// All of the memory counts as written at first. None if it cannot be watched, or if it is
    /// `for_input` and a system call such as `read` could then not fill it.
    ///
    /// # Safety
    /// The memory must be whole pages that hold nothing else, have all been written, and outlive
    /// the watch.
    pub unsafe fn new(memory: Range<usize>, for_input: bool) -> Option<Self> {
        if fork::is_child() || memory.is_empty() {
            return None;
        }
        // SAFETY: the caller's promises.
        unsafe { system::WriteWatch::new(memory, for_input) }.map(Self)
    }

    #[inline]
    pub fn is_untouched(&self) -> bool {
        self.0.is_untouched()
    }

    /// The offsets of the parts that may have been written since this was last called.
    pub fn take_written(&self) -> Vec<Range<usize>> {
        self.0.take_written()
    }
}
