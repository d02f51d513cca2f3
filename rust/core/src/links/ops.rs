//! The steps of a synchronisation that Java asks for.

use jynx_python::stub::Address;
use pyo3::types::{PyList, PyTuple};

use super::review::{review, suspect, unlink};
use super::scopes::Root;
use super::table::{self, State, Table};
use super::{NO_SCOPE, calls, journal};
use crate::prelude::*;
use crate::wire::{Op, Status};

/// More links than this, made at once, are too many to compare.
const CROWD: usize = 32;

pub fn run(crossing: &mut Crossing<'_>, op: Op, scope: u32) -> Result<Status> {
    match op {
        Op::Link => link(crossing, scope),
        Op::UnlinkGlobals => unlink_globals(crossing, scope),
        Op::Settle => settle(crossing),
        Op::Refresh => refresh(crossing),
        Op::Collect => Ok(Status::Absent),
        _ => calls::run(crossing, op),
    }
}

fn link(crossing: &mut Crossing<'_>, scope: u32) -> Result<Status> {
    let (py, id) = (crossing.py, crossing.input.get()?);
    let globals = crossing.read()?.cast_into::<PyModule>()?.dict();
    let (name, value) = (crossing.read()?.cast_into()?, crossing.read()?);
    crossing.fill_mirrors()?;
    let (text, earlier) = (name.to_string_lossy(), globals.get_item(&name)?);
    globals.set_item(&name, &value)?;
    let root = Root {
        globals: globals.unbind(),
        name: name.clone().unbind(),
        value: value.unbind(),
        id,
        is_replaced: false,
    };
    crossing.host.links.count(1);
    crossing.host.links.with(py, |watched| {
        let roots = &mut watched.scope(scope).roots;
        // Bound to the same mirror again, the name would still pass for the earlier root.
        for other in roots.iter_mut().filter(|other| other.value.is(&root.value)) {
            other.is_replaced |= other.name.bind(py).to_str().is_ok_and(|name| name == text);
        }
        roots.push(root);
    });
    drop(earlier);
    Ok(Status::Absent)
}

fn unlink_globals(crossing: &mut Crossing<'_>, scope: u32) -> Result<Status> {
    crossing.host.links.with(crossing.py, |watched| {
        (watched.scope(scope).roots.iter_mut()).for_each(|root| root.is_replaced = true);
    });
    Ok(Status::Absent)
}

/// Brings links in line with what Java has decided. Any thread may repeat any of it.
fn settle(crossing: &mut Crossing<'_>) -> Result<Status> {
    let (py, host) = (crossing.py, crossing.host);
    let (finished, count) = (crossing.read()?, crossing.input.count()?);
    let table = &crossing.runtime.links;
    let mut settled = Vec::new();
    for _ in 0..count {
        let stub = crossing.read()?;
        let address = crossing.input.get::<u64>()? as usize;
        let (scope, stamp) = (crossing.input.get()?, crossing.input.get()?);
        let linked = || {
            table
                .object_at(py, address)
                .filter(|object| is_link_of(table, object, &stub))
        };
        if let Some((object, snapshot, version)) = read_proposal(crossing)? {
            let state = State {
                host,
                index: crossing.runtime.registry.find(&object)?.index,
                version,
                scope,
                stamp,
                is_in_crowd: count > CROWD,
                left_since: None,
            };
            if table::address_of(&object) != address {
                let accept_part =
                    |whole| journal::accept(table, &whole, snapshot.bind(py), version);
                linked().map(accept_part).transpose()?;
            } else if version > 0 {
                accept(table, &object, &stub, snapshot, version);
            } else if scope != NO_SCOPE && table.insert(&object, &snapshot, &stub, state) {
                suspect(table, &object);
            }
        }
        if let Some(object) = linked() {
            move_to(table, &object, scope, stamp);
            settled.push(object);
        }
    }
    if let Ok(proposals) = finished.cast::<PyList>() {
        proposals.del_slice(0, usize::MAX)?;
    }
    for object in settled {
        review(crossing, &object)?;
    }
    Ok(Status::Absent)
}

/// Gives nothing if there is none, or its own thread has settled it.
fn read_proposal<'py>(
    crossing: &mut Crossing<'py>,
) -> Result<Option<(Object<'py>, Py<PyTuple>, u32)>> {
    let Ok(place) = usize::try_from(crossing.input.get::<i32>()?) else {
        return Ok(None);
    };
    let version = crossing.input.get()?;
    let proposals = crossing.read()?.cast_into::<PyList>()?;
    let (Ok(object), Ok(snapshot)) = (
        proposals.get_item(2 * place),
        proposals.get_item(2 * place + 1),
    ) else {
        return Ok(None);
    };
    Ok(Some((object, snapshot.cast_into()?.unbind(), version)))
}

/// The address alone will not do: Java's link may have ended, and another mirror be there now.
fn is_link_of(table: &Table, object: &Object<'_>, stub: &Object<'_>) -> bool {
    table.with_link(object, |link| {
        Address::of(link.stub.bind(stub.py())) == Address::of(stub)
    }) == Some(true)
}

fn accept(
    table: &Table,
    object: &Object<'_>,
    stub: &Object<'_>,
    snapshot: Py<PyTuple>,
    version: u32,
) {
    let mut snapshot = snapshot.into_any();
    table.with_link(object, |link| {
        if link.stub.is(stub) && version > link.state.version {
            std::mem::swap(&mut link.snapshot, &mut snapshot);
            link.positions = journal::Positions::default();
            (link.state.version, link.state.left_since) = (version, None);
        }
    });
    suspect(table, object);
}

fn move_to(table: &Table, object: &Object<'_>, scope: u32, stamp: u32) {
    let Some(state @ State { host, .. }) = table.with_link(object, |link| link.state) else {
        return;
    };
    if scope == NO_SCOPE {
        return unlink(host, object);
    } else if (scope, stamp) == (state.scope, state.stamp) {
        return;
    }
    suspect(table, object);
    host.links.with(object.py(), |watched| {
        let left = table.with_link(object, |link| {
            (stamp > link.state.stamp).then(|| {
                link.state.stamp = stamp;
                std::mem::replace(&mut link.state.scope, scope)
            })
        });
        if let Some(left) = left.flatten() {
            watched.scope(left).remove(object);
            watched.scope(scope).put(object, Default::default(), 0);
            watched.forget_if_empty(left);
        }
    });
}

fn refresh(crossing: &mut Crossing<'_>) -> Result<Status> {
    let stub = crossing.read()?;
    let address = crossing.input.get::<u64>()? as usize;
    let table = &crossing.runtime.links;
    let version: u32 = crossing.input.get()?;
    let object = table
        .object_at(crossing.py, address)
        .filter(|it| is_link_of(table, it, &stub));
    let found = object.and_then(|object| Some((table.mirror_of(&object)?, object)));
    let Some(((mirror, _), object)) = found.filter(|((_, state), _)| state.version >= version)
    else {
        return Ok(Status::Absent);
    };
    suspect(table, &object);
    crossing.mirrors.add_filled(mirror);
    let refreshed = crossing.refresh(0);
    let snapshot = crossing.mirrors.detach(crossing.py, 0);
    if !refreshed? {
        return Ok(Status::Absent);
    }
    accept(table, &object, &stub, snapshot, version + 1);
    Ok(Status::Value)
}
