//! The mirrors of a namespace's globals, which outlive the operation that made them.
//!
//! Java runs one of these operations at a time for each namespace, and keeps the same table.

use std::mem;

use jynx_python::Locked;
use pyo3::types::{PyDict, PyTuple};
use rustc_hash::FxHashSet;

use crate::crossing::Mirrors;
use crate::prelude::*;
use crate::wire::{Op, Status};

#[pyclass(frozen, module = "jynx._native")]
pub struct Links {
    globals: Py<PyDict>,
    /// What each linked name was bound to.
    bound: Py<PyDict>,
    mirrors: Locked<Mirrors>,
}

#[pymethods]
impl Links {
    #[new]
    fn new(namespace: &Bound<'_, PyModule>) -> Self {
        let bound = PyDict::new(namespace.py()).unbind();
        Self {
            globals: namespace.dict().unbind(),
            bound,
            mirrors: Locked::default(),
        }
    }
}

pub fn run(crossing: &mut Crossing<'_>, op: Op) -> Result<Status> {
    let links = crossing.read()?.cast_into::<Links>()?;
    let links = links.get();
    let swap = |crossing: &mut Crossing<'_>| {
        links.mirrors.with(crossing.py, |mirrors| {
            mem::swap(mirrors, &mut crossing.mirrors)
        });
    };
    swap(crossing);
    let known = crossing.mirrors.len();
    let outcome = match op {
        Op::Link => link(crossing, links),
        Op::Refresh => refresh(crossing),
        Op::Collect => collect(crossing, links),
        _ => prune(crossing),
    };
    if !matches!(outcome, Ok(Status::Value)) {
        crossing.mirrors.retain(|number| number < known);
    }
    swap(crossing);
    outcome
}

fn link(crossing: &mut Crossing<'_>, links: &Links) -> Result<Status> {
    let (name, value) = (crossing.read()?, crossing.read()?);
    crossing.fill_mirrors()?;
    links.bound.bind(crossing.py).set_item(&name, &value)?;
    links.globals.bind(crossing.py).set_item(name, value)?;
    Ok(Status::Value)
}

fn refresh(crossing: &mut Crossing<'_>) -> Result<Status> {
    let number = crossing.read()?.extract()?;
    let refreshed = crossing.refresh(number)?;
    Ok(if refreshed {
        Status::Value
    } else {
        Status::Absent
    })
}

fn collect(crossing: &mut Crossing<'_>, links: &Links) -> Result<Status> {
    let (globals, bound) = (
        links.globals.bind(crossing.py),
        links.bound.bind(crossing.py),
    );
    let mut rebound = Vec::new();
    for (name, value) in bound {
        if !globals.get_item(&name)?.is_some_and(|now| now.is(&value)) {
            rebound.push(name);
        }
    }
    rebound.iter().try_for_each(|name| bound.del_item(name))?;
    crossing.write_items(&rebound, Want::Value)?;
    crossing.write_changes()?;
    Ok(Status::Value)
}

fn prune(crossing: &mut Crossing<'_>) -> Result<Status> {
    let numbers = crossing.read()?.cast_into::<PyTuple>()?;
    let dropped = numbers.iter().map(|number| number.extract());
    let dropped = dropped.collect::<PyResult<FxHashSet<usize>>>()?;
    crossing.mirrors.retain(|number| !dropped.contains(&number));
    Ok(Status::Value)
}
