use std::os::windows::io::AsRawHandle;
use std::ptr::{self, NonNull};

use windows_sys::Win32::System::Memory::{
    MEM_COMMIT, MEM_RELEASE, MEM_RESERVE, PAGE_READWRITE, VirtualAlloc, VirtualFree,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::SystemInformation::{GetSystemInfo, SYSTEM_INFO};
use windows_sys::Win32::System::Threading::PROCESS_QUERY_LIMITED_INFORMATION;

use super::worker::open_process;

pub fn page_bytes() -> usize {
    let mut system = SYSTEM_INFO::default();
    // SAFETY: the function only fills the struct.
    unsafe { GetSystemInfo(&mut system) };
    system.dwPageSize as usize
}

pub fn resident_bytes(process: u32) -> Option<usize> {
    let process = open_process(process, PROCESS_QUERY_LIMITED_INFORMATION).ok()?;
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let bytes = size_of_val(&counters) as u32;
    // SAFETY: the function only fills the struct.
    let is_filled =
        unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, bytes) };
    (is_filled != 0).then_some(counters.WorkingSetSize)
}

/// The heap does so by itself.
pub fn return_free() {}

pub fn address_space_limit() -> usize {
    usize::MAX
}

pub fn map(bytes: usize) -> Option<NonNull<u8>> {
    // SAFETY: this maps fresh memory.
    let start =
        unsafe { VirtualAlloc(ptr::null(), bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE) };
    NonNull::new(start.cast())
}

/// Pages cannot be moved, so the caller copies.
pub unsafe fn grow(_: NonNull<u8>, _: usize, _: usize) -> Option<NonNull<u8>> {
    None
}

pub unsafe fn unmap(start: NonNull<u8>, _: usize) {
    // SAFETY: the caller owns the mapping. Zero means all of it.
    unsafe { VirtualFree(start.as_ptr().cast(), 0, MEM_RELEASE) };
}
