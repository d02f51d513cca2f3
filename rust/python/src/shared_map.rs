//! A map for threads that are attached to Python.
//!
//! No action may run Python code, which dropping a reference can do, or use the same map again.

use std::hash::Hash;

use pyo3::Python;
use rustc_hash::FxBuildHasher;

/// On free-threaded builds, threads that use different keys seldom wait for each other.
#[cfg(Py_GIL_DISABLED)]
pub struct SharedMap<K, V>(once_cell::sync::Lazy<dashmap::DashMap<K, V, FxBuildHasher>>);

#[cfg(Py_GIL_DISABLED)]
#[allow(clippy::new_without_default, reason = "it is made in constants")]
impl<K: Eq + Hash, V> SharedMap<K, V> {
    pub const fn new() -> Self {
        // The default would read the process's control groups to count its processors.
        const SHARDS: usize = 64;
        Self(once_cell::sync::Lazy::new(|| {
            dashmap::DashMap::with_hasher_and_shard_amount(FxBuildHasher, SHARDS)
        }))
    }

    #[inline]
    pub fn get<R>(&self, _: Python<'_>, key: &K, action: impl FnOnce(&V) -> R) -> Option<R> {
        self.0.get(key).map(|value| action(&value))
    }

    #[inline]
    pub fn update<R>(&self, _: Python<'_>, key: &K, action: impl FnOnce(&mut V) -> R) -> Option<R> {
        self.0.get_mut(key).map(|mut value| action(&mut value))
    }

    #[inline]
    pub fn insert(&self, _: Python<'_>, key: K, value: V) -> Option<V> {
        self.0.insert(key, value)
    }

    #[inline]
    pub fn remove(&self, _: Python<'_>, key: &K) -> Option<V> {
        self.0.remove(key).map(|(_, value)| value)
    }

    /// Lets `action` read, set or clear a key's value in one step.
    #[inline]
    pub fn with_place<R>(
        &self,
        _: Python<'_>,
        key: K,
        action: impl FnOnce(&mut Option<V>) -> R,
    ) -> R
    where
        V: Clone,
    {
        let entry = self.0.entry(key);
        let mut place = match &entry {
            dashmap::Entry::Occupied(known) => Some(known.get().clone()),
            dashmap::Entry::Vacant(_) => None,
        };
        let result = action(&mut place);
        match (entry, place) {
            (entry, Some(value)) => _ = entry.insert(value),
            (dashmap::Entry::Occupied(known), None) => _ = known.remove(),
            (dashmap::Entry::Vacant(_), None) => {}
        }
        result
    }

    /// Shows `action` the key's value, which `make` gives if there is none.
    pub fn update_or_insert<R>(
        &self,
        _: Python<'_>,
        key: K,
        make: impl FnOnce() -> V,
        action: impl FnOnce(&mut V) -> R,
    ) -> R {
        action(&mut self.0.entry(key).or_insert_with(make))
    }

    /// Returns how many it kept.
    pub fn retain(&self, _: Python<'_>, mut keeps: impl FnMut(&V) -> bool) -> usize {
        self.0.retain(|_, value| keeps(value));
        self.0.len()
    }
}

/// The GIL is its lock, so it costs no atomics.
#[cfg(not(Py_GIL_DISABLED))]
pub struct SharedMap<K, V>(crate::Locked<rustc_hash::FxHashMap<K, V>>);

#[cfg(not(Py_GIL_DISABLED))]
#[allow(clippy::new_without_default, reason = "it is made in constants")]
impl<K: Eq + Hash, V> SharedMap<K, V> {
    pub const fn new() -> Self {
        Self(crate::Locked::new(rustc_hash::FxHashMap::with_hasher(
            FxBuildHasher,
        )))
    }

    #[inline]
    pub fn get<R>(&self, py: Python<'_>, key: &K, action: impl FnOnce(&V) -> R) -> Option<R> {
        self.0.with(py, |map| map.get(key).map(action))
    }

    #[inline]
    pub fn update<R>(
        &self,
        py: Python<'_>,
        key: &K,
        action: impl FnOnce(&mut V) -> R,
    ) -> Option<R> {
        self.0.with(py, |map| map.get_mut(key).map(action))
    }

    #[inline]
    pub fn insert(&self, py: Python<'_>, key: K, value: V) -> Option<V> {
        self.0.with(py, |map| map.insert(key, value))
    }

    #[inline]
    pub fn remove(&self, py: Python<'_>, key: &K) -> Option<V> {
        self.0.with(py, |map| map.remove(key))
    }

    /// Shows `action` the key's value, which `make` gives if there is none.
    pub fn update_or_insert<R>(
        &self,
        py: Python<'_>,
        key: K,
        make: impl FnOnce() -> V,
        action: impl FnOnce(&mut V) -> R,
    ) -> R {
        self.0
            .with(py, |map| action(map.entry(key).or_insert_with(make)))
    }

    /// Returns how many it kept.
    pub fn retain(&self, py: Python<'_>, mut keeps: impl FnMut(&V) -> bool) -> usize {
        self.0.with(py, |map| {
            map.retain(|_, value| keeps(value));
            map.len()
        })
    }
}
