use std::ffi::c_int;
use std::fs::File;
use std::os::windows::io::{AsHandle, FromRawHandle, OwnedHandle};
use std::{io, ptr};

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::Diagnostics::Debug::{
    GetErrorMode, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
    SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcess};

pub fn own_streams() -> io::Result<(File, File)> {
    let input = io::stdin().as_handle().try_clone_to_owned()?;
    let errors = io::stderr().as_handle().try_clone_to_owned()?;
    Ok((input.into(), errors.into()))
}

/// The job's one handle closes when this process ends, however it does.
pub fn lead_group() {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    let (kind, bytes) = (JobObjectExtendedLimitInformation, size_of_val(&limits));
    // SAFETY: the struct is of that kind and size. Without a job, the later calls only fail.
    unsafe {
        let job = CreateJobObjectW(ptr::null(), ptr::null());
        SetInformationJobObject(job, kind, (&raw const limits).cast(), bytes as u32);
        AssignProcessToJobObject(job, GetCurrentProcess());
        // A crash must not wait for somebody to close a dialog.
        SetErrorMode(GetErrorMode() | SEM_NOGPFAULTERRORBOX);
    }
}

pub fn end_group(_: u32) {}

/// The handler runs on the calling thread. Python's for Ctrl-C then wakes its main thread.
pub unsafe fn signal_thread(_: u64, signal: c_int) {
    // SAFETY: the callers pass signals that the C runtime knows.
    unsafe { libc::raise(signal) };
}

pub(super) fn open_process(process: u32, access: u32) -> io::Result<OwnedHandle> {
    // SAFETY: the function gives null or a new handle.
    unsafe { owned(OpenProcess(access, 0, process)) }
}

/// # Safety
/// The handle must be null after a failure, or else be the caller's to close.
pub(super) unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    match handle.is_null() {
        true => Err(io::Error::last_os_error()),
        // SAFETY: the caller's promise.
        false => Ok(unsafe { OwnedHandle::from_raw_handle(handle) }),
    }
}
