//! Finds the linked mirrors that Python has changed, and chooses how each of the rest is watched.

use std::time::Instant;

use jynx_python::seen::{Seen, is_being_sorted, length_of};
use jynx_python::{heap, marking};
use pyo3::intern;
use pyo3::types::PyTuple;

use super::KEPT;
use super::journal::{self, Journal, Part};
use super::native::LinkKeeper;
use super::scopes::Watched;
use super::table::{self, State, Table, address_of};
use crate::java::Host;
use crate::modules;
use crate::prelude::*;

/// The words that every operation may spend on comparing kept mirrors: about 200 ns.
const COMPARED_WORDS: usize = 1536;
/// What a probe costs before it reads any item.
const PROBE_WORDS: usize = 24;
/// From this length a mirror is worth a probe even among many, if the probe reads no items.
const LARGE: usize = 256;
/// A mirror of this length is worth a journal, once it has had [`BUSY_VERSION`] changes.
const BUSY_LENGTH: usize = 1024;
const BUSY_VERSION: u32 = 8;

/// Has the next operation compare this mirror with its snapshot.
pub(super) fn suspect(table: &Table, object: &Object<'_>) {
    flag(table, object, |_| false);
}

/// Has the next operation look at this mirror. Its journal ends unless `goes_on`.
pub(super) fn flag(table: &Table, object: &Object<'_>, goes_on: impl FnOnce(&mut Journal) -> bool) {
    let check = |link: &mut table::Link| {
        if !link.journal.as_mut().is_some_and(goes_on) {
            link.journal = None;
            marking::stop(object);
        }
        link.state.scope
    };
    if let Some(host) = table.with_link(object, |link| link.state.host) {
        host.links.with(object.py(), |watched| {
            if let Some(scope) = table.with_link(object, check) {
                watched.scope(scope).put(object, Seen::Nothing, 0);
            }
        });
    }
}

pub(super) fn unlink(host: &Host, object: &Object<'_>) {
    let table = &host.runtime.links;
    let link = host.links.with(object.py(), |watched| {
        let link = table.remove(object.py(), address_of(object))?;
        marking::stop(object);
        watched.scope(link.state.scope).remove(object);
        watched.forget_if_empty(link.state.scope);
        Some(link)
    });
    drop(link);
}

#[derive(Clone, Copy, PartialEq)]
enum Watch {
    Compare,
    Mark,
    /// A method that was bound while the mirror was exact does not mark it.
    MarkAndMeasure,
}

fn choose(watched: &mut Watched, object: &Object<'_>, state: &State) -> (Watch, usize) {
    if state.is_plugins() {
        let length = state.host.runtime.links.length_of(object);
        return (Watch::Compare, PROBE_WORDS + length);
    }
    let cost = PROBE_WORDS + Seen::words_in(object);
    if state.scope != KEPT || !marking::can_mark(object) {
        return (Watch::Compare, cost);
    }
    let room = COMPARED_WORDS.saturating_sub(watched.scope(KEPT).cost_without(object));
    let is_large = length_of(object) >= LARGE;
    let is_busy = length_of(object) >= BUSY_LENGTH && state.version >= BUSY_VERSION;
    if cost <= room && !is_busy && (is_large || !state.is_in_crowd) {
        (Watch::Compare, cost)
    } else if PROBE_WORDS <= room && is_large {
        (Watch::MarkAndMeasure, PROBE_WORDS)
    } else {
        (Watch::Mark, 0)
    }
}

fn install_marking(py: Python<'_>) -> PyResult<()> {
    if marking::is_installed() {
        return Ok(());
    }
    marking::install::<LinkKeeper>(py, |types| {
        let module = modules::import(intern!(py, "jynx._marking"))?;
        module
            .call_method1("finish", PyTuple::new(py, types)?)
            .map(drop)
    })
}

pub(super) enum Finding {
    Changed(Mirror, State),
    PartChanged(Part, State),
    Unchanged,
    /// Python had let go of it, and so perhaps of others that were in it.
    Dropped,
}

/// The caller must hold exactly one reference to the mirror.
pub(super) fn review(crossing: &mut Crossing<'_>, object: &Object<'_>) -> Result<Finding> {
    review_with(crossing, object, choose)
}

