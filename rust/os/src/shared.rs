//! Memory that two processes of one user share. It is no file, so none can be left behind.

use std::io;
use std::ptr::NonNull;

use crate::system::shared as system;

/// It starts as zeros. The process that made it cannot take it away from the other.
pub struct SharedMemory {
    start: NonNull<u8>,
    bytes: usize,
}

// SAFETY: it is only an address and a size.
unsafe impl Send for SharedMemory {}
// SAFETY: as for `Send`.
unsafe impl Sync for SharedMemory {}

/// Lets another process [open](SharedMemory::open) the memory, until this is dropped.
pub struct Offer(system::Offer);

impl Offer {
    pub fn name(&self) -> u64 {
        self.0.name()
    }
}

impl SharedMemory {
    pub fn create(bytes: usize) -> io::Result<(Self, Offer)> {
        let (start, offer) = system::create(bytes)?;
        Ok((Self { start, bytes }, Offer(offer)))
    }

    /// Takes what that process offers. It fails unless that has as many bytes.
    pub fn open(process: u32, name: u64, bytes: usize) -> io::Result<Self> {
        let start = system::open(process, name, bytes)?;
        Ok(Self { start, bytes })
    }

    pub fn start(&self) -> NonNull<u8> {
        self.start
    }
}

impl Drop for SharedMemory {
    fn drop(&mut self) {
        // SAFETY: this object owns the mapping.
        unsafe { system::unmap(self.start, self.bytes) };
    }
}
