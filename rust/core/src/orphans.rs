//! What ended threads had in Python. It is dropped on a thread that can still call Java.

use std::sync::{Mutex, MutexGuard, PoisonError};

use jynx_python::locals::Locals;
use jynx_python::thread::unless_finalising;
use pyo3::Python;

pub struct Orphans(Mutex<Vec<Locals>>);

impl Orphans {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    pub fn add(&self, locals: Locals) {
        self.lock().push(locals);
    }

    pub fn is_empty(&self) -> bool {
        self.lock().is_empty()
    }

    pub fn drop_all(&self, _attached: Python<'_>) {
        unless_finalising(|| {
            let orphans = std::mem::take(&mut *self.lock());
            drop(orphans);
        });
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Locals>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
