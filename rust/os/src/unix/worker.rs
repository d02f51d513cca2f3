use std::ffi::c_int;
use std::fs::File;
use std::io;
use std::os::fd::AsFd;

pub fn own_streams() -> io::Result<(File, File)> {
    let input = io::stdin().as_fd().try_clone_to_owned()?;
    let errors = io::stderr().as_fd().try_clone_to_owned()?;
    Ok((input.into(), errors.into()))
}

pub fn lead_group() {
    // SAFETY: the function has no preconditions. It fails only for a process that leads a group.
    unsafe { libc::setsid() };
    super::signals::unblock_quit();
}

pub fn end_group(leader: u32) {
    // Anything lower would mean this process's group, or every process.
    if let Ok(group @ 2..) = libc::pid_t::try_from(leader) {
        // SAFETY: the function has no preconditions.
        unsafe { libc::killpg(group, libc::SIGKILL) };
    }
}

pub unsafe fn signal_thread(thread: u64, signal: c_int) {
    // SAFETY: the caller promises that the thread is running.
    unsafe { libc::pthread_kill(thread as libc::pthread_t, signal) };
}
