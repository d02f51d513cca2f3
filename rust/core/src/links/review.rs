//! Finds the linked mirrors that Python has changed, and chooses how each of the rest is watched.

use std::time::{Duration, Instant};

use jynx_python::seen::{Seen, is_being_sorted, length_of};
use jynx_python::{heap, marking};
use pyo3::intern;
use pyo3::types::PyTuple;

use super::journal::{self, Journal, Part};
use super::scopes::Watched;
use super::table::{self, State, Table, address_of};
use super::{KEPT, NO_SCOPE, calls};
use crate::context::Context;
use crate::java::Host;
use crate::package;
use crate::prelude::*;

/// The words that every operation may spend on comparing kept mirrors: about 200 ns.
const COMPARED_WORDS: usize = 1536;
/// What a probe costs before it reads any item.
const PROBE_WORDS: usize = 24;
/// From this length a mirror is worth a probe even among many, if the probe reads no items.
const LARGE: usize = 256;
/// A mirror of this length is worth a journal, once it has been changed that often.
const BUSY: (usize, u32) = (1024, 8);
/// How long a change may be left to an operation that seems to be making it.
const PATIENCE: Duration = Duration::from_secs(1);

/// Has the next operation compare this mirror with its snapshot.
pub(super) fn suspect(object: &Object<'_>) {
    flag(object, |_| false);
}

/// What a marking collection's methods call for an edit that a journal may be able to note.
#[pyfunction]
pub(super) fn note_change(collection: &Object<'_>, key: &Object<'_>) {
    if marking::is_marking(collection) {
        flag(collection, |journal| journal.note(collection, key));
    }
}

/// Has the next operation look at this mirror. Its journal ends unless `goes_on`.
fn flag(object: &Object<'_>, goes_on: impl FnOnce(&mut Journal) -> bool) {
    let check = |link: &mut table::Link| {
        if !link.journal.as_mut().is_some_and(goes_on) {
            link.journal = None;
            marking::stop(object);
        }
        link.state.scope
    };
    if let Some(host) = table::with_link(object, |link| link.state.host) {
        host.links.with(object.py(), |watched| {
            if let Some(scope) = table::with_link(object, check) {
                watched.scope(scope).put(object, Seen::Nothing, 0);
            }
        });
    }
}

