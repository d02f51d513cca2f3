//! Adding to a large kept mirror, or setting one of its keys, in a time that does not grow with it.
//!
//! A marking mirror notes such edits. They go to Java as the change of a *part*: a small collection
//! with only the elements concerned. Both sides then edit their snapshots in place. Any other edit
//! ends the journal, and the whole mirror is compared.

use jynx_python::marking;
use jynx_python::seen::length_of;
use pyo3::types::{PyDict, PyInt, PyList, PySet, PyString, PyTuple};
use rustc_hash::{FxHashMap, FxHashSet};

use super::table::{Link, State, Table};
use crate::crossing::Role;
use crate::prelude::*;

/// Past one note for this many items, comparing the whole mirror is as quick.
const ITEMS_PER_NOTE: usize = 16;

/// All that Python has done to a mirror since it last agreed with its snapshot.
#[derive(Default)]
pub struct Journal {
    /// The keys that were set or added. They are exactly `str` or `int`, so they run no Python code.
    keys: Vec<Py<PyAny>>,
    /// The length that a list has reached.
    length: usize,
    pub notes: usize,
}

/// Where each key is in the snapshot, by its hash.
pub type Positions = FxHashMap<isize, usize>;

/// The part of a mirror that has changed.
pub struct Part {
    pub mirror: Mirror,
    /// Where the part's snapshot is in the whole one. Its other items are new.
    pub positions: Vec<usize>,
}

fn is_plain(key: &Object<'_>) -> bool {
    key.is_exact_instance_of::<PyString>() || key.is_exact_instance_of::<PyInt>()
}

fn stride_of(object: &Object<'_>) -> usize {
    1 + usize::from(object.is_instance_of::<PyDict>())
}

impl Journal {
    pub fn since(snapshot: &Object<'_>) -> Self {
        Self {
            length: snapshot.len().unwrap_or(0),
            ..Self::default()
        }
    }

    /// Notes a key of a dict or a set, or how many items a list has gained. False if it cannot.
    pub fn note(&mut self, object: &Object<'_>, key: &Object<'_>) -> bool {
        self.notes += 1;
        if !is_plain(key) {
            return false;
        } else if object.is_instance_of::<PyList>() {
            self.length += key.extract().unwrap_or(0);
        } else {
            self.keys.push(key.clone().unbind());
        }
        self.notes <= length_of(object) / ITEMS_PER_NOTE
    }
}

/// Runs `action` on the snapshot as a list, if the link is still at that version.
fn with_snapshot<'py, R>(
    table: &Table,
    object: &Object<'py>,
    version: u32,
    action: impl FnOnce(&Bound<'py, PyList>, &mut Positions) -> Option<R>,
) -> Option<R> {
    table.with_link(object, |link| {
        let items = link.snapshot.bind(object.py()).cast::<PyList>().ok()?;
        (link.state.version == version).then(|| action(items, &mut link.positions))?
    })?
}

/// Turns the snapshot into a list with its keys' positions, once.
fn make_editable(table: &Table, object: &Object<'_>, version: u32) -> Result<()> {
    let tuple = |link: &mut Link| {
        let snapshot = link.snapshot.bind(object.py()).cast::<PyTuple>().ok()?;
        (link.state.version == version).then(|| snapshot.clone())
    };
    let Some(snapshot) = table.with_link(object, tuple).flatten() else {
        return Ok(());
    };
    let mut positions = Positions::default();
    if !object.is_instance_of::<PyList>() {
        let keys = snapshot
            .as_slice()
            .iter()
            .enumerate()
            .step_by(stride_of(object));
        for (at, key) in keys.filter(|(_, key)| is_plain(key)) {
            positions.insert(key.hash()?, at);
        }
    }
    let items = snapshot.to_list();
    table.with_link(object, |link| {
        if link.snapshot.is(&snapshot) {
            (link.snapshot, link.positions) = (items.clone().into_any().unbind(), positions);
        }
    });
    Ok(())
}

