//! A thread's identity and its end.

use std::cell::RefCell;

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

/// The system keeps one for each thread, and drops it as the thread ends.
#[derive(Default)]
pub(crate) struct Actions(RefCell<Vec<Box<dyn FnOnce()>>>);

impl Drop for Actions {
    fn drop(&mut self) {
        self.0.take().into_iter().rev().for_each(|action| action());
    }
}
