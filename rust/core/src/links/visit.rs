//! The look that each operation takes at the links, and what it leaves to other threads.

use std::time::{Duration, Instant};

use jynx_python::seen::Seen;
use jynx_python::{heap, marking};
use pyo3::intern;
use pyo3::types::PyTuple;

use super::review::{Finding, review};
use super::table::State;
use super::{KEPT, NO_SCOPE, calls};
use crate::java::Host;
use crate::modules;
use crate::prelude::*;

/// How long a change may be left to an operation that seems to be making it.
const PATIENCE: Duration = Duration::from_secs(1);

/// A change that was there before an operation began, while others were running.
struct Earlier<'py> {
    object: Object<'py>,
    was: Was<'py>,
}

enum Was<'py> {
    /// With a copy that keeps the items alive.
    Probed { seen: Seen, _items: Object<'py> },
    /// The items of a plugin's collection.
    Listed(Bound<'py, PyTuple>),
}

impl<'py> Earlier<'py> {
    fn of(host: &Host, object: Object<'py>) -> Option<Self> {
        let state = host.runtime.links.with_link(&object, |link| link.state)?;
        let was = if state.is_plugins() {
            let collection = host.runtime.plugin_collection(state.index, &object);
            Was::Listed(collection.ok()?.items().ok()?)
        } else {
            Was::Probed {
                seen: Seen::of(&object),
                _items: object.call_method0(intern!(object.py(), "copy")).ok()?,
            }
        };
        Some(Self { object, was })
    }

    fn is_current(&self, state: &State) -> bool {
        match &self.was {
            Was::Probed { seen, .. } => seen.is_current(&self.object),
            Was::Listed(items) => (state.host.runtime)
                .plugin_collection(state.index, &self.object)
                .and_then(|collection| collection.differs_from(items))
                .is_ok_and(|differs| !differs),
        }
    }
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
        (suspects.into_iter().filter(may_be_half_done))
            .filter_map(|object| Earlier::of(host, object))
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
            if let Some(stub) = self.host.runtime.links.stub_of(&object, self.host) {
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
            |earlier: &Earlier<'_>| earlier.object.is(object) && earlier.is_current(state);
        // No operation ends when one of Python's own threads has finished with a kept mirror.
        self.earlier.iter().flatten().any(is_earlier)
            && self
                .host
                .links
                .with(self.py, |watched| watched.visitors > 1)
            && (state.scope != KEPT || !has_own_threads(self.py))
            && self.host.runtime.links.with_link(object, |link| {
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
    let count = modules::import(intern!(py, "_thread")).and_then(|it| it.call_method0("_count"));
    !count.is_ok_and(|count| count.is_truthy().is_ok_and(|is_any| !is_any))
}
