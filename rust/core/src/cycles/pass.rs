//! One pass over the heap, and the use of the handles that it has marked.

#![expect(unsafe_code, reason = "Java is called while the heap is frozen")]

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use jynx_python::heap::{self, Frozen};
use pyo3::types::PyBytes;

use super::graph::Graph;
use super::scan::Scan;
use crate::java::{Host, upcall};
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
        let edges = PyBytes::new(py, bytemuck::cast_slice(graph.words()));
        let request = (edges, collect).into_pyobject(py)?;
        let dead = upcall(py, host, Upcall::Weaken, 0, request.as_slice())?;
        for number in dead.cast::<PyBytes>()?.as_bytes().as_chunks().0 {
            let object = graph.described(u32::from_ne_bytes(*number))?;
            heap.clear_weak_references(&object, &mut cleared);
        }
        Ok(Some(scan.followed))
    };
    // SAFETY: the closure runs no Python code, Java's handler calls none, and the only objects that it
    // frees are the request and the reply, which the scan has not seen.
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
    let request = PyBytes::new(py, bytemuck::cast_slice(handles)).into_any();
    upcall(py, host, Upcall::Strengthen, 0, &[request])?;
    for handle in handles {
        host.runtime.handles.mark(py, *handle, false);
    }
    Ok(())
}

/// Drops the objects of marked handles that were released. A finaliser may bring one back, so Java
/// first holds on to what they reach, and if Java cannot be told, leaking them is what is safe.
#[cold]
pub fn drop_marked(crossing: &Crossing<'_>, released: Vec<(u64, Object<'_>)>) {
    // One upcall for the batch: each gives up the GIL, and busy threads would outrun the reaper.
    let handles: Vec<u64> = released.iter().map(|(handle, _)| *handle).collect();
    if strengthen(crossing.py, crossing.host, &handles).is_err() {
        std::mem::forget(released);
    }
}
