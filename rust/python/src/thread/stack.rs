//! A second stack for each host thread, which Python code runs on.
//!
//! A JVM thread has 1 MB of stack or less, while CPython's recursion limit and libraries such as
//! OpenBLAS assume the 8 MB of a main thread, and overflow anything smaller.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::{io, ptr};

use pyo3::ffi;

/// What `python` has for its main thread.
const USUAL_BYTES: usize = 8 << 20;
/// Before 3.12 a raised recursion limit lets Python itself go this deep. Later versions stop much
/// sooner, and the rest is for extension modules.
const DEFAULT_BYTES: usize = if cfg!(Py_3_12) { 64 << 20 } else { 256 << 20 };
/// Where address space is limited, this many threads would take all of it. Without a GIL,
/// CPython's allocator needs much of it for each thread too.
const THREADS_TO_FILL_LIMIT: usize = if cfg!(Py_GIL_DISABLED) { 2048 } else { 512 };
/// Wider than any one C frame, so that an overflow faults and never lands in other memory.
const GUARD_BYTES: usize = 1 << 20;
/// The pages below this depth go back to the system after the call that used them.
const KEPT_BYTES: usize = 1 << 20;

static STACK_BYTES: OnceLock<usize> = OnceLock::new();

/// Chooses the size of each second stack, or with zero that there is none. It is too late once
/// Python has started.
pub fn set_stack_bytes(bytes: usize) {
    let least = if bytes == 0 { 0 } else { 2 * KEPT_BYTES };
    STACK_BYTES.get_or_init(|| bytes.max(least).next_multiple_of(KEPT_BYTES));
}

/// Address space only: a page is committed when it is first touched.
pub fn stack_bytes() -> usize {
    *STACK_BYTES.get_or_init(|| {
        let share = soft_limit(libc::RLIMIT_AS) / THREADS_TO_FILL_LIMIT;
        (share.clamp(USUAL_BYTES, DEFAULT_BYTES)).next_multiple_of(KEPT_BYTES)
    })
}

fn soft_limit(resource: libc::__rlimit_resource_t) -> usize {
    let mut limit = libc::rlimit {
        rlim_cur: libc::RLIM_INFINITY,
        rlim_max: libc::RLIM_INFINITY,
    };
    // SAFETY: the function only fills the struct.
    unsafe { libc::getrlimit(resource, &mut limit) };
    limit.rlim_cur as usize
}

pub struct SecondStack {
    mapping: *mut u8,
    bytes: usize,
    /// Words that stay zero until a call goes deeper than the kept part.
    sentinel: *const [u64; 8],
    _place: Place,
}

impl SecondStack {
    /// None if second stacks are turned off.
    pub fn new() -> io::Result<Option<Self>> {
        let bytes = stack_bytes();
        if bytes == 0 {
            return Ok(None);
        }
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE | libc::MAP_STACK;
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let (length, place) = (GUARD_BYTES + bytes, Place::take());
        // SAFETY: this maps fresh memory, and changes nothing but that mapping.
        unsafe {
            let mapping = libc::mmap(place.address(length), length, access, flags, -1, 0);
            if mapping == libc::MAP_FAILED {
                return Err(no_memory_for(bytes));
            }
            let stack = Self {
                mapping: mapping.cast(),
                bytes,
                sentinel: mapping
                    .byte_add(length - KEPT_BYTES)
                    .cast::<[u64; 8]>()
                    .sub(1),
                _place: place,
            };
            // A huge page would commit 2 MB for every thread.
            libc::madvise(mapping, length, libc::MADV_NOHUGEPAGE);
            if libc::mprotect(mapping, GUARD_BYTES, libc::PROT_NONE) != 0 {
                return Err(no_memory_for(bytes));
            }
            Ok(Some(stack))
        }
    }

    pub fn bounds(&self) -> Range<usize> {
        let low = self.mapping.addr() + GUARD_BYTES;
        low..low + self.bytes
    }

    /// The part in which CPython may recurse. Given more, it takes minutes to refuse a deep `repr`.
    pub fn pythons_share(&self) -> Range<usize> {
        let end = self.bounds().end;
        end - (self.bytes / 8).max(USUAL_BYTES).min(self.bytes)..end
    }

