//! Keeps mirrors in step around a call from Python into Java, which may use their originals.
//!
//! That takes time in proportion to their size. So it is done around every call only while they are
//! small, and otherwise around the first few calls and then ever more rarely.

use std::cell::{Cell, RefCell};
use std::mem;

use jynx_python::thread;
use pyo3::types::PyTuple;

use super::NO_SCOPE;
use crate::context::Context;
use crate::crossing::Mirrors;
use crate::java::{Host, upcall};
use crate::prelude::*;
use crate::wire::{Op, STEP_BITS, Status, Synchronise, Upcall};

/// In items, where each collection counts as a few more.
const SMALL: usize = 500;
const FIRST_CALLS: u32 = 8;

/// The mirrors of a running operation's arguments.
struct Lent {
    host: u32,
    /// Which of the thread's open operations it is, as Java counts them.
    depth: u32,
    mirrors: Mirrors,
    /// The snapshots from before Java was last given changes.
    previous: Vec<Py<PyTuple>>,
    calls: u32,
}

/// The scope of the running operation, and how many calls it has made.
#[derive(Clone, Copy)]
pub(super) struct Progress(u32, u32);

thread_local! {
    static LENT: RefCell<Vec<Lent>> = const { RefCell::new(Vec::new()) };
    /// It has no destructor, which makes it faster to read.
    static IS_LENDING: Cell<bool> = const { Cell::new(false) };
    static PROGRESS: Cell<Progress> = const { Cell::new(Progress(super::KEPT, 0)) };
}

#[inline]
pub(super) fn begin(scope: u32) -> Progress {
    PROGRESS.replace(Progress(scope, 0))
}

#[inline]
pub(super) fn end(outer: Progress) {
    PROGRESS.set(outer);
}

/// Runs `action` while calls into Java can find the crossing's mirrors.
#[inline(never)]
pub fn lending<R>(crossing: &mut Crossing<'_>, depth: u32, action: impl FnOnce() -> R) -> R {
    /// Takes the mirrors back even if the action panics.
    struct Loan<'a>(&'a mut Mirrors, bool);

    impl Drop for Loan<'_> {
        fn drop(&mut self) {
            IS_LENDING.set(self.1);
            if let Some(lent) = LENT.with_borrow_mut(Vec::pop) {
                *self.0 = lent.mirrors;
            }
        }
    }

    // With greenlets, only outermost operations are sure to end in order.
    if !crossing.mirrors.any_is_passed() || (depth > 1 && thread::greenlets_are_expected()) {
        return action();
    }
    let lent = Lent {
        host: crossing.host.id,
        depth,
        mirrors: mem::take(&mut crossing.mirrors),
        previous: Vec::new(),
        calls: 0,
    };
    LENT.with_borrow_mut(|all| all.push(lent));
    let _loan = Loan(&mut crossing.mirrors, IS_LENDING.replace(true));
    action()
}

/// `action` must not run Python code.
fn with_lent<R>(host: &Host, action: impl FnOnce(&mut Lent) -> R) -> Option<R> {
    LENT.with_borrow_mut(|all| {
        all.last_mut()
            .filter(|lent| lent.host == host.id)
            .map(action)
    })
}

/// Runs `action` with the lent mirrors as the crossing's own.
fn borrowing<'py, R>(
    crossing: &mut Crossing<'py>,
    action: impl FnOnce(&mut Crossing<'py>) -> Result<R>,
) -> Result<R> {
    let swap = |crossing: &mut Crossing<'py>| {
        with_lent(crossing.host, |lent| {
            mem::swap(&mut lent.mirrors, &mut crossing.mirrors)
        })
    };
    swap(crossing).ok_or_else(Error::malformed)?;
    let outcome = action(crossing);
    swap(crossing);
    outcome
}

#[inline(always)]
pub fn must_synchronise(host: &Host) -> bool {
    host.links.are_in_use() || IS_LENDING.get()
}

#[inline(never)]
pub fn around_call<'py>(
    py: Python<'py>,
    host: &'static Host,
    call: &dyn Fn() -> Result<Object<'py>>,
) -> Result<Object<'py>> {
    let Progress(scope, calls) = PROGRESS.get();
    if scope == NO_SCOPE || Context::calling_host().is_none_or(|caller| caller.id != host.id) {
        return call();
    }
    PROGRESS.set(Progress(scope, calls.wrapping_add(1)));
    let is_due =
        |calls: u32, size: usize| size <= SMALL || calls < FIRST_CALLS || calls.is_power_of_two();

    let passed = with_lent(host, |lent| {
        lent.calls = lent.calls.wrapping_add(1);
        let size = lent.mirrors.size_up_to(py, SMALL);
        (size > 0 && is_due(lent.calls, size)).then_some(lent.depth)
    });
    let passed = passed.flatten();
    let (has_globals, suspects) = host.links.with(py, |watched| {
        let size = watched.named(scope).map(|named| named.cost());
        let is_due = is_due(calls, size.unwrap_or(0));
        (
            is_due && size.is_some(),
            is_due.then(|| watched.suspects(py, scope)),
        )
    });
    let has_changes = suspects.is_some_and(|suspects| {
        let lengths = suspects.iter().map(|it| host.runtime.links.length_of(it));
        !suspects.is_empty() && is_due(calls, lengths.sum())
    });

    let step = |step: Synchronise, depth: u32| {
        let target = i64::from(depth) << STEP_BITS | step as i64;
        upcall(py, host, Upcall::Synchronise, target, &[]).map(drop)
    };
    if let Some(depth) = passed
        && has_changed_arguments(py)?
    {
        step(Synchronise::TakeArguments, depth)?;
    }
    if has_changes {
        step(Synchronise::TakeLinks, 0)?;
    }
    let outcome = call();
    if let Some(depth) = passed {
        step(Synchronise::RefreshArguments, depth)?;
    }
    if has_globals {
        step(Synchronise::RefreshLinks, 0)?;
    }
    outcome
}

fn has_changed_arguments(py: Python<'_>) -> Result<bool> {
    Context::with_caller(|context| {
        borrowing(&mut Crossing::new(py, context), Crossing::has_changes)
    })
    .unwrap_or(Ok(false))
}

/// The operations on the mirrors of the arguments.
pub(super) fn run(crossing: &mut Crossing<'_>, op: Op) -> Result<Status> {
    let py = crossing.py;
    match op {
        Op::CollectArguments => {
            let previous = borrowing(crossing, |crossing| {
                let previous = crossing.mirrors.snapshots(py);
                crossing.write_changes().map(|()| previous)
            })?;
            let older = with_lent(crossing.host, |lent| {
                mem::replace(&mut lent.previous, previous)
            });
            drop(older);
            Ok(Status::Value)
        }
        Op::RetractArgument => {
            let number = crossing.input.get::<u32>()? as usize;
            let swap = |lent: &mut Lent| {
                lent.mirrors
                    .swap_snapshot(number, lent.previous.get_mut(number)?)
            };
            (with_lent(crossing.host, swap).flatten()).ok_or_else(Error::malformed)?;
            Ok(Status::Absent)
        }
        _ => borrowing(crossing, |crossing| {
            let (number, known) = (
                crossing.input.get::<u32>()? as usize,
                crossing.mirrors.len(),
            );
            let refreshed = crossing.refresh(number);
            if !matches!(refreshed, Ok(true)) {
                crossing.mirrors.truncate(known);
            }
            Ok(if refreshed? {
                Status::Value
            } else {
                Status::Absent
            })
        }),
    }
}
