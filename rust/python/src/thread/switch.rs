//! Hands control between the host's stack and Python's.
//!
//! One side runs as a coroutine. On a thread that has a second stack that is Python, for as long as
//! the thread lives. On any other thread it is the host, for the length of one call into it.

use std::cell::{Cell, UnsafeCell};
use std::mem::{self, MaybeUninit};
use std::ops::Range;
use std::{array, ptr};

use corosensei::{Coroutine, Yielder};
use jynx_os::stack::{self, Region};

use super::Message;

pub struct Switch {
    python_is_coroutine: bool,
    /// Only the side that is not the coroutine uses it.
    coroutine: UnsafeCell<Option<Coroutine<u64, u64, (), Region>>>,
    yielder: Cell<*const Yielder<u64, u64>>,
    is_open: Cell<bool>,
    host_top: Cell<usize>,
}

impl Switch {
    pub fn new(python_is_coroutine: bool) -> Self {
        Self {
            python_is_coroutine,
            coroutine: UnsafeCell::new(None),
            yielder: Cell::new(ptr::null()),
            is_open: Cell::new(false),
            host_top: Cell::new(0),
        }
    }

    /// Whether the two sides are on different stacks.
    #[inline(always)]
    pub fn is_open(&self) -> bool {
        self.is_open.get()
    }

    /// How far the host's stack had got when it last handed over.
    #[inline(always)]
    pub fn host_top(&self) -> usize {
        self.host_top.get()
    }

    /// Sets up the coroutine. `body` runs at the first switch, and gets its word.
    ///
    /// # Safety
    /// Nothing else may use the stack, which must have a guard below it. `self`, and whatever `body`
    /// borrows, must stay in place until [`Switch::close`]. `body` must not unwind.
    pub unsafe fn open(&self, stack: Range<usize>, body: impl FnOnce(u64)) {
        let run = move |yielder: &Yielder<u64, u64>, word| {
            self.yielder.set(yielder);
            body(word);
        };
        self.host_top.set(stack.end);
        // SAFETY: the caller's promises.
        unsafe {
            *self.coroutine.get() = Some(Coroutine::with_stack_unchecked(Region::new(stack), run))
        };
        self.is_open.set(true);
    }

    /// # Safety
    /// The coroutine must never be needed again, and must own nothing that has to be dropped.
    pub unsafe fn close(&self) {
        self.is_open.set(false);
        // SAFETY: the caller's promise.
        unsafe {
            if let Some(mut coroutine) = (*self.coroutine.get()).take() {
                coroutine.force_reset();
            }
        }
    }

    /// Gives Python's next word.
    ///
    /// # Safety
    /// The switch must be open, and the caller must be on the host's side.
    #[inline(always)]
    pub unsafe fn to_python(&self, message: &Message) -> u64 {
        self.host_top.set(stack::pointer());
        let address = ptr::from_ref(message).expose_provenance() as u64;
        // SAFETY: the caller's promises.
        unsafe { self.pass(self.python_is_coroutine, address) }
    }

    /// Gives the host's next message.
    ///
    /// # Safety
    /// The switch must be open, and the caller must be on Python's side.
    #[inline(always)]
    pub unsafe fn to_host(&self, word: u64) -> Message {
        // SAFETY: the caller's promises, and the word is what `to_python` passed.
        unsafe { Self::message_at(self.pass(!self.python_is_coroutine, word)) }
    }

    /// # Safety
    /// The word must be what [`Switch::to_python`] has just passed.
    #[inline(always)]
    pub unsafe fn message_at(word: u64) -> Message {
        type Words = [MaybeUninit<usize>; size_of::<Message>() / size_of::<usize>()];
        let first: *const MaybeUninit<usize> = ptr::with_exposed_provenance(word as usize);
        // SAFETY: the host lends the message until it has control again. It is read by single words,
        // because a wider read would stall until the host's writes have reached the cache.
        unsafe {
            let words: Words = array::from_fn(|at| first.add(at).read_volatile());
            mem::transmute::<Words, Message>(words)
        }
    }

    #[inline(always)]
    unsafe fn pass(&self, into_coroutine: bool, word: u64) -> u64 {
        // SAFETY: the coroutine is suspended when it is entered, and does not touch that field. The
        // yielder lives for as long as the coroutine runs.
        unsafe {
            if into_coroutine {
                let coroutine = (*self.coroutine.get()).as_mut().unwrap_unchecked();
                coroutine.resume(word).as_yield().unwrap_or_default()
            } else {
                (*self.yielder.get()).suspend(word)
            }
        }
    }
}

impl Drop for Switch {
    fn drop(&mut self) {
        // SAFETY: the coroutine has ended, unless the process is ending.
        unsafe { self.close() };
    }
}
