//! What macOS does in its own way. `linux/mod.rs` has the same names, and says what each is for.

mod shared;

use std::ffi::{CStr, c_int, c_void};
use std::mem::MaybeUninit;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::ptr::{self, NonNull};

pub use libc::__error as errno_location;

pub use self::shared::{Offer, accept_offer};
pub use crate::unwatched::WriteWatch;

pub type Resource = c_int;

pub const JVM_IN_JAVA_HOME: &str = "lib/server/libjvm.dylib";
pub const LAST_LOCALE_CATEGORY: c_int = libc::LC_MESSAGES;
pub const UTF8_LOCALE: &CStr = c"UTF-8";
pub const STACK_FLAGS: c_int = 0;

pub fn last_signal() -> c_int {
    libc::SIGUSR2
}

/// No thread can change another's mask, so each passes a signal on.
pub fn block_signals_on_other_threads() {}

pub fn call_begin_at_exit() {
    extern "C" fn begin() {
        crate::exit::begin(None);
    }
    // SAFETY: the core is never unloaded.
    unsafe { libc::atexit(begin) };
}

/// Each library names the C++ runtime that it needs, so several can be loaded.
pub unsafe fn open_own_runtime(_: &Path) {}

pub fn serving_all(_: &str) -> Option<PathBuf> {
    None
}

pub fn with_executable_stack() -> Option<PathBuf> {
    None
}

/// The footprint, which unlike the resident size counts compressed pages and no freed ones.
pub fn resident_bytes(process: u32) -> Option<usize> {
    let mut usage = MaybeUninit::<libc::rusage_info_v2>::uninit();
    // SAFETY: the flavour is that of the struct, which the call fills when it succeeds.
    unsafe {
        let failure = libc::proc_pid_rusage(
            process.cast_signed(),
            libc::RUSAGE_INFO_V2,
            usage.as_mut_ptr().cast(),
        );
        (failure == 0).then(|| usage.assume_init().ri_phys_footprint as usize)
    }
}

pub fn return_free() {
    unsafe extern "C" {
        fn malloc_zone_pressure_relief(zone: *mut c_void, goal: usize) -> usize;
    }
    // SAFETY: null means every zone, and zero as much as possible.
    unsafe { malloc_zone_pressure_relief(ptr::null_mut(), 0) };
}

/// There is no `mremap`, so the caller copies.
pub unsafe fn grow(_: NonNull<u8>, _: usize, _: usize) -> Option<NonNull<u8>> {
    None
}

/// macOS gives huge pages only to those who ask.
pub unsafe fn avoid_huge_pages(_: *mut c_void, _: usize) {}

/// `madvise` would leave the pages in the footprint until memory is short.
pub unsafe fn discard_pages(start: *mut c_void, bytes: usize) {
    let access = libc::PROT_READ | libc::PROT_WRITE;
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_FIXED;
    // SAFETY: the caller owns the pages, and needs nothing that they hold.
    unsafe { libc::mmap(start, bytes, access, flags, -1, 0) };
}

/// Any address will do for a stack.
pub struct Place;

impl Place {
    pub fn take() -> Self {
        Self
    }

    pub fn address(&self, _: usize) -> *mut c_void {
        ptr::null_mut()
    }
}

pub fn own_bounds() -> Option<Range<usize>> {
    // SAFETY: the functions only read this thread's description. The address is the stack's top.
    unsafe {
        let thread = libc::pthread_self();
        let top = libc::pthread_get_stackaddr_np(thread).addr();
        Some(top.checked_sub(libc::pthread_get_stacksize_np(thread))?..top)
    }
}

pub unsafe fn before_unwinding(_: NonNull<[usize; 4]>, _: extern "C" fn()) {}