fn review_with(
    crossing: &mut Crossing<'_>,
    object: &Object<'_>,
    choose: impl FnOnce(&mut Watched, &Object<'_>, &State) -> (Watch, usize),
) -> Result<Finding> {
    let table = &crossing.runtime.links;
    let (py, scopes) = (object.py(), &crossing.host.links);
    let Some(state) = table.with_link(object, |link| link.state) else {
        return Ok(Finding::Unchanged);
    };
    let ((watch, cost), is_dropped) = scopes.with(py, |watched| {
        // Its probe and the caller.
        let is_dropped = watched.scope(KEPT).has(object) && heap::reference_count(object) == 2;
        (choose(watched, object, &state), is_dropped)
    });
    let rest = |seen, notes| rest(object, &state, (watch, cost), seen, notes);
    if watch != Watch::Compare {
        install_marking(py)?;
        let seen = Seen::at_a_glance(object);
        match journal::changed_part(table, object, &state)?.filter(|_| !is_dropped) {
            Some((part, _)) if length_of(part.mirror.object.bind(py)) > 0 => {
                flag(table, object, |_| true);
                return Ok(Finding::PartChanged(part, state));
            }
            Some((_, notes)) => return rest(seen, Some(notes)),
            None => {}
        }
    }
    // The watch begins before the comparison, so that no change falls between the two.
    let seen = scopes.with(py, |_| {
        table.with_link(object, |link| link.journal = None);
        if state.is_plugins() {
            return Seen::Nothing;
        } else if watch == Watch::Compare {
            marking::stop(object);
            return Seen::of(object);
        }
        table.with_link(object, |_| marking::start(object));
        Seen::at_a_glance(object)
    });
    let Some((mirror, state)) = table.mirror_of(object) else {
        return Ok(Finding::Unchanged);
    };
    let is_changed = crossing.py_check(&mirror);
    if is_dropped && is_changed.is_err() {
        // Nothing could mend it now, and every later operation would fail.
        unlink(state.host, object);
    }
    if !matches!(is_changed, Ok(false)) || is_being_sorted(object) {
        suspect(table, object);
        return Ok(match is_changed? && !is_being_sorted(object) {
            true => Finding::Changed(mirror, state),
            false => Finding::Unchanged,
        });
    }
    if is_dropped {
        unlink(state.host, object);
        return Ok(Finding::Dropped);
    }
    rest(seen, None)
}

/// Leaves a mirror that agrees with its snapshot to its watch, unless anything has happened since it
/// had that state, and its journal that many notes.
fn rest(
    object: &Object<'_>,
    state: &State,
    (watch, cost): (Watch, usize),
    seen: Seen,
    notes: Option<usize>,
) -> Result<Finding> {
    let table = &state.host.runtime.links;
    state.host.links.with(object.py(), |watched| {
        let is_as_read = table.with_link(object, |link| {
            link.state.left_since = None;
            let is_as_read = (link.state.version, link.state.scope) == (state.version, state.scope)
                && link.journal.as_ref().map(|journal| journal.notes) == notes
                && marking::is_marking(object) == (watch != Watch::Compare);
            if is_as_read && watch != Watch::Compare {
                link.journal = Some(Journal::since(link.snapshot.bind(object.py())));
            }
            is_as_read
        });
        match watch {
            _ if is_as_read != Some(true) => {}
            Watch::Mark => watched.scope(state.scope).remove(object),
            _ => watched.scope(state.scope).put(object, seen, cost),
        }
    });
    Ok(Finding::Unchanged)
}

/// Finds what C code has changed in marking mirrors, for the next operation to write back. It takes
/// a hundredth of the time at most.
pub fn audit(crossing: &mut Crossing<'_>) -> Result<()> {
    let (py, host, start) = (crossing.py, crossing.host, Instant::now());
    let next = host.links.with(py, |watched| watched.next_audit);
    let is_due = next.is_none_or(|next| next <= start);
    if !is_due || !host.links.are_in_use() {
        return Ok(());
    }
    let table = &crossing.runtime.links;
    for object in table.objects(py, |state| state.host.id == host.id && state.scope == KEPT) {
        if !marking::is_marking(&object) {
            review(crossing, &object)?;
        } else if let Some((mirror, _)) = table.mirror_of(&object)
            && crossing.py_check(&mirror)?
        {
            suspect(table, &object);
        }
    }
    let next = Some(start + 100 * start.elapsed());
    host.links.with(py, |watched| watched.next_audit = next);
    Ok(())
}

/// Runs a collection. A probe would keep its mirror alive, so meanwhile the kept ones have none.
pub fn while_collectable<'py, R>(
    crossing: &mut Crossing<'py>,
    collect: impl FnOnce(&mut Crossing<'py>) -> Result<R>,
) -> Result<R> {
    let py = crossing.py;
    let table = &crossing.runtime.links;
    let mut addresses = Vec::new();
    let scopes = &crossing.host.links;
    for object in scopes.with(py, |watched| watched.scope(KEPT).objects(py)) {
        addresses.push(address_of(&object));
        review_with(crossing, &object, |_, _, _| (Watch::Mark, 0))?;
    }
    let outcome = collect(crossing);
    for address in addresses {
        table
            .object_at(py, address)
            .inspect(|survivor| suspect(table, survivor));
    }
    outcome
}
