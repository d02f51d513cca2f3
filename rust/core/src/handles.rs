//! The Python objects that Java holds.
//!
//! A crossing takes its own reference as it reads a handle, so `close()` on another thread either
//! comes too late to matter or makes the read fail.

use std::sync::atomic::{AtomicUsize, Ordering};

use jynx_python::{Locked, Object};
use pyo3::prelude::*;

/// Without a GIL, a thread adds to a shard that few others use. One map would not do: Java needs the
/// indexes reused, and all threads would contend for the list of free ones.
const SHARDS: usize = if cfg!(Py_GIL_DISABLED) { 16 } else { 1 };

struct Entry {
    object: Py<PyAny>,
    /// Java holds what this object reaches only through its peer. See [`crate::cycles`].
    marked: bool,
}

type Slots = jynx_logic::slots::Slots<Entry, SHARDS>;

/// Each has its own cache lines.
#[cfg_attr(Py_GIL_DISABLED, repr(align(128)))]
struct Shard(Locked<Slots>);

pub struct Handles([Shard; SHARDS]);

#[inline(always)]
fn own_shard() -> usize {
    static THREADS: AtomicUsize = AtomicUsize::new(0);
    thread_local!(static OWN: usize = THREADS.fetch_add(1, Ordering::Relaxed));
    if SHARDS == 1 {
        return 0;
    }
    OWN.with(|own| own.rem_euclid(SHARDS))
}

impl Handles {
    pub const fn new() -> Self {
        Self([const { Shard(Locked::new(Slots::new())) }; SHARDS])
    }

    #[inline(always)]
    fn shard_of(&self, handle: u64) -> &Locked<Slots> {
        &self.0[Slots::shard_of(handle)].0
    }

    #[inline]
    pub fn insert(&self, object: &Object<'_>) -> u64 {
        let (py, shard) = (object.py(), own_shard());
        self.0[shard].0.with(py, |slots| {
            slots.insert(
                shard,
                Entry {
                    object: object.clone().unbind(),
                    marked: false,
                },
            )
        })
    }

    /// The object, and whether its handle is marked.
    #[inline(always)]
    pub fn get<'py>(&self, py: Python<'py>, handle: u64) -> Option<(Object<'py>, bool)> {
        self.shard_of(handle).with(
            py,
            #[inline(always)]
            |slots| {
                let entry = slots.get_mut(handle)?;
                Some((entry.object.bind(py).clone(), entry.marked))
            },
        )
    }

    pub fn mark(&self, py: Python<'_>, handle: u64, marked: bool) {
        self.shard_of(handle).with(py, |slots| {
            if let Some(entry) = slots.get_mut(handle) {
                entry.marked = marked;
            }
        });
    }

    /// As [`Handles::get`].
    #[inline]
    pub fn remove<'py>(&self, py: Python<'py>, handle: u64) -> Option<(Object<'py>, bool)> {
        let entry = self
            .shard_of(handle)
            .with(py, |slots| slots.remove(handle))?;
        Some((entry.object.into_bound(py), entry.marked))
    }

    /// Stops at the first `None`. `visit` must not run Python code, or use the table.
    pub fn try_for_each(
        &self,
        py: Python<'_>,
        mut visit: impl FnMut(u64, &Py<PyAny>) -> Option<()>,
    ) -> Option<()> {
        self.0.iter().enumerate().try_for_each(|(number, shard)| {
            shard.0.with(py, |slots| {
                slots
                    .iter(number)
                    .try_for_each(|(handle, entry)| visit(handle, &entry.object))
            })
        })
    }
}
