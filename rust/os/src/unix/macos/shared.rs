//! A POSIX object that only its user can open. Whichever process is first removes its name. macOS
//! sets such an object's size once, so it cannot shrink.

use std::ffi::{CString, c_int, c_uint};
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::fd::FromRawFd;

use crate::system::shared::checked;

pub struct Offer {
    memory: File,
    name: u64,
}

impl Offer {
    pub fn new(bytes: usize) -> io::Result<Self> {
        let name = RandomState::new().hash_one(std::process::id());
        let memory = open(name, libc::O_CREAT | libc::O_EXCL)?;
        let offer = Self { memory, name };
        offer.memory.set_len(bytes as u64)?;
        Ok(offer)
    }

    pub fn memory(&self) -> &File {
        &self.memory
    }

    pub fn name(&self) -> u64 {
        self.name
    }
}

impl Drop for Offer {
    fn drop(&mut self) {
        unlink(self.name);
    }
}

pub fn accept_offer(_: u32, name: u64) -> io::Result<File> {
    let memory = open(name, 0);
    unlink(name);
    memory
}

/// macOS allows 31 bytes.
fn path(name: u64) -> CString {
    CString::new(format!("/jynx-{name:016x}")).expect("digits are not NUL")
}

fn open(name: u64, flags: c_int) -> io::Result<File> {
    let path = path(name);
    // SAFETY: the path is a C string, and the descriptor is new. It is closed on `exec` unasked.
    unsafe {
        let opened = libc::shm_open(path.as_ptr(), libc::O_RDWR | flags, 0o600 as c_uint);
        Ok(File::from_raw_fd(checked(opened)?))
    }
}

fn unlink(name: u64) {
    // SAFETY: the path is a C string.
    unsafe { libc::shm_unlink(path(name).as_ptr()) };
}
