//! Tells that a dict has not changed, without looking at its items.

use pyo3::prelude::*;
use pyo3::types::PyDict;

/// Returns a number that [`is_unchanged`] accepts until the dict changes. It may stop sooner.
pub fn mark(dict: &Bound<'_, PyDict>) -> u64 {
    versions::mark(dict)
}

#[inline]
pub fn is_unchanged(dict: &Bound<'_, PyDict>, mark: u64) -> bool {
    versions::of(dict) == mark
}

#[cfg(not(Py_3_14))]
mod versions {
    use pyo3::ffi;

    pub use self::of as mark;
    use super::*;

    #[inline]
    #[allow(deprecated, reason = "CPython keeps the field up to date until 3.14")]
    pub fn of(dict: &Bound<'_, PyDict>) -> u64 {
        // SAFETY: the dict is alive, and in these versions the GIL guards the field.
        unsafe { (*dict.as_ptr().cast::<ffi::PyDictObject>()).ma_version_tag }
    }
}

/// A dict has no version from 3.14, so a watcher counts its first change after each mark.
#[cfg(Py_3_14)]
mod versions {
    use std::ffi::c_int;
    use std::sync::atomic::{AtomicU64, Ordering};

    use pyo3::ffi;
    use pyo3::sync::PyOnceLock;
    use pyo3::sync::critical_section::with_critical_section;

    use super::*;

    type Raw = *mut ffi::PyObject;

    extern_libpython! {
        fn PyDict_AddWatcher(callback: extern "C" fn(c_int, Raw, Raw, Raw) -> c_int) -> c_int;
    }

    /// No count gets this far.
    const NEVER: u64 = u64::MAX;

    /// `None` if CPython had no watcher left to give.
    static WATCHER: PyOnceLock<Option<c_int>> = PyOnceLock::new();

    /// A watcher is only given the dict's address. Dicts that share a count see false changes.
    static COUNTS: [AtomicU64; 1021] = [const { AtomicU64::new(0) }; 1021];

    #[inline]
    fn count_of(dict: Raw) -> &'static AtomicU64 {
        &COUNTS[dict.addr() % COUNTS.len()]
    }

    /// It stops watching, or each later assignment would take half as long again.
    extern "C" fn count(_event: c_int, dict: Raw, _key: Raw, _value: Raw) -> c_int {
        count_of(dict).fetch_add(1, Ordering::Relaxed);
        // SAFETY: CPython calls this attached, with the dict locked, and its own watcher of globals
        // stops in the same way.
        unsafe {
            let watcher = WATCHER.get(Python::assume_attached()).copied().flatten();
            watcher.map_or(0, |watcher| ffi::PyDict_Unwatch(watcher, dict))
        }
    }

    pub fn mark(dict: &Bound<'_, PyDict>) -> u64 {
        let add = || {
            // SAFETY: the thread is attached, and the core is never unloaded.
            let watcher = unsafe { PyDict_AddWatcher(count) };
            if PyErr::take(dict.py()).is_some() {
                tracing::debug!(
                    "CPython has no dict watcher left, so Jynx compares dicts to find their changes"
                );
                return None;
            }
            Some(watcher)
        };
        let Some(watcher) = *WATCHER.get_or_init(dict.py(), add) else {
            return NEVER;
        };
        with_critical_section(dict, || {
            // SAFETY: the thread is attached, and the dict is alive.
            unsafe { ffi::PyDict_Watch(watcher, dict.as_ptr()) };
            PyErr::take(dict.py()).map_or_else(|| of(dict), |_| NEVER)
        })
    }

    #[inline]
    pub fn of(dict: &Bound<'_, PyDict>) -> u64 {
        count_of(dict.as_ptr()).load(Ordering::Relaxed)
    }
}
