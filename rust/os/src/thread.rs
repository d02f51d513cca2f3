//! A thread's identity and its end.

use std::cell::RefCell;
use std::ptr::NonNull;

use crate::stack::Stack;
use crate::system::thread as system;

/// This thread's identifier, as Python's `threading.get_ident` gives it.
#[inline]
pub fn ident() -> u64 {
    system::ident()
}

/// Whether the actions of [`at_end`] have begun.
pub fn is_ending() -> bool {
    system::with_actions(|_| ()).is_none()
}

/// Has `action` run on this thread as it ends, before the actions that were added earlier. It may
/// wait for other threads. A thread that [is ending](is_ending) drops it instead.
pub fn at_end(action: impl FnOnce() + 'static) {
    system::with_actions(|actions| actions.0.borrow_mut().push(Box::new(action)));
}

/// Has `action` run first if something ends this thread from the middle of its frames by unwinding
/// them, as glibc's `pthread_exit` does. No other system unwinds.
///
/// # Safety
/// `second` must be the only other stack that the thread runs on, and last until it ends.
pub unsafe fn before_unwinding(second: Option<&Stack>, action: extern "C" fn()) {
    let room = second.map(Stack::lowest_words).unwrap_or_else(|| {
        let room = NonNull::from(Box::leak(Box::default()));
        // SAFETY: the box is leaked until then.
        at_end(move || drop(unsafe { Box::from_raw(room.as_ptr()) }));
        room
    });
    // SAFETY: the room lasts until the thread ends, and lies below every frame of a second stack.
    unsafe { system::before_unwinding(room, action) }
}

/// The system keeps one for each thread, and drops it as the thread ends.
#[derive(Default)]
pub(crate) struct Actions(RefCell<Vec<Box<dyn FnOnce()>>>);

impl Drop for Actions {
    fn drop(&mut self) {
        self.0.take().into_iter().rev().for_each(|action| action());
    }
}
