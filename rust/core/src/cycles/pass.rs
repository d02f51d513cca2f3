//! One pass over the heap, and the use of the handles that it has marked.

#![expect(unsafe_code, reason = "Java is called while the heap is frozen")]

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use jynx_python::heap::{self, Frozen};
use pyo3::types::PyBytes;

use super::graph::Graph;
use super::scan::Scan;
use super::scratch::{List, list};
use crate::java::{Host, upcall_with_bytes};
use crate::prelude::*;
use crate::wire::Upcall;

/// Runs a pass. With `collect`, Java also collects its heap before any Python code can run, which
/// is the only safe way to free what a weak reference could bring back.
///
/// Returns how many references it followed. If there are more than `limit`, it changes nothing.
pub fn pass(crossing: &mut Crossing<'_>, collect: bool, limit: usize) -> Result<Option<usize>> {
    let (py, host) = (crossing.py, crossing.host);
    let (mut cleared, mut marked, start) = (Vec::new(), 0, Instant::now());
    let weaken = |heap: &Frozen<'_>| {
        let Some(scan) = Scan::from_handles(heap, host, limit) else {
            return Ok(None);
        };
        let graph = Graph::of(&scan);
        for handle in graph.handles() {
            host.runtime.handles.mark(py, handle, true);
            marked += 1;
        }
        let words = bytemuck::cast_slice(graph.words());
        let dead = upcall_with_bytes(py, host, Upcall::Weaken, collect.into(), words)?;
        for number in dead.cast::<PyBytes>()?.as_bytes().as_chunks().0 {
            let object = graph.described(u32::from_ne_bytes(*number))?;
            heap.clear_weak_references(&object, &mut cleared);
        }
        Ok(Some(scan.followed))
    };
    // SAFETY: the closure runs no Python code, Java's handler calls none, and the only object that it
    // frees is the reply, which the scan has not seen.
    let run = || unsafe { heap::frozen(py, weaken) };
    let outcome = catch_unwind(AssertUnwindSafe(run));
    let millis = start.elapsed().as_millis();
    cleared
        .into_iter()
        .for_each(|reference| reference.notify(py));
    let followed = outcome.unwrap_or_else(|panic| Err(Error::from_panic(&*panic)))?;
    if let Some(references) = followed {
        tracing::debug!(
            references,
            handles = marked,
            "searched for cycles in {millis} ms"
        );
    }
    Ok(followed)
}

/// Has Java hold on to what marked handles reach. The caller holds their objects, so no pass can
/// mark them again meanwhile.
#[cold]
pub fn strengthen(py: Python<'_>, host: &'static Host, handles: &[u64]) -> Result<()> {
    upcall_with_bytes(
        py,
        host,
        Upcall::Strengthen,
        0,
        bytemuck::cast_slice(handles),
    )?;
    for handle in handles {
        host.runtime.handles.mark(py, *handle, false);
    }
    Ok(())
}

/// Marked handles that were released, and their objects.
pub struct Released<'py> {
    handles: List<u64>,
    objects: List<Object<'py>>,
}

impl<'py> Released<'py> {
    pub fn new() -> Self {
        Self {
            handles: list([]),
            objects: list([]),
        }
    }

    pub fn add(&mut self, handle: u64, object: Object<'py>) {
        self.handles.push(handle);
        self.objects.push(object);
    }

    /// A finaliser may bring an object back, so Java first holds on to what they reach. If Java
    /// cannot be told, leaking them is what is safe.
    pub fn drop_all(self, py: Python<'_>, host: &'static Host) {
        // One upcall for the batch: each gives up the GIL, and busy threads would outrun the reaper.
        if !self.handles.is_empty() && strengthen(py, host, &self.handles).is_err() {
            std::mem::forget(self.objects);
        }
    }
}
