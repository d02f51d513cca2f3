//! The Python type of each Java class that has one.

use std::sync::atomic::{AtomicUsize, Ordering};

use jynx_python::SharedMap;
use jynx_python::stub::{Class, WeakClass};
use pyo3::prelude::*;

/// The fewest types that are added between two sweeps.
const SWEEP_AFTER: usize = 64;

pub struct Classes {
    /// By host and class number. A type keeps its class alive, so the table must not keep the type.
    types: SharedMap<(u32, u32), WeakClass>,
    /// How many more may be added before the dead ones are swept out.
    until_sweep: AtomicUsize,
}

impl Classes {
    pub const fn new() -> Self {
        Self {
            types: SharedMap::new(),
            until_sweep: AtomicUsize::new(SWEEP_AFTER),
        }
    }

    #[inline]
    pub(super) fn get<'py>(&self, py: Python<'py>, host: u32, number: u32) -> Option<Class<'py>> {
        self.types
            .get(py, &(host, number), |weak| weak.upgrade(py))?
    }

    /// Returns the type, or the one that another thread added first.
    pub(super) fn add<'py>(
        &self,
        host: u32,
        number: u32,
        class: Class<'py>,
    ) -> PyResult<Class<'py>> {
        let py = class.as_type().py();
        if self.until_sweep.fetch_sub(1, Ordering::Relaxed) == 1 {
            self.sweep(py);
        }
        let (first, replacement) = (class.downgrade()?, class.downgrade()?);
        let known = self.types.update_or_insert(
            py,
            (host, number),
            || first,
            |weak| {
                let known = weak.upgrade(py);
                if known.is_none() {
                    *weak = replacement;
                }
                known
            },
        );
        Ok(known.unwrap_or(class))
    }

    fn sweep(&self, py: Python<'_>) {
        // Dropping one of these could free it, so they are held until the table is unlocked.
        let mut alive = Vec::new();
        let kept = (self.types).retain(py, |weak| {
            weak.upgrade(py).map(|it| alive.push(it)).is_some()
        });
        (self.until_sweep).store(kept.max(SWEEP_AFTER), Ordering::Relaxed);
    }
}
