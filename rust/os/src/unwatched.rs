//! `WriteWatch` for a system that cannot watch memory which it was not asked to as it mapped it.

use std::ops::Range;

pub enum WriteWatch {}

impl WriteWatch {
    pub unsafe fn new(_: Range<usize>, _: bool) -> Option<Self> {
        None
    }

    pub fn is_untouched(&self) -> bool {
        match *self {}
    }

    pub fn take_written(&self) -> Vec<Range<usize>> {
        match *self {}
    }
}