pub(super) fn unlink(host: &Host, object: &Object<'_>) {
    let link = host.links.with(object.py(), |watched| {
        let link = table::remove(object.py(), address_of(object))?;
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
    let cost = PROBE_WORDS + Seen::words_in(object);
    if state.scope != KEPT || !marking::can_mark(object) {
        return (Watch::Compare, cost);
    }
    let room = COMPARED_WORDS.saturating_sub(watched.scope(KEPT).cost_without(object));
    let is_large = length_of(object) >= LARGE;
    let is_busy = length_of(object) >= BUSY.0 && state.version >= BUSY.1;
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
    marking::install::<Table>(py, |types| {
        let module = package::import(intern!(py, "jynx._marking"))?;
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
    let (py, scopes) = (object.py(), &crossing.host.links);
    let Some(state) = table::with_link(object, |link| link.state) else {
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
        match journal::changed_part(object, &state)?.filter(|_| !is_dropped) {
            Some((part, _)) if length_of(part.mirror.object.bind(py)) > 0 => {
                flag(object, |_| true);
                return Ok(Finding::PartChanged(part, state));
            }
            Some((_, notes)) => return rest(seen, Some(notes)),
            None => {}
        }
    }
    // The watch begins before the comparison, so that no change falls between the two.
    let seen = scopes.with(py, |_| {
        table::with_link(object, |link| link.journal = None);
        if watch == Watch::Compare {
            marking::stop(object);
            return Seen::of(object);
        }
        table::with_link(object, |_| marking::start(object));
        Seen::at_a_glance(object)
    });
    let Some((mirror, state)) = table::mirror_of(object) else {
        return Ok(Finding::Unchanged);
    };
    let is_changed = crossing.py_check(&mirror);
    if !matches!(is_changed, Ok(false)) || is_being_sorted(object) {
        suspect(object);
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
    state.host.links.with(object.py(), |watched| {
        let is_as_read = table::with_link(object, |link| {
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

/// A change that was there before an operation began, while others were running.
struct Earlier<'py> {
    object: Object<'py>,
    seen: Seen,
    _items: Object<'py>,
}

/// One operation's look at the links.
pub struct Visit<'py> {
    py: Python<'py>,
    host: &'static Host,
    scope: u32,
    is_counted: bool,
    outer_calls: calls::Progress,
    earlier: Option<Box<[Earlier<'py>]>>,
}

impl<'py> Visit<'py> {
    /// With `takes_all`, it leaves no change to another operation.
    #[inline(always)]
    pub fn begin(
        py: Python<'py>,
        host: &'static Host,
        scope: u32,
        is_outermost: bool,
        takes_all: bool,
    ) -> Self {
        let visitors = host.links.with(py, |watched| {
            watched.visitors += usize::from(is_outermost);
            watched.visitors
        });
        let is_among_others = visitors > 1 && !takes_all && scope != NO_SCOPE;
        Self {
            py,
            host,
            scope,
            is_counted: is_outermost,
            outer_calls: calls::begin(scope),
            earlier: is_among_others.then(|| Self::earlier_changes(py, host, scope)),
        }
    }

    #[cold]
    fn earlier_changes(py: Python<'py>, host: &Host, scope: u32) -> Box<[Earlier<'py>]> {
        let suspects = host.links.with(py, |watched| watched.suspects(py, scope));
        // An edit in a journal is whole.
        let may_be_half_done =
            |object: &Object<'_>| heap::reference_count(object) > 2 && !marking::is_marking(object);
        let note = |object: Object<'py>| {
            Some(Earlier {
                seen: Seen::of(&object),
                _items: object.call_method0(intern!(py, "copy")).ok()?,
                object,
            })
        };
        (suspects.into_iter().filter(may_be_half_done))
            .filter_map(note)
            .collect()
    }

    /// Whether the operation can end without a word about links.
    #[inline(always)]
    pub fn finds_nothing(&self) -> bool {
        let (py, scope) = (self.py, self.scope);
        scope == NO_SCOPE
            || (self.host.links).with(
                py,
                #[inline(always)]
                |watched| watched.is_quiet(py, scope),
            )
    }

    /// Writes the numbers of the roots that have ended. Then writes the version, the stub and the
    /// part's positions of each link that has changed, and adds it to the crossing's mirrors.
    pub fn write_findings(&self, crossing: &mut Crossing<'py>) -> Result<()> {
        let (py, scopes) = (self.py, &self.host.links);
        let mut changed = Vec::new();
        let mut must_look = self.scope != NO_SCOPE;
        while std::mem::take(&mut must_look) {
            changed.clear();
            for object in scopes.with(py, |watched| watched.suspects(py, self.scope)) {
                match review(crossing, &object)? {
                    Finding::Changed(mirror, state) if !self.leaves(&object, &state) => {
                        changed.push((object, mirror, state.version, None));
                    }
                    Finding::PartChanged(part, state) => {
                        changed.push((object, part.mirror, state.version, Some(part.positions)));
                    }
                    Finding::Dropped => must_look = true,
                    _ => {}
                }
            }
        }
        let ended = scopes.with(py, |watched| watched.take_unbound_roots(py, self.scope));
        scopes.count(-(ended.len() as isize));
        crossing.frame.put(ended.len() as u32)?;
        (ended.iter()).try_for_each(|root| crossing.frame.put(root.id))?;
        drop(ended);
        for (object, mirror, version, positions) in changed {
            if let Some(stub) = table::stub_of(&object, self.host) {
                crossing.frame.put(version)?;
                crossing.write(&stub, Want::Value)?;
                (crossing.frame).put(positions.as_ref().map_or(-1, |all| all.len() as i32))?;
                (positions.iter().flatten()).try_for_each(|at| crossing.frame.put(*at as u32))?;
                crossing.mirrors.add_filled(mirror);
            }
        }
        Ok(crossing.frame.put(-1_i32)?)
    }

    /// Whether the change is another thread's, which may be half-done, and which that thread's
    /// operation will take as it ends.
    fn leaves(&self, object: &Object<'_>, state: &State) -> bool {
        let is_earlier =
            |earlier: &Earlier<'_>| earlier.object.is(object) && earlier.seen.is_current(object);
        // No operation ends when one of Python's own threads has finished with a kept mirror.
        self.earlier.iter().flatten().any(is_earlier)
            && self
                .host
                .links
                .with(self.py, |watched| watched.visitors > 1)
            && (state.scope != KEPT || !has_own_threads(self.py))
            && table::with_link(object, |link| {
                (link.state.left_since.get_or_insert_with(Instant::now)).elapsed() < PATIENCE
            }) == Some(true)
    }
}

impl Drop for Visit<'_> {
    #[inline]
    fn drop(&mut self) {
        calls::end(self.outer_calls);
        if self.is_counted {
            self.host
                .links
                .with(self.py, |watched| watched.visitors -= 1);
        }
    }
}

fn has_own_threads(py: Python<'_>) -> bool {
    let count = package::import(intern!(py, "_thread")).and_then(|it| it.call_method0("_count"));
    !count.is_ok_and(|count| count.is_truthy().is_ok_and(|is_any| !is_any))
}

/// Finds what C code has changed in marking mirrors, for the next operation to write back. It takes
/// a hundredth of the time at most.
pub fn audit(crossing: &mut Crossing<'_>) -> Result<()> {
    static NEXT: jynx_python::Locked<Option<Instant>> = jynx_python::Locked::new(None);
    let (py, host, start) = (crossing.py, crossing.host, Instant::now());
    let is_due = NEXT.with(py, |next| next.is_none_or(|next| next <= start));
    if !is_due || !host.links.are_in_use() {
        return Ok(());
    }
    for object in table::objects(py, |state| state.host.id == host.id && state.scope == KEPT) {
        if !marking::is_marking(&object) {
            review(crossing, &object)?;
        } else if let Some((mirror, _)) = table::mirror_of(&object)
            && crossing.py_check(&mirror)?
        {
            suspect(&object);
        }
    }
    NEXT.with(py, |next| *next = Some(start + 100 * start.elapsed()));
    Ok(())
}

/// Runs a collection. A probe would keep its mirror alive, so meanwhile the kept ones have none.
pub fn while_collectable<'py, R>(
    crossing: &mut Crossing<'py>,
    collect: impl FnOnce(&mut Crossing<'py>) -> Result<R>,
) -> Result<R> {
    let py = crossing.py;
    let mut addresses = Vec::new();
    for object in crossing
        .host
        .links
        .with(py, |watched| watched.scope(KEPT).objects(py))
    {
        addresses.push(address_of(&object));
        review_with(crossing, &object, |_, _, _| (Watch::Mark, 0))?;
    }
    let outcome = collect(crossing);
    (addresses
        .into_iter()
        .filter_map(|it| table::object_at(py, it)))
    .for_each(|it| suspect(&it));
    outcome
}

/// `gc.collect()`, for Java.
#[pyfunction]
pub(super) fn collect_garbage(py: Python<'_>) -> Result<()> {
    let context = Context::new(Context::calling_host().ok_or_else(Error::malformed)?, false)?;
    while_collectable(&mut Crossing::new(py, &context), |_| {
        package::import(intern!(py, "gc"))?.call_method0("collect")?;
        Ok(())
    })
}
