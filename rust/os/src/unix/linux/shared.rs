//! An unnamed file in memory. Only a process that may debug its owner can open it, through /proc.
//! `shm_open` would not do: /dev/shm is small in a container, and a write that fills it is fatal.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd};

use crate::system::shared::checked;

pub struct Offer(File);

impl Offer {
    pub fn new(bytes: usize) -> io::Result<Self> {
        let flags = libc::MFD_CLOEXEC | libc::MFD_ALLOW_SEALING;
        // SAFETY: the name is a C string, and the descriptor is new. glibc 2.17 lacks the function.
        let memory = unsafe {
            let made = libc::syscall(libc::SYS_memfd_create, c"jynx-lane".as_ptr(), flags);
            File::from_raw_fd(checked(made as i32)?)
        };
        memory.set_len(bytes as u64)?;
        let seals = libc::F_SEAL_SHRINK | libc::F_SEAL_SEAL;
        // SAFETY: the descriptor is open.
        checked(unsafe { libc::fcntl(memory.as_raw_fd(), libc::F_ADD_SEALS, seals) })?;
        Ok(Self(memory))
    }

    pub fn memory(&self) -> &File {
        &self.0
    }

    pub fn name(&self) -> u64 {
        self.0.as_raw_fd() as u64
    }
}

pub fn accept_offer(process: u32, name: u64) -> io::Result<File> {
    let path = format!("/proc/{process}/fd/{name}");
    let memory = File::options().read(true).write(true).open(path)?;
    // SAFETY: the descriptor is open.
    let seals = checked(unsafe { libc::fcntl(memory.as_raw_fd(), libc::F_GET_SEALS) })?;
    // Touching a page that the owner had cut off would be fatal.
    match seals & libc::F_SEAL_SHRINK {
        0 => Err(io::Error::other("the shared memory could shrink")),
        _ => Ok(memory),
    }
}
