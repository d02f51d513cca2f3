//! Every link, by the address of its mirror.
//!
//! The table does not keep a mirror alive. Either a scope's probe does, or the mirror is of a marking
//! type: it then owns its link, which Python's collector and the cycle pass can see.

#![expect(unsafe_code, reason = "the table does not keep its mirrors alive")]

use std::time::Instant;

use jynx_python::Locked;
use jynx_python::seen::length_of;
use jynx_python::stub::{self, Address};
use jynx_typemap::TmeIndex;
use pyo3::ffi;
use pyo3::types::{PyList, PyTuple};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::journal::{Journal, Positions};
use crate::crossing::Role;
use crate::java::Host;
use crate::prelude::*;

#[derive(Clone, Copy)]
pub struct State {
    pub host: &'static Host,
    pub index: TmeIndex,
    /// Counts the snapshots that both sides have agreed on.
    pub version: u32,
    pub scope: u32,
    /// Orders Java's choices of scope, which threads may deliver in any order.
    pub stamp: u32,
    /// One of so many that no operation should compare them.
    pub is_in_crowd: bool,
    /// Since when its change has been left to the operation that is making it.
    pub left_since: Option<Instant>,
}

impl State {
    /// Whether only a plugin's `py_check` can tell that the mirror has changed.
    pub fn is_plugins(&self) -> bool {
        self.host.runtime.plugins.has(self.index)
    }
}

pub struct Link {
    object: Address,
    /// A tuple, or a list once parts have been put into it.
    pub snapshot: Py<PyAny>,
    pub positions: Positions,
    /// Only a marking mirror has one.
    pub journal: Option<Journal>,
    /// Of Java's half of the link.
    pub stub: Py<PyAny>,
    pub state: State,
}

pub struct Table(Locked<FxHashMap<usize, Link>>);

pub fn address_of(object: &Object<'_>) -> usize {
    object.as_ptr().addr()
}

fn revive<'py>(py: Python<'py>, link: &Link) -> Option<Object<'py>> {
    // SAFETY: a probe holds the mirror, or its destructor removes the link under the same lock.
    unsafe { link.object.revive(py) }
}

impl Table {
    pub const fn new() -> Self {
        Self(Locked::new(FxHashMap::with_hasher(FxBuildHasher)))
    }

    /// `action` must not run Python code, or make a Python object.
    pub fn with_link<R>(
        &self,
        object: &Object<'_>,
        action: impl FnOnce(&mut Link) -> R,
    ) -> Option<R> {
        let address = address_of(object);
        self.0
            .with(object.py(), |table| table.get_mut(&address).map(action))
    }

    /// The link as a mirror of an operation.
    pub fn mirror_of(&self, object: &Object<'_>) -> Option<(Mirror, State)> {
        let py = object.py();
        let (snapshot, items, state) = self.with_link(object, |link| {
            let snapshot = link.snapshot.bind(py);
            let items: Vec<_> = snapshot.cast::<PyList>().into_iter().flatten().collect();
            (snapshot.clone(), items, link.state)
        })?;
        let snapshot = snapshot.cast_into().or_else(|_| PyTuple::new(py, items));
        let mirror = Mirror {
            object: object.clone().unbind(),
            snapshot: snapshot.ok()?.unbind(),
            index: state.index,
            role: Role::Linked,
        };
        Some((mirror, state))
    }

    /// Runs no Python code. For a plugin's collection, it is the length at the last sync.
    pub fn length_of(&self, object: &Object<'_>) -> usize {
        let known = |link: &mut Link| {
            let snapshot = link.snapshot.bind(object.py());
            link.state.is_plugins().then(|| snapshot.len().ok())?
        };
        (self.with_link(object, known).flatten()).unwrap_or_else(|| length_of(object))
    }

    /// The stub that tells Java which of its collections this is, if it is one of that host's.
    pub fn stub_of<'py>(&self, object: &Object<'py>, host: &Host) -> Option<Object<'py>> {
        let stub = |link: &mut Link| link.stub.bind(object.py()).clone();
        self.with_link(object, |link| {
            (link.state.host.id == host.id).then(|| stub(link))
        })?
    }

    /// The mirror of the link at that address, unless it has begun to die.
    pub fn object_at<'py>(&self, py: Python<'py>, address: usize) -> Option<Object<'py>> {
        self.0.with(py, |table| revive(py, table.get(&address)?))
    }

    /// The mirrors of the links that pass.
    pub fn objects<'py>(
        &self,
        py: Python<'py>,
        mut passes: impl FnMut(&State) -> bool,
    ) -> Vec<Object<'py>> {
        self.0.with(py, |table| {
            let chosen = table.values().filter(|link| passes(&link.state));
            chosen.filter_map(|link| revive(py, link)).collect()
        })
    }

    /// The caller must give the mirror a probe while it still holds it. False if it has a link already.
    pub fn insert(
        &self,
        object: &Object<'_>,
        snapshot: &Py<PyTuple>,
        stub: &Object<'_>,
        state: State,
    ) -> bool {
        stub::make_revivable(object);
        self.0.with(object.py(), |table| {
            let is_new = !table.contains_key(&address_of(object));
            if is_new {
                let link = Link {
                    object: Address::of(object),
                    snapshot: snapshot.clone_ref(object.py()).into_any(),
                    positions: Positions::default(),
                    journal: None,
                    stub: stub.clone().unbind(),
                    state,
                };
                table.insert(address_of(object), link);
                state.host.links.count(1);
            }
            is_new
        })
    }

    pub fn remove(&self, py: Python<'_>, address: usize) -> Option<Link> {
        let link = self.0.with(py, |table| table.remove(&address))?;
        link.state.host.links.count(-1);
        Some(link)
    }

    /// The objects that the link at that address holds.
    pub fn owned(&self, py: Python<'_>, address: usize) -> Option<[*mut ffi::PyObject; 2]> {
        let owned = |link: &Link| [link.snapshot.as_ptr(), link.stub.as_ptr()];
        self.0.with(py, |table| table.get(&address).map(owned))
    }
}
