//! What Linux and glibc do in their own way. `macos/mod.rs` has the same names.

mod blocking;
mod libraries;
mod memory;
mod shared;
mod stack;
mod write_watch;

use std::ffi::{CStr, c_int, c_void};
use std::ptr::{self, NonNull};

pub use libc::{__errno_location as errno_location, __rlimit_resource_t as Resource};

pub use self::blocking::block_signals_on_other_threads;
pub use self::libraries::{open_own_runtime, serving_all, with_executable_stack};
pub use self::memory::{grow, resident_bytes, return_free};
pub use self::shared::{Offer, accept_offer};
pub use self::stack::{Place, STACK_FLAGS, avoid_huge_pages, discard_pages, own_bounds};
pub use self::write_watch::WriteWatch;

pub const JVM_IN_JAVA_HOME: &str = "lib/server/libjvm.so";
pub const LAST_LOCALE_CATEGORY: c_int = libc::LC_IDENTIFICATION;
pub const UTF8_LOCALE: &CStr = c"C.UTF-8";

pub fn last_signal() -> c_int {
    libc::SIGRTMAX()
}

pub fn call_begin_at_exit() {
    unsafe extern "C" {
        /// Like `atexit`, and the handler is told the status.
        fn on_exit(handler: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
    }
    extern "C" fn begin(status: c_int, _: *mut c_void) {
        crate::exit::begin(Some(status));
    }
    // SAFETY: the core is never unloaded.
    unsafe { on_exit(begin, ptr::null_mut()) };
}

/// glibc runs such a handler once the unwinding has passed the address of its record. That counts
/// upwards, and wraps around at the top of the thread's own stack. So it has passed the heap and the
/// floor of a second stack at its first step.
pub unsafe fn before_unwinding(room: NonNull<[usize; 4]>, action: extern "C" fn()) {
    unsafe extern "C" {
        fn _pthread_cleanup_push(record: *mut [usize; 4], handler: extern "C" fn(), _: *mut c_void);
    }
    // SAFETY: the record has glibc's size, and outlives the thread's frames. The handler ignores its
    // argument.
    unsafe { _pthread_cleanup_push(room.as_ptr(), action, ptr::null_mut()) };
}
