//! What an operation looks at as it ends: a probe for each mirror that cannot report its own changes.

use std::sync::atomic::{AtomicIsize, Ordering};
use std::time::Instant;

use jynx_python::seen::Seen;
use jynx_python::{Locked, heap};
use pyo3::types::{PyDict, PyString};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::KEPT;
use super::table::address_of;
use crate::prelude::*;

pub struct Probe {
    object: Py<PyAny>,
    seen: Seen,
    /// Roughly the words that a look at it reads.
    cost: usize,
}

/// A global that Java has linked, and what it was bound to.
pub struct Root {
    pub globals: Py<PyDict>,
    pub name: Py<PyString>,
    pub value: Py<PyAny>,
    /// Java's number for it.
    pub id: u32,
    pub is_replaced: bool,
}

impl Root {
    fn is_bound(&self, py: Python<'_>) -> bool {
        let now = self.globals.bind(py).get_item(&self.name);
        !self.is_replaced && now.is_ok_and(|now| now.is_some_and(|now| now.is(&self.value)))
    }
}

#[derive(Default)]
pub struct Scope {
    probes: Vec<Probe>,
    /// Each probe's position, by its mirror's address.
    places: FxHashMap<usize, usize>,
    cost: usize,
    pub roots: Vec<Root>,
}

impl Scope {
    pub fn cost(&self) -> usize {
        self.cost
    }

    pub fn has(&self, object: &Object<'_>) -> bool {
        self.places.contains_key(&address_of(object))
    }

    pub fn cost_without(&self, object: &Object<'_>) -> usize {
        let place = self.places.get(&address_of(object));
        self.cost - place.map_or(0, |place| self.probes[*place].cost)
    }

    /// The caller holds the object, so this frees nothing.
    pub fn put(&mut self, object: &Object<'_>, seen: Seen, cost: usize) {
        self.remove(object);
        self.places.insert(address_of(object), self.probes.len());
        let object = object.clone().unbind();
        self.probes.push(Probe { object, seen, cost });
        self.cost += cost;
    }

    /// The caller holds the object, so this frees nothing.
    pub fn remove(&mut self, object: &Object<'_>) {
        if let Some(place) = self.places.remove(&address_of(object)) {
            self.cost -= self.probes.swap_remove(place).cost;
            if let Some(moved) = self.probes.get(place) {
                self.places.insert(moved.object.as_ptr().addr(), place);
            }
        }
    }

    pub fn objects<'py>(&self, py: Python<'py>) -> Vec<Object<'py>> {
        let object = |probe: &Probe| probe.object.bind(py).clone();
        self.probes.iter().map(object).collect()
    }
}

impl Probe {
    #[inline(always)]
    fn is_suspect(&self, py: Python<'_>, may_be_dropped: bool) -> bool {
        let object = self.object.bind(py);
        !self.seen.is_current(object) || (may_be_dropped && heap::reference_count(object) == 1)
    }
}

/// The mirrors that may have changed, or that Python has let go of.
pub type Suspects<'py> = SmallVec<[Object<'py>; 2]>;

#[derive(Default)]
pub struct Watched {
    kept: Scope,
    named: FxHashMap<u32, Scope>,
    /// How many threads are in an operation.
    pub visitors: usize,
    pub next_audit: Option<Instant>,
}

impl Watched {
    pub fn scope(&mut self, number: u32) -> &mut Scope {
        match number {
            KEPT => &mut self.kept,
            _ => self.named.entry(number).or_default(),
        }
    }

    #[inline]
    pub fn named(&self, number: u32) -> Option<&Scope> {
        self.named.get(&number)
    }

    pub fn forget_if_empty(&mut self, number: u32) {
        if (self.named(number)).is_some_and(|it| it.probes.is_empty() && it.roots.is_empty()) {
            self.named.remove(&number);
        }
    }

    /// Among the kept mirrors, and those of that scope.
    pub fn suspects<'py>(&self, py: Python<'py>, scope: u32) -> Suspects<'py> {
        let kept = (self.kept.probes.iter()).filter(|probe| probe.is_suspect(py, true));
        let named = self.named(scope).into_iter().flat_map(|it| &it.probes);
        let all = kept.chain(named.filter(|probe| probe.is_suspect(py, false)));
        all.map(|probe| probe.object.bind(py).clone()).collect()
    }

    /// Whether there are no [`Self::suspects`], and all the scope's roots are still bound.
    #[inline(always)]
    pub fn is_quiet(&self, py: Python<'_>, scope: u32) -> bool {
        !(self.kept.probes.iter()).any(|probe| probe.is_suspect(py, true))
            && self.named(scope).is_none_or(|named| {
                !named.probes.iter().any(|probe| probe.is_suspect(py, false))
                    && named.roots.iter().all(|root| root.is_bound(py))
            })
    }

    /// The caller drops them once the scopes are unlocked.
    pub fn take_unbound_roots(&mut self, py: Python<'_>, scope: u32) -> Vec<Root> {
        let roots = self.named.get_mut(&scope).map(|named| &mut named.roots);
        let unbound = roots.map(|roots| roots.extract_if(.., |root| !root.is_bound(py)).collect());
        self.forget_if_empty(scope);
        unbound.unwrap_or_default()
    }
}

/// One host's scopes.
#[derive(Default)]
pub struct Scopes {
    /// Links and roots.
    count: AtomicIsize,
    watched: Locked<Watched>,
}

impl Scopes {
    /// While there is no link, this is all that an operation pays.
    #[inline(always)]
    pub fn are_in_use(&self) -> bool {
        self.count.load(Ordering::Relaxed) != 0
    }

    pub(super) fn count(&self, change: isize) {
        self.count.fetch_add(change, Ordering::Relaxed);
    }

    /// `action` may read collections and the table of links, and must not run Python code.
    #[inline]
    pub(super) fn with<R>(&self, py: Python<'_>, action: impl FnOnce(&mut Watched) -> R) -> R {
        self.watched.with_patience(py, action)
    }
}