    /// # Safety
    /// No frame may lie deeper than the kept part.
    #[inline(always)]
    pub unsafe fn return_deep_pages(&self) {
        // SAFETY: the words are mapped, and the caller promises that no frame is using them.
        unsafe {
            if (*self.sentinel).iter().fold(0, |any, word| any | word) != 0 {
                let deepest = self.mapping.add(GUARD_BYTES).cast();
                libc::madvise(deepest, self.bytes - KEPT_BYTES, libc::MADV_DONTNEED);
            }
        }
    }
}

#[cold]
fn no_memory_for(bytes: usize) -> io::Error {
    io::Error::other(format!(
        "there is no room for its stack of {} MB ({}). Choose a smaller one with -Djynx.stack.size.",
        bytes >> 20,
        io::Error::last_os_error()
    ))
}

impl Drop for SecondStack {
    fn drop(&mut self) {
        // SAFETY: a thread that is still running on its stack does not drop it.
        unsafe { libc::munmap(self.mapping.cast(), GUARD_BYTES + self.bytes) };
    }
}

/// A numbered place in the unused addresses between the process's first stack and its mappings.
///
/// Libraries such as polars ask pthread where the stack ends, and subtract that from the stack
/// pointer. Below every thread's own stack they would see no room, and map a stack for each call.
struct Place(usize);

impl Place {
    fn taken() -> MutexGuard<'static, Vec<bool>> {
        static TAKEN: Mutex<Vec<bool>> = Mutex::new(Vec::new());
        TAKEN.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take() -> Self {
        let mut taken = Self::taken();
        let number = (taken.iter().position(|is_taken| !is_taken)).unwrap_or_else(|| {
            taken.push(false);
            taken.len() - 1
        });
        taken[number] = true;
        Self(number)
    }

    /// Only a hint: the system chooses another address if this one is in use.
    fn address(&self, length: usize) -> *mut libc::c_void {
        // SAFETY: the function has no preconditions. The kernel puts these bytes on the first stack.
        let first_stack = unsafe { libc::getauxval(libc::AT_RANDOM) } as usize;
        let its_growth = soft_limit(libc::RLIMIT_STACK).saturating_add(64 << 20);
        let below = (first_stack.saturating_sub(its_growth)).saturating_sub((self.0 + 1) * length);
        ptr::without_provenance_mut(below & !(GUARD_BYTES - 1))
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        Self::taken()[self.0] = false;
    }
}

/// Tells CPython which addresses this thread's state may recurse in. False if it cannot be told.
///
/// # Safety
/// The thread must be attached.
pub unsafe fn announce(bounds: Range<usize>) -> bool {
    type Protect = unsafe extern "C" fn(*mut ffi::PyThreadState, usize, usize) -> std::ffi::c_int;
    static PROTECT: OnceLock<Option<Protect>> = OnceLock::new();
    if cfg!(not(Py_3_14)) {
        // Older versions count calls and never look at the stack pointer.
        return true;
    }
    // SAFETY: the symbol has this signature; 3.14.0 lacks it, so it is looked up.
    unsafe {
        let protect = PROTECT.get_or_init(|| {
            let name = c"PyUnstable_ThreadState_SetStackProtection";
            std::mem::transmute(libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()))
        });
        protect.is_some_and(|set| set(ffi::PyThreadState_Get(), bounds.start, bounds.len()) == 0)
    }
}

/// Near enough to the stack pointer to tell how much room is left.
#[inline(always)]
pub fn stack_pointer() -> usize {
    let marker = std::mem::MaybeUninit::<u8>::uninit();
    marker.as_ptr().addr()
}

/// The addresses of this thread's own stack. They are empty if the system does not say.
pub fn own_bounds() -> Range<usize> {
    let mut attributes = std::mem::MaybeUninit::uninit();
    let (mut floor, mut size) = (ptr::null_mut(), 0);
    // SAFETY: the attributes are only used once they are filled.
    unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0 {
            libc::pthread_attr_getstack(attributes.as_ptr(), &mut floor, &mut size);
            libc::pthread_attr_destroy(attributes.as_mut_ptr());
        }
    }
    floor.addr()..floor.addr() + size
}
