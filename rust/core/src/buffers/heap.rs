//! The copies through which heap arrays export the buffer protocol.
//!
//! A copy is attached to its array until its last view is dropped, or until the call from Java in
//! which it was made returns. Python's changes are written back at that moment. Views that a thread
//! takes of one array meanwhile share one copy, so they see each other's changes.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use jynx_python::exception::finalise;
use pyo3::exceptions::PyMemoryError;
use pyo3::sync::MutexExt;
use rustc_hash::FxHashMap;

use super::changes::{are_equal, room_for};
use crate::java::ask;
use crate::prelude::*;
use crate::wire::{ArraySync, Upcall};

/// Counts exports, so that a call can tell at no cost that it made none.
static CLOCK: AtomicU64 = AtomicU64::new(0);

thread_local! {
    /// By the address of the array's stub.
    static ATTACHED: RefCell<FxHashMap<usize, Attached>> = RefCell::default();
}

struct Attached {
    copy: Weak<HeapCopy>,
    /// Outlives the copy, so that a call can wait for a write-back that another thread has begun.
    link: Arc<Link>,
    made: u64,
    last_used: u64,
}

struct Link {
    /// None once detached, which is before the memory is freed.
    stub: Mutex<Option<Py<PyAny>>>,
    address: usize,
    bytes: usize,
}

impl Link {
    fn sync(&self, py: Python<'_>, step: ArraySync, detach: bool) -> Result<()> {
        let mut guard = (self.stub.lock_py_attached(py)).unwrap_or_else(PoisonError::into_inner);
        let Some(stub) = guard.as_ref().map(|stub| stub.bind(py).clone()) else {
            return Ok(());
        };
        if detach {
            *guard = None;
        }
        let copy = std::ptr::with_exposed_provenance::<u8>(self.address);
        // SAFETY: the link was attached, and the memory's owner waits for this lock to free it.
        if step == ArraySync::Store && unsafe { are_equal(copy, copy.add(self.bytes), self.bytes) }
        {
            return Ok(());
        }
        let operands = (stub, self.address, step as u8).into_pyobject(py)?;
        ask(Upcall::SyncArray as usize, &operands).map(drop)
    }
}

pub struct HeapCopy {
    link: Arc<Link>,
    key: usize,
    /// Its spare room holds the copy, and then the snapshot.
    _memory: Vec<u64>,
}

impl HeapCopy {
    /// An up-to-date copy of an array that has this many bytes.
    pub fn of(stub: &Object<'_>, bytes: usize) -> Result<Arc<Self>> {
        let (py, key) = (stub.py(), stub.as_ptr().addr());
        let now = CLOCK.fetch_add(1, Ordering::Relaxed);
        let earlier = forget(key, None);
        let shared = (earlier.as_ref()).and_then(|it| Some((it.copy.upgrade()?, it.made)));
        let (copy, made, synced) = match shared {
            Some((copy, made)) => {
                let synced = copy.link.sync(py, ArraySync::Exchange, false);
                (copy, made, synced)
            }
            None => {
                if let Some(earlier) = earlier {
                    earlier.link.sync(py, ArraySync::Store, true)?;
                }
                (Self::load(stub, bytes)?, now, Ok(()))
            }
        };
        let attached = Attached {
            copy: Arc::downgrade(&copy),
            link: copy.link.clone(),
            made,
            last_used: now,
        };
        let _ = ATTACHED.try_with(|all| all.borrow_mut().insert(key, attached));
        synced.map(|()| copy)
    }

    fn load(stub: &Object<'_>, bytes: usize) -> Result<Arc<Self>> {
        let no_room = || PyMemoryError::new_err("There is no memory for a copy of the array.");
        let mut memory = room_for(2 * bytes).ok_or_else(no_room)?;
        let link = Arc::new(Link {
            stub: Mutex::new(Some(stub.clone().unbind())),
            address: memory.as_mut_ptr().expose_provenance(),
            bytes,
        });
        link.sync(stub.py(), ArraySync::Load, false)?;
        Ok(Arc::new(Self {
            link,
            key: stub.as_ptr().addr(),
            _memory: memory,
        }))
    }

    pub fn address(&self) -> usize {
        self.link.address
    }
}

impl Drop for HeapCopy {
    fn drop(&mut self) {
        forget(self.key, Some(&self.link));
        finalise(|py| Ok(self.link.sync(py, ArraySync::Store, true)?));
    }
}

/// Takes an array's entry out of this thread's table, unless it is for another link than `only`.
fn forget(key: usize, only: Option<&Arc<Link>>) -> Option<Attached> {
    let taken = ATTACHED.try_with(|all| {
        let mut all = all.borrow_mut();
        let link = &all.get(&key)?.link;
        only.is_none_or(|only| Arc::ptr_eq(only, link))
            .then(|| all.remove(&key))?
    });
    taken.ok().flatten()
}

/// Runs a call from Java, and then writes back what it changed in copies, even if it failed.
#[inline(always)]
pub fn writing_back<T>(py: Python<'_>, call: impl FnOnce() -> Result<T>) -> Result<T> {
    let start = CLOCK.load(Ordering::Relaxed);
    let outcome = call();
    if CLOCK.load(Ordering::Relaxed) != start {
        write_back(py, start)?;
    }
    outcome
}

/// A copy that an outer call made stays attached for that call.
#[cold]
fn write_back(py: Python<'_>, start: u64) -> Result<()> {
    let mut used = Vec::new();
    let _ = ATTACHED.try_with(|all| {
        all.borrow_mut().retain(|_, it| {
            if it.last_used >= start {
                // The copy is held, so that no collection frees it while its link is locked.
                used.push((it.link.clone(), it.made >= start, it.copy.upgrade()));
            }
            it.made < start
        });
    });
    let outcomes = used
        .iter()
        .map(|(link, detach, _)| link.sync(py, ArraySync::Store, *detach));
    outcomes.collect::<Vec<_>>().into_iter().collect()
}
