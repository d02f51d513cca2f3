//! Python's changes to mirrors, as Java gets them.
//!
//! A change is a mirror's number, its count of items, how many at its start and at its end are as in
//! the snapshot, and the items between. An item that Java knows already goes as its position.

use jynx_python::heap;
use jynx_python::seen::is_being_sorted;
use jynx_typemap::{Form, Tag};
use pyo3::types::{PyBytes, PyList, PyTuple};
use rustc_hash::FxHashMap;

use super::Role;
use crate::prelude::*;
use crate::types::is_scalar;

/// Finds what Java knows already, by address. Each part is made when it is first needed.
#[derive(Default)]
pub(super) struct Index {
    numbers: Option<FxHashMap<usize, u32>>,
    /// A mirror's number and a position in its snapshot, for the items that [`may_lose_detail`].
    places: Option<FxHashMap<usize, [u32; 2]>>,
}

/// Whether converting it back might not give what Java had, as with an `Instant`'s nanoseconds.
fn may_lose_detail(item: &Object<'_>) -> bool {
    !is_scalar(item) && !item.is_exact_instance_of::<PyBytes>()
}

impl<'py> Crossing<'py> {
    fn is_changed(&mut self, number: usize) -> Result<Option<Mirror>> {
        let mirror = self.mirrors.get(number)?.copy(self.py);
        let is_changed = self.py_check(&mirror)? && !is_being_sorted(mirror.object.bind(self.py));
        Ok(is_changed.then_some(mirror))
    }

