//! Shared state for threads that are attached to Python.

use pyo3::Python;

#[cfg(not(Py_GIL_DISABLED))]
type Guarded<T> = std::cell::RefCell<T>;
#[cfg(Py_GIL_DISABLED)]
type Guarded<T> = std::sync::Mutex<T>;

/// A mutex on free-threaded builds. Elsewhere the GIL is the mutex, and this costs no atomics.
#[derive(Default)]
pub struct Locked<T>(Guarded<T>);

// SAFETY: `with` needs an attached thread, so with a GIL the cell's flag is only touched under it.
unsafe impl<T: Send> Sync for Locked<T> {}

impl<T> Locked<T> {
    pub const fn new(value: T) -> Self {
        Self(Guarded::new(value))
    }

    /// `action` must not run Python code, which dropping a reference can do.
    #[inline(always)]
    pub fn with<R>(&self, _attached: Python<'_>, action: impl FnOnce(&mut T) -> R) -> R {
        #[cfg(not(Py_GIL_DISABLED))]
        let mut guard = self.0.borrow_mut();
        #[cfg(Py_GIL_DISABLED)]
        let mut guard = (self.0.lock()).unwrap_or_else(std::sync::PoisonError::into_inner);
        action(&mut guard)
    }

    /// As [`Locked::with`], for an action that may wait for a Python object's own lock. A thread that
    /// waits for its turn is detached, or it could keep a collection from ever stopping the world.
    #[inline(always)]
    pub fn with_patience<R>(&self, attached: Python<'_>, action: impl FnOnce(&mut T) -> R) -> R {
        #[cfg(not(Py_GIL_DISABLED))]
        return self.with(attached, action);
        #[cfg(Py_GIL_DISABLED)]
        action(
            &mut pyo3::sync::MutexExt::lock_py_attached(&self.0, attached)
                .unwrap_or_else(std::sync::PoisonError::into_inner),
        )
    }
}
