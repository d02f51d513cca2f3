//! Java collections that Python has as its own `list`, `dict` or `set`, or as a plugin's type.
//!
//! Both sides number mirrors in the order in which they are first mentioned. A mention makes an
//! empty collection, and the contents follow the message's values in that order. So shared and
//! cyclic structure keeps its shape, and neither side recurses.

use jynx_python::marking;
use jynx_python::seen::{is_being_sorted, length_of};
use jynx_typemap::{Form, TmeIndex};
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::types::{PyList, PyTuple};

use super::edits::Index;
use crate::prelude::*;
use crate::registry::Entry;
use crate::types::{TME_INDEX_DICT, TME_INDEX_LIST, TME_INDEX_SET};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Its changes are not written back.
    Copy,
    /// Java refuses its changes, and it is not linked if Python keeps it.
    Unmodifiable,
    /// It came with this operation, or Python has put it into one that did.
    Passed,
    /// It has a [link](crate::links).
    Linked,
}

impl Role {
    #[inline]
    pub(super) fn of(form: Form) -> Self {
        match form {
            Form::Content => Self::Passed,
            Form::Unmodifiable => Self::Unmodifiable,
            _ => Self::Copy,
        }
    }
}

pub struct Mirror {
    pub object: Py<PyAny>,
    /// The items at the last sync, in Java's order. Holding them keeps their addresses from being
    /// reused, so comparing by identity misses no change.
    pub snapshot: Py<PyTuple>,
    pub index: TmeIndex,
    pub role: Role,
}

impl Mirror {
    /// A partly mirrored stub, whose own bytes are what it held at the last sync.
    pub fn of_stub(stub: &Object<'_>, index: TmeIndex) -> Self {
        Self::empty(stub, index, Role::Copy)
    }

    fn empty(object: &Object<'_>, index: TmeIndex, role: Role) -> Self {
        Self {
            object: object.clone().unbind(),
            snapshot: PyTuple::empty(object.py()).unbind(),
            index,
            role,
        }
    }

    /// Runs no Python code. For a plugin's collection, it is the length at the last sync.
    fn length(&self, py: Python<'_>) -> usize {
        match self.index {
            TME_INDEX_LIST | TME_INDEX_DICT | TME_INDEX_SET => length_of(self.object.bind(py)),
            _ => self.snapshot.bind(py).len(),
        }
    }

    pub fn index(&self) -> TmeIndex {
        self.index
    }

    /// The sync functions get a copy, because they add to the table that the mirror is in.
    pub(super) fn copy(&self, py: Python<'_>) -> Self {
        Self {
            object: self.object.clone_ref(py),
            snapshot: self.snapshot.clone_ref(py),
            ..*self
        }
    }
}

#[derive(Default)]
pub struct Mirrors {
    pub(super) all: Vec<Mirror>,
    /// How many have been given their contents.
    pub(super) filled: usize,
    /// Only while changes are written.
    pub(super) index: Option<Box<Index>>,
}

impl Mirrors {
    #[inline]
    pub fn len(&self) -> usize {
        self.all.len()
    }

    #[inline]
    pub fn is_unused(&self) -> bool {
        self.all.capacity() == 0 && self.index.is_none()
    }

    pub fn get(&self, number: usize) -> Result<&Mirror> {
        self.all.get(number).ok_or_else(Error::malformed)
    }

    pub(super) fn add(&mut self, object: &Object<'_>, index: TmeIndex, role: Role) {
        self.all.push(Mirror::empty(object, index, role));
    }

    pub fn add_filled(&mut self, mirror: Mirror) {
        self.all.push(mirror);
        self.filled += 1;
    }

    pub fn truncate(&mut self, length: usize) {
        self.all.truncate(length);
        self.filled = self.all.len();
    }

    /// If the input was not read to its end, the operation did not run, and nothing has changed.
    pub fn drop_if_unfilled(&mut self) {
        if self.filled < self.len() {
            self.truncate(0);
        }
    }

    /// Stops following a mirror, and gives its snapshot.
    pub fn detach(&mut self, py: Python<'_>, number: usize) -> Py<PyTuple> {
        self.all[number].role = Role::Copy;
        self.all[number].snapshot.clone_ref(py)
    }

    pub fn any_is_passed(&self) -> bool {
        self.all.iter().any(|mirror| mirror.role == Role::Passed)
    }

    /// Their items, with a few for each mirror itself. It stops counting past the limit.
    pub fn size_up_to(&self, py: Python<'_>, limit: usize) -> usize {
        let mut sizes = self.all.iter().map(|it| 8 + it.length(py));
        (sizes.try_fold(0, |sum, size| Some(sum + size).filter(|sum| *sum <= limit)))
            .unwrap_or(usize::MAX)
    }

