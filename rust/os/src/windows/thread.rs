//! A thread's last actions run from fiber-local storage. A thread-local's destructor would hold the
//! loader's lock, so that no thread could start, end or load a DLL while an action waits for the GIL.

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::NonNull;

use once_cell::sync::Lazy;
use windows_sys::Win32::System::Threading::{
    FlsAlloc, FlsGetValue, FlsSetValue, GetCurrentThreadId,
};

use crate::thread::Actions;

thread_local! {
    static IS_ENDING: Cell<bool> = const { Cell::new(false) };
}

#[inline]
pub fn ident() -> u64 {
    // SAFETY: the function has no preconditions.
    unsafe { GetCurrentThreadId() }.into()
}

/// None once they are being dropped, or if Windows has no slot for them.
pub(crate) fn with_actions<R>(visit: impl FnOnce(&Actions) -> R) -> Option<R> {
    // SAFETY: the core is never unloaded.
    static SLOT: Lazy<u32> = Lazy::new(|| unsafe { FlsAlloc(Some(run)) });
    if IS_ENDING.get() {
        return None;
    }
    // SAFETY: the slot holds null, or a box that only `run` frees.
    unsafe {
        let mut actions = FlsGetValue(*SLOT).cast::<Actions>();
        if actions.is_null() {
            actions = Box::into_raw(Box::default());
            if FlsSetValue(*SLOT, actions.cast()) == 0 {
                drop(Box::from_raw(actions));
                return None;
            }
        }
        Some(visit(&*actions))
    }
}

unsafe extern "system" fn run(actions: *const c_void) {
    #[link(name = "ntdll", kind = "raw-dylib")]
    unsafe extern "system" {
        fn RtlDllShutdownInProgress() -> u8;
    }
    IS_ENDING.set(true);
    // SAFETY: Windows passes the slot's box, once.
    unsafe {
        // As the process ends, the other threads are gone, with whatever locks they held.
        if RtlDllShutdownInProgress() == 0 {
            drop(Box::from_raw(actions.cast::<Actions>().cast_mut()));
        }
    }
}

pub unsafe fn before_unwinding(_: NonNull<[usize; 4]>, _: extern "C" fn()) {}
