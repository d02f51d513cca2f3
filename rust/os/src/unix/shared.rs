use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::ptr::{self, NonNull};

pub use super::kernel::Offer;
pub use super::memory::unmap;
use super::{kernel, memory};

pub fn create(bytes: usize) -> io::Result<(NonNull<u8>, Offer)> {
    let offer = Offer::new(bytes)?;
    Ok((map(offer.memory(), bytes)?, offer))
}

pub fn open(process: u32, name: u64, bytes: usize) -> io::Result<NonNull<u8>> {
    let memory = kernel::accept_offer(process, name)?;
    if memory.metadata()?.len() < bytes as u64 {
        return Err(io::Error::other("the shared memory is too small"));
    }
    map(&memory, bytes)
}

fn map(memory: &File, bytes: usize) -> io::Result<NonNull<u8>> {
    let (access, file) = (libc::PROT_READ | libc::PROT_WRITE, memory.as_raw_fd());
    // SAFETY: this maps memory at a fresh address.
    let start = unsafe { libc::mmap(ptr::null_mut(), bytes, access, libc::MAP_SHARED, file, 0) };
    memory::mapped(start).ok_or_else(io::Error::last_os_error)
}

/// Passes on what a system call gave, unless that stands for an error.
pub(super) fn checked(result: i32) -> io::Result<i32> {
    match result {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(result),
    }
}