    pub fn snapshots(&self, py: Python<'_>) -> Vec<Py<PyTuple>> {
        (self.all.iter().map(|mirror| mirror.snapshot.clone_ref(py))).collect()
    }

    pub fn swap_snapshot(&mut self, number: usize, other: &mut Py<PyTuple>) -> Option<()> {
        std::mem::swap(&mut self.all.get_mut(number)?.snapshot, other);
        Some(())
    }
}

impl<'py> Crossing<'py> {
    /// Reads the contents of the collections that have been mentioned, and of those in them.
    #[inline(always)]
    pub fn fill_mirrors(&mut self) -> Result<()> {
        if self.mirrors.filled < self.mirrors.len() {
            self.fill_waiting()?;
        }
        Ok(())
    }

    fn fill_waiting(&mut self) -> Result<()> {
        while self.mirrors.filled < self.mirrors.len() {
            let number = self.mirrors.filled;
            let mut mirror = self.mirrors.get(number)?.copy(self.py);
            self.jy2py(&mut mirror)?;
            if mirror.role != Role::Copy {
                self.mirrors.all[number] = mirror;
            }
            self.mirrors.filled += 1;
        }
        Ok(())
    }

    /// Reads new contents for a mirror. False, and it is left alone, if Python has changed it too.
    ///
    /// The contents are built apart, so Python keeps the old ones if any of them cannot cross.
    pub fn refresh(&mut self, number: usize) -> Result<bool> {
        let py = self.py;
        let mirror = self.mirrors.get(number)?.copy(py);
        let object = mirror.object.bind(py);
        let py_init = self
            .entry_of(&mirror)?
            .sync
            .py_init
            .ok_or_else(Error::malformed)?;
        let mut staged = Mirror {
            object: py_init(self, Incoming::new(mirror.index))?.unbind(),
            ..mirror.copy(py)
        };
        self.jy2py(&mut staged)?;
        self.fill_mirrors()?;
        if self.runtime.plugins.has(mirror.index) {
            let collection = self.runtime.plugin_collection(mirror.index, object)?;
            let is_taken =
                collection.replace(mirror.snapshot.bind(py), staged.snapshot.bind(py))?;
            if is_taken {
                self.mirrors.all[number].snapshot = staged.snapshot;
            }
            return Ok(is_taken);
        }
        marking::in_one_step(object, || {
            if is_being_sorted(object) || self.py_check(&mirror)? {
                return Ok(false);
            }
            let fill = match object.is_instance_of::<PyList>() {
                true => intern!(py, "extend"),
                false => intern!(py, "update"),
            };
            object.call_method0(intern!(py, "clear"))?;
            object.call_method1(fill, (&staged.object,))?;
            self.mirrors.all[number].snapshot = staged.snapshot;
            Ok(true)
        })
    }

    pub(super) fn entry_of(&self, mirror: &Mirror) -> Result<&'static Entry> {
        self.runtime.registry.entry(mirror.index)
    }

    fn jy2py(&mut self, mirror: &mut Mirror) -> Result<()> {
        self.entry_of(mirror)?
            .sync
            .jy2py
            .ok_or_else(Error::malformed)?(self, mirror)
    }

    pub fn py_check(&mut self, mirror: &Mirror) -> Result<bool> {
        let py_check = self
            .entry_of(mirror)?
            .sync
            .py_check
            .ok_or_else(Error::malformed)?;
        Ok(mirror.role != Role::Copy && py_check(self, mirror)?)
    }
}

/// Explains a key that a mirror did not take. `added` is whether the mirror grew by it.
#[inline(always)]
pub fn require_distinct(key: &Object<'_>, added: PyResult<bool>) -> Result<()> {
    match added {
        Ok(true) => Ok(()),
        refused => explain_key(key, refused.err()),
    }
}

#[cold]
fn explain_key(key: &Object<'_>, error: Option<PyErr>) -> Result<()> {
    match error {
        None => Err(Error::conversion(format!(
            "Two keys that differ in Java are equal in Python, as 1, 1L and true are: {}.",
            key.repr()?
        ))),
        Some(error) if error.is_instance_of::<PyTypeError>(key.py()) => {
            Err(Error::conversion(format!(
                "Python cannot hash a key ({}). Use Py.tuple for a key with several parts.",
                error.value(key.py())
            )))
        }
        Some(error) => Err(error.into()),
    }
}
