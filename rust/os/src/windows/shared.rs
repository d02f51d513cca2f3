//! An unnamed section. Only a process that may copy its owner's handles can open it.

use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::ptr::{self, NonNull};

use windows_sys::Win32::Foundation::{DuplicateHandle, INVALID_HANDLE_VALUE};
use windows_sys::Win32::System::Memory::{
    CreateFileMappingW, FILE_MAP_READ, FILE_MAP_WRITE, MEMORY_MAPPED_VIEW_ADDRESS, MapViewOfFile,
    PAGE_READWRITE, UnmapViewOfFile,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, PROCESS_DUP_HANDLE};

use super::worker::{open_process, owned};

const ACCESS: u32 = FILE_MAP_READ | FILE_MAP_WRITE;

pub struct Offer(OwnedHandle);

impl Offer {
    pub fn name(&self) -> u64 {
        self.0.as_raw_handle().addr() as u64
    }
}

pub fn create(bytes: usize) -> io::Result<(NonNull<u8>, Offer)> {
    let (file, high, low) = (INVALID_HANDLE_VALUE, (bytes >> 32) as u32, bytes as u32);
    // SAFETY: this makes a section in the paging file, whose handle is new.
    let section = unsafe {
        let made = CreateFileMappingW(file, ptr::null(), PAGE_READWRITE, high, low, ptr::null());
        owned(made)?
    };
    Ok((map(&section, bytes)?, Offer(section)))
}

pub fn open(process: u32, name: u64, bytes: usize) -> io::Result<NonNull<u8>> {
    let owner = open_process(process, PROCESS_DUP_HANDLE)?;
    let (from, theirs) = (
        owner.as_raw_handle(),
        ptr::without_provenance_mut(name as usize),
    );
    let mut ours = ptr::null_mut();
    // SAFETY: Windows checks the other process's handle, and leaves ours null or gives a new one.
    let section = unsafe {
        DuplicateHandle(from, theirs, GetCurrentProcess(), &mut ours, ACCESS, 0, 0);
        owned(ours)?
    };
    map(&section, bytes)
}

/// It fails if the section is smaller.
fn map(section: &OwnedHandle, bytes: usize) -> io::Result<NonNull<u8>> {
    // SAFETY: this maps memory at a fresh address.
    let view = unsafe { MapViewOfFile(section.as_raw_handle(), ACCESS, 0, 0, bytes) };
    NonNull::new(view.Value.cast()).ok_or_else(io::Error::last_os_error)
}

pub unsafe fn unmap(start: NonNull<u8>, _: usize) {
    let view = MEMORY_MAPPED_VIEW_ADDRESS {
        Value: start.as_ptr().cast(),
    };
    // SAFETY: the caller owns the view.
    unsafe { UnmapViewOfFile(view) };
}
