//! Lets an iterator know that what it has read ahead may be out of date.

use std::sync::atomic::{AtomicU64, Ordering};

/// Tells whether a message has come from Java. It is odd while an iterator is watching, and only
/// then written, so threads that do not iterate do not contend for it.
#[derive(Default)]
pub struct Epoch(AtomicU64);

impl Epoch {
    pub const fn new() -> Self {
        Self(AtomicU64::new(0))
    }

    #[inline]
    pub fn advance(&self) {
        let now = self.0.load(Ordering::Acquire);
        if now & 1 == 1 {
            let _ = (self.0).compare_exchange(now, now + 1, Ordering::AcqRel, Ordering::Relaxed);
        }
    }

    pub fn watch(&self) -> u64 {
        self.0.fetch_or(1, Ordering::AcqRel) | 1
    }

    #[inline]
    pub fn is_still(&self, watched: u64) -> bool {
        self.0.load(Ordering::Acquire) == watched
    }
}
