//! A second stack for each host thread, which Python code runs on.
//!
//! A JVM thread has 1 MB of stack or less, while CPython's recursion limit and libraries such as
//! OpenBLAS assume the 8 MB of a main thread, and overflow anything smaller. Calls back into the
//! host switch to the thread's own stack again, below the frames that are waiting there.

use std::cell::Cell;
use std::io;
use std::ops::Range;
use std::ptr;

/// Address space only: a page is committed when it is first touched.
pub const STACK_BYTES: usize = 256 << 20;
/// Wider than any one C frame, so that an overflow faults and never lands in other memory.
const GUARD_BYTES: usize = 1 << 20;
/// Room for the frames and the red zone of a switch itself.
const SWITCH_BYTES: usize = 1024;

pub struct SecondStack {
    mapping: *mut u8,
    /// Where the stack that is not in use has room.
    other_top: Cell<*mut u8>,
}

impl SecondStack {
    pub fn new() -> io::Result<Self> {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE | libc::MAP_STACK;
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let length = GUARD_BYTES + STACK_BYTES;
        // SAFETY: this maps fresh memory, and changes nothing but that mapping.
        unsafe {
            let mapping = libc::mmap(ptr::null_mut(), length, access, flags, -1, 0);
            if mapping == libc::MAP_FAILED {
                return Err(io::Error::last_os_error());
            }
            let stack = Self {
                mapping: mapping.cast(),
                other_top: Cell::new(mapping.cast::<u8>().add(length)),
            };
            // A huge page would commit 2 MB for every thread.
            libc::madvise(mapping, length, libc::MADV_NOHUGEPAGE);
            if libc::mprotect(mapping, GUARD_BYTES, libc::PROT_NONE) != 0 {
                return Err(io::Error::last_os_error());
            }
            Ok(stack)
        }
    }

    #[inline]
    pub fn bounds(&self) -> Range<usize> {
        let low = self.mapping.addr() + GUARD_BYTES;
        low..low + STACK_BYTES
    }

    /// The guard counts, so that a stack that is nearly full is not taken for the other.
    #[inline(always)]
    fn is_on(&self, address: *mut u8) -> bool {
        (self.mapping.addr()..self.bounds().end).contains(&address.addr())
    }

    /// Where the stack that is not in use has got to.
    #[inline(always)]
    pub fn other_top(&self) -> *mut u8 {
        self.other_top.get()
    }

    /// For a switch that [`SecondStack::run`] does not make.
    #[inline(always)]
    pub fn set_other_top(&self, top: *mut u8) {
        self.other_top.set(top);
    }

    /// Where the stack that is in use has room, while the caller has switched away from it.
    #[inline(always)]
    pub fn room_below() -> *mut u8 {
        stack_pointer().map_addr(|address| (address - SWITCH_BYTES) & !15)
    }

    /// Runs `action` on the second stack if `second`, else on the thread's own.
    ///
    /// # Safety
    /// `action` must not unwind.
    #[inline(always)]
    pub unsafe fn run(&self, second: bool, action: &mut impl FnMut()) {
        let free = Self::room_below();
        if self.is_on(free) == second {
            return run_here(action);
        }
        let there = self.other_top.replace(free);
        // SAFETY: `there` is aligned, and nothing on that stack lies below it. psm only adds the
        // size to the base to find the top, and keeps just a pointer on this stack.
        unsafe { psm::on_stack(there, 0, action) };
        self.other_top.set(there);
    }
}

/// psm's is a call, and each crossing needs it twice.
#[inline(always)]
fn stack_pointer() -> *mut u8 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: it only reads a register.
    unsafe {
        let pointer;
        std::arch::asm!("mov {}, rsp", out(reg) pointer, options(nomem, preserves_flags));
        pointer
    }
    #[cfg(not(target_arch = "x86_64"))]
    psm::stack_pointer()
}

/// Out of line, so that the usual path has the only inlined copy of the action.
#[cold]
#[inline(never)]
pub fn run_here(action: &mut dyn FnMut()) {
    action();
}

impl Drop for SecondStack {
    fn drop(&mut self) {
        // SAFETY: `run` borrows the stack, so nothing is running on it.
        unsafe { libc::munmap(self.mapping.cast(), GUARD_BYTES + STACK_BYTES) };
    }
}

/// The lowest address of this thread's own stack, or zero if the system does not say.
pub fn own_floor() -> usize {
    let mut attributes = std::mem::MaybeUninit::uninit();
    let (mut floor, mut size) = (ptr::null_mut(), 0);
    // SAFETY: the attributes are only used once they are filled.
    unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0 {
            libc::pthread_attr_getstack(attributes.as_ptr(), &mut floor, &mut size);
            libc::pthread_attr_destroy(attributes.as_mut_ptr());
        }
    }
    floor.addr()
}