/// Gives nothing if the journal does not account for the mirror. The part is empty if Java has all.
pub fn changed_part(
    table: &Table,
    object: &Object<'_>,
    state: &State,
) -> Result<Option<(Part, usize)>> {
    let py = object.py();
    let noted = table.with_link(object, |link| {
        let is_in_use = |journal: &&Journal| journal.notes > 0 && marking::is_marking(object);
        let journal = link.journal.as_ref().filter(is_in_use)?;
        let keys: Vec<_> = journal
            .keys
            .iter()
            .map(|key| key.bind(py).clone())
            .collect();
        Some((keys, journal.length, journal.notes))
    });
    let Some((keys, length, notes)) = noted.flatten() else {
        return Ok(None);
    };
    make_editable(table, object, state.version)?;
    let found = match object.cast::<PyList>() {
        Ok(list) => appended(table, list, state.version, length),
        Err(_) => by_keys(table, object, state.version, keys)?,
    };
    let Some((changed, before)) = found else {
        return Ok(None);
    };
    let (positions, before): (Vec<_>, Vec<_>) = before.into_iter().unzip();
    let mirror = Mirror {
        object: changed.unbind(),
        snapshot: PyTuple::new(py, before)?.unbind(),
        index: state.index,
        role: Role::Linked,
    };
    Ok(Some((Part { mirror, positions }, notes)))
}

/// A part, and the items that the snapshot has for it, with their positions.
type Found<'py> = Option<(Object<'py>, Vec<(usize, Object<'py>)>)>;

fn appended<'py>(
    table: &Table,
    list: &Bound<'py, PyList>,
    version: u32,
    length: usize,
) -> Found<'py> {
    let known = with_snapshot(table, list, version, |items, _| Some(items.len()))?;
    (list.len() == length && known <= length)
        .then(|| (list.get_slice(known, length).into_any(), Vec::new()))
}

fn by_keys<'py>(
    table: &Table,
    object: &Object<'py>,
    version: u32,
    keys: Vec<Object<'py>>,
) -> Result<Found<'py>> {
    let (py, stride) = (object.py(), stride_of(object));
    let (changed, added) = (PyDict::new(py), PyDict::new(py));
    let (mut before, mut seen) = (Vec::new(), FxHashSet::default());
    for key in keys {
        let hash = key.hash()?;
        let element = with_snapshot(table, object, version, |items, positions| {
            let places = positions.get(&hash).map_or(0..0, |at| *at..at + stride);
            (places.map(|at| Some((at, items.get_item(at).ok()?)))).collect::<Option<Vec<_>>>()
        });
        let value = match object.cast::<PyDict>() {
            Ok(dict) => dict.get_item(&key)?,
            Err(_) => object.contains(&key)?.then(|| key.clone()),
        };
        let Some((element, value)) = element.zip(value) else {
            return Ok(None);
        };
        match element.as_slice() {
            [] => added.set_item(key, value)?,
            [(_, known), ..] if !known.eq(&key)? => return Ok(None),
            [(_, known), (_, was)] if !was.is(&value) && seen.insert(hash) => {
                changed.set_item(known, value)?;
                before.extend(element);
            }
            _ => {}
        }
    }
    let known = with_snapshot(table, object, version, |items, _| {
        Some(items.len() / stride)
    });
    if known.map(|known| known + added.len()) != Some(length_of(object)) {
        return Ok(None);
    } else if stride == 1 {
        return Ok(Some((PySet::new(py, added.keys())?.into_any(), before)));
    }
    changed.update(added.as_mapping())?;
    Ok(Some((changed.into_any(), before)))
}

/// Puts the items of a part that Java has taken into the snapshot, which makes it that version.
pub fn accept(
    table: &Table,
    object: &Object<'_>,
    part: &Bound<'_, PyTuple>,
    version: u32,
) -> Result<()> {
    let (stride, is_keyed) = (stride_of(object), !object.is_instance_of::<PyList>());
    let mut replaced = Vec::new();
    let mut edit = |link: &mut Link| -> Result<()> {
        let items = link.snapshot.bind(object.py()).cast::<PyList>().ok();
        let Some(items) = items.filter(|_| link.state.version + 1 == version) else {
            return Ok(());
        };
        let known = items.len();
        for element in part.as_slice().chunks(stride) {
            let hash = is_keyed.then(|| element[0].hash()).transpose()?;
            match hash.map(|hash| *link.positions.entry(hash).or_insert(items.len())) {
                Some(at) if at < known => {
                    replaced.push(items.get_item(at + stride - 1)?);
                    items.set_item(at + stride - 1, &element[stride - 1])?;
                }
                _ => element.iter().try_for_each(|item| items.append(item))?,
            }
        }
        // Python may have undone an edit meanwhile, so the next look must cover these keys too.
        if let Some(journal) = &mut link.journal {
            let keys = part.iter().step_by(stride).filter(|_| is_keyed);
            journal.keys.extend(keys.map(Bound::unbind));
            journal.notes += 1;
        }
        (link.state.version, link.state.left_since) = (version, None);
        Ok(())
    };
    table.with_link(object, &mut edit).unwrap_or(Ok(()))
}
