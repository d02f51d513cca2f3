//! Tells which namespace a thread that Python started is working for.

use std::cell::Cell;

use jynx_python::frames;
use pyo3::intern;
use pyo3::types::PyDict;

use super::Host;
use crate::prelude::*;

/// A namespace's host and number.
type Owner = (u32, i64);

thread_local! {
    /// `None` until the thread's whole stack has been searched.
    static LAST_OWNER: Cell<Option<Option<Owner>>> = const { Cell::new(None) };
}

/// The namespace of the running code. For a module's code it is the one that this thread last
/// worked for. Zero if there is none.
#[inline(never)]
pub fn running_namespace(py: Python<'_>, host: &Host) -> i64 {
    let owner = (frames::running_globals(py).and_then(|globals| owner_of(&globals)))
        .or_else(|| LAST_OWNER.get().unwrap_or_else(|| search_stack(py)));
    LAST_OWNER.set(Some(owner));
    (owner.filter(|(id, _)| *id == host.id)).map_or(0, |(_, number)| number)
}

fn owner_of(globals: &Bound<'_, PyDict>) -> Option<Owner> {
    let owner = globals.get_item(intern!(globals.py(), "__jynx__")).ok()??;
    owner.extract().ok()
}

#[cold]
fn search_stack(py: Python<'_>) -> Option<Owner> {
    let mut frame = frames::running(py)?;
    loop {
        let globals = frame.getattr(intern!(py, "f_globals")).ok()?;
        if let Some(owner) = owner_of(globals.cast().ok()?) {
            return Some(owner);
        }
        frame = frame.getattr(intern!(py, "f_back")).ok()?;
    }
}