    pub fn has_changes(&mut self) -> Result<bool> {
        for number in 0..self.mirrors.len() {
            if self.is_changed(number)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Writes the change of each mirror that Python changed or made, then -1.
    pub fn write_changes(&mut self) -> Result<()> {
        let (mut number, mut changed) = (0, Vec::new());
        while number < self.mirrors.len() {
            if let Some(mut mirror) = self.is_changed(number)? {
                self.frame.put(number as i32)?;
                self.entry_of(&mirror)?
                    .sync
                    .py2jy
                    .ok_or_else(Error::malformed)?(self, &mut mirror)?;
                changed.push((number, mirror));
            }
            number += 1;
        }
        (self.mirrors.filled, self.mirrors.index) = (number, None);
        // Not before, because positions refer to the old snapshots.
        for (number, mirror) in changed {
            self.mirrors.all[number] = mirror;
        }
        Ok(self.frame.put(-1_i32)?)
    }

    /// Writes a mirror's present `items`, which come in groups of `stride`, as its new snapshot.
    pub fn write_edit(
        &mut self,
        mirror: &mut Mirror,
        items: Bound<'py, PyTuple>,
        stride: usize,
    ) -> Result<()> {
        let (old, new) = (mirror.snapshot.bind(self.py).as_slice(), items.as_slice());
        let is_same = |(was, is): &(&Object<'_>, &Object<'_>)| was.is(is);
        let head = old.iter().zip(new).take_while(is_same).count() / stride * stride;
        let (old, new) = (&old[head..], &new[head..]);
        let from_end = old.iter().rev().zip(new.iter().rev());
        let tail = from_end.take_while(is_same).count() / stride * stride;
        let (old, new) = (&old[..old.len() - tail], &new[..new.len() - tail]);
        self.frame
            .put([items.len(), head, tail].map(|count| count as u32))?;
        for (item, origin) in new.iter().zip(origins(old, new, stride)) {
            match origin {
                Some(position) => self.write_number(Form::Kept, (head + position) as u32)?,
                None => self.write_new_item(item)?,
            }
        }
        mirror.snapshot = items.unbind();
        Ok(())
    }

    /// If it cannot cross, the reason stands for it. Other mirrors go on.
    fn write_new_item(&mut self, item: &Object<'py>) -> Result<()> {
        let start = self.mark();
        if let Err(error) = self.write_item(item) {
            self.retract(start);
            self.frame.put(Tag::new(0, Form::Refused).to_bits())?;
            self.write_text(&PyErr::from(error).value(self.py).str()?)?;
        }
        Ok(())
    }

    /// A plain collection becomes a Java one, so that Java's data holds no live view.
    fn write_item(&mut self, item: &Object<'py>) -> Result<()> {
        let found = self.runtime.registry.find(item)?;
        let flags = self.runtime.registry.entry(found.index)?.flags;
        if flags.contains(Flags::SYNC_ON_CHANGE) {
            if let Some(stub) = self.runtime.links.stub_of(item, self.host) {
                return self.write(&stub, Want::Value);
            } else if found.exact && !self.runtime.plugins.is_unknown_to(found.index, self.host) {
                let next = self.mirrors.len() as u32;
                let number = *self.numbers().entry(item.as_ptr().addr()).or_insert(next);
                if number == next {
                    self.mirrors.add(item, found.index, Role::Passed);
                }
                self.frame
                    .put(Tag::new(found.index, Form::Mirror).to_bits())?;
                return Ok(self.frame.put(number)?);
            }
        } else if flags.contains(Flags::SYNC_ON_INIT)
            && may_lose_detail(item)
            && let Some(place) = self.places().get(&item.as_ptr().addr()).copied()
        {
            self.frame.put(Tag::new(0, Form::Moved).to_bits())?;
            self.frame.put(place)?;
        }
        self.write(item, Want::Value)
    }

    fn numbers(&mut self) -> &mut FxHashMap<usize, u32> {
        let followed = (self.mirrors.all.iter().zip(0..)).filter(|(it, _)| it.role != Role::Copy);
        let numbered = followed.map(|(mirror, number)| (mirror.object.as_ptr().addr(), number));
        (self.mirrors.index.get_or_insert_default().numbers)
            .get_or_insert_with(|| numbered.collect())
    }

    fn places(&mut self) -> &FxHashMap<usize, [u32; 2]> {
        let py = self.py;
        let places = (self.mirrors.all.iter().zip(0..)).flat_map(|(mirror, number)| {
            (mirror.snapshot.bind(py).as_slice().iter().zip(0..))
                .filter(|(item, _)| may_lose_detail(item))
                .map(move |(item, position)| (item.as_ptr().addr(), [number, position]))
        });
        (self.mirrors.index.get_or_insert_default().places).get_or_insert_with(|| places.collect())
    }

    fn write_number(&mut self, form: Form, number: u32) -> Result<()> {
        self.frame.put(Tag::new(0, form).to_bits())?;
        Ok(self.frame.put(number)?)
    }

    /// Drops the mirrors. Writes the number and the address of each that is linked or that Python has
    /// kept, and -1. If there are any, a list of each one and its snapshot follows, for Java to settle.
    pub fn write_survivors(&mut self) -> Result<()> {
        let py = self.py;
        let is_held = |(_, mirror): &(i32, Mirror)| match mirror.role {
            Role::Passed => heap::reference_count(mirror.object.bind(py)) > 1,
            role => role == Role::Linked,
        };
        // Dropping one lets go of those in it. A shared one may come before its last holder.
        let all = std::mem::take(&mut self.mirrors.all);
        let mut survivors: Vec<_> = (0..).zip(all).filter(is_held).collect();
        survivors.retain(is_held);
        for (number, mirror) in &survivors {
            self.frame.put(*number)?;
            self.frame.put(mirror.object.as_ptr().addr() as u64)?;
        }
        self.frame.put(-1_i32)?;
        if !survivors.is_empty() {
            let both = |(_, mirror): (_, Mirror)| [mirror.object, mirror.snapshot.into_any()];
            let proposals: Vec<_> = survivors.into_iter().flat_map(both).collect();
            self.write(PyList::new(py, proposals)?.as_any(), Want::Object)?;
        }
        Ok(())
    }
}

/// Where each of the `new` items was among the `old`, if it was.
///
/// CPython shares small numbers, so one object can stand for an `Integer` and a `Long`. Each old
/// position therefore serves once, in place if it can, and a value only under its own key.
fn origins(old: &[Object<'_>], new: &[Object<'_>], stride: usize) -> Vec<Option<usize>> {
    let in_place = |at: usize| {
        old.get(at)
            .zip(new.get(at))
            .is_some_and(|(was, is)| was.is(is))
    };
    let mut moved = FxHashMap::<usize, smallvec::SmallVec<[usize; 1]>>::default();
    for at in (0..old.len())
        .step_by(stride)
        .rev()
        .filter(|at| !in_place(*at))
    {
        moved.entry(old[at].as_ptr().addr()).or_default().push(at);
    }
    let mut origins = Vec::with_capacity(new.len());
    for at in (0..new.len()).step_by(stride) {
        let elsewhere = || moved.get_mut(&new[at].as_ptr().addr())?.pop();
        let group = in_place(at).then_some(at).or_else(elsewhere);
        let kept = |offset: usize| {
            group
                .map(|from| from + offset)
                .filter(|from| old[*from].is(&new[at + offset]))
        };
        origins.extend((0..stride).map(kept));
    }
    origins
}
