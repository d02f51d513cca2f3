//! Tells that a dict has not changed, without looking at its items.

use pyo3::prelude::*;
use pyo3::types::PyDict;

/// A dict whose changes are counted.
pub struct Watched {
    dict: Py<PyDict>,
    is_counted: bool,
}

impl Watched {
    pub fn new(dict: &Bound<'_, PyDict>) -> Self {
        Self {
            is_counted: counting::start(dict),
            dict: dict.clone().unbind(),
        }
    }

    pub fn dict(&self) -> &Py<PyDict> {
        &self.dict
    }

    /// A number that moves on with each change to the dict, and may do so without one. `None` if
    /// CPython had no watcher left to give.
    #[inline]
    pub fn version(&self, py: Python<'_>) -> Option<u64> {
        self.is_counted
            .then(|| counting::version(self.dict.bind(py)))
    }
}

#[cfg(not(Py_3_12))]
mod counting {
    use pyo3::ffi;
    use pyo3::prelude::*;
    use pyo3::types::PyDict;

    pub fn start(_: &Bound<'_, PyDict>) -> bool {
        true
    }

    #[inline]
    pub fn version(dict: &Bound<'_, PyDict>) -> u64 {
        // SAFETY: the dict is alive, and in these versions the GIL guards the field.
        unsafe { (*dict.as_ptr().cast::<ffi::PyDictObject>()).ma_version_tag }
    }
}

/// From 3.12, a watcher is told of each change while the dict is locked.
#[cfg(Py_3_12)]
mod counting {
    use std::ffi::c_int;
    use std::sync::atomic::{AtomicU64, Ordering};

    use pyo3::ffi;
    use pyo3::prelude::*;
    use pyo3::sync::PyOnceLock;
    use pyo3::types::PyDict;

    type Raw = *mut ffi::PyObject;

    unsafe extern "C" {
        fn PyDict_AddWatcher(callback: extern "C" fn(c_int, Raw, Raw, Raw) -> c_int) -> c_int;
    }

    /// It has a cache line to itself, as other threads write its neighbours.
    #[repr(align(64))]
    struct Count(AtomicU64);

    /// A watcher is only given the dict's address. Dicts that share a count see false changes.
    static COUNTS: [Count; 127] = [const { Count(AtomicU64::new(0)) }; 127];

    #[inline]
    fn count_of(dict: Raw) -> &'static AtomicU64 {
        &COUNTS[dict.addr() % COUNTS.len()].0
    }

    extern "C" fn count(_event: c_int, dict: Raw, _key: Raw, _value: Raw) -> c_int {
        let count = count_of(dict);
        if cfg!(Py_GIL_DISABLED) {
            count.fetch_add(1, Ordering::Relaxed);
        } else {
            // A script's every assignment to a global comes here, and the GIL saves it an atomic.
            count.store(count.load(Ordering::Relaxed) + 1, Ordering::Relaxed);
        }
        0
    }

    pub fn start(dict: &Bound<'_, PyDict>) -> bool {
        static WATCHER: PyOnceLock<c_int> = PyOnceLock::new();
        // SAFETY: the thread is attached, and the core is never unloaded.
        let watcher = *WATCHER.get_or_init(dict.py(), || unsafe { PyDict_AddWatcher(count) });
        // SAFETY: the thread is attached, and the dict is alive.
        let started = watcher >= 0 && unsafe { ffi::PyDict_Watch(watcher, dict.as_ptr()) } == 0;
        drop(PyErr::take(dict.py()));
        started
    }

    #[inline]
    pub fn version(dict: &Bound<'_, PyDict>) -> u64 {
        count_of(dict.as_ptr()).load(Ordering::Relaxed)
    }
}
