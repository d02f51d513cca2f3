//! Java collections that Python has as its own `list`, `dict` or `set`.
//!
//! Both sides number mirrors in the order in which they are first mentioned. A mention makes an
//! empty collection, and the contents follow the message's values in that order. So shared and
//! cyclic structure keeps its shape, and neither side recurses.

use jynx_typemap::{Form, Tag, TmeIndex};
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::sync::critical_section::with_critical_section;
use pyo3::types::PyTuple;
use rustc_hash::FxHashMap;

use crate::prelude::*;
use crate::registry::Entry;
use crate::runtime::RUNTIME;

pub struct Mirror {
    pub object: Py<PyAny>,
    /// The items at the last sync, in Java's order. Holding them keeps their addresses from being
    /// reused, so comparing by identity misses no change.
    pub snapshot: Py<PyTuple>,
    index: TmeIndex,
    /// False for a copy, whose changes are not written back.
    followed: bool,
}

impl Mirror {
    /// A partly mirrored stub, whose own bytes are what it held at the last sync.
    pub fn of_stub(stub: &Object<'_>, index: TmeIndex) -> Self {
        Self {
            object: stub.clone().unbind(),
            snapshot: PyTuple::empty(stub.py()).unbind(),
            index,
            followed: false,
        }
    }

    pub fn index(&self) -> TmeIndex {
        self.index
    }

    fn entry(&self) -> Result<&'static Entry> {
        RUNTIME.registry.entry(self.index)
    }

    /// The sync functions get a copy, because they add to the table that the mirror is in.
    fn copy(&self, py: Python<'_>) -> Self {
        Self {
            object: self.object.clone_ref(py),
            snapshot: self.snapshot.clone_ref(py),
            ..*self
        }
    }
}

#[derive(Default)]
pub struct Mirrors {
    all: Vec<Mirror>,
    /// How many have been given their contents.
    filled: usize,
    /// The number of each followed mirror by its address, while changes are written.
    numbers: Option<Box<FxHashMap<usize, u32>>>,
}

impl Mirrors {
    #[inline]
    pub fn len(&self) -> usize {
        self.all.len()
    }

    #[inline]
    pub fn is_unused(&self) -> bool {
        self.all.capacity() == 0 && self.numbers.is_none()
    }

    pub fn get(&self, number: usize) -> Result<&Mirror> {
        self.all.get(number).ok_or_else(Error::malformed)
    }

    pub(super) fn add(&mut self, object: &Object<'_>, index: TmeIndex, followed: bool) {
        let snapshot = PyTuple::empty(object.py()).unbind();
        self.all.push(Mirror {
            object: object.clone().unbind(),
            snapshot,
            index,
            followed,
        });
    }

    /// Keeps the mirrors whose numbers pass, and numbers them afresh.
    pub fn retain(&mut self, mut keep: impl FnMut(usize) -> bool) {
        let mut numbers = 0..;
        self.all.retain(|_| numbers.next().is_some_and(&mut keep));
        self.filled = self.all.len();
    }

    fn forget_from(&mut self, number: usize) {
        for mirror in self.all.drain(number..) {
            if let Some(numbers) = &mut self.numbers {
                numbers.remove(&mirror.object.as_ptr().addr());
            }
        }
    }

    fn number_of(&mut self, object: &Object<'_>) -> Option<u32> {
        let numbers = self.numbers.get_or_insert_with(|| {
            let followed = self
                .all
                .iter()
                .zip(0..)
                .filter(|(mirror, _)| mirror.followed);
            Box::new(
                followed
                    .map(|(mirror, at)| (mirror.object.as_ptr().addr(), at))
                    .collect(),
            )
        });
        numbers.get(&object.as_ptr().addr()).copied()
    }
}

impl<'py> Crossing<'py> {
    /// Reads the contents of the collections that have been mentioned, and of those in them.
    #[inline(always)]
    pub fn fill_mirrors(&mut self) -> Result<()> {
        if self.mirrors.filled < self.mirrors.len() {
            self.fill_waiting()?;
        }
        Ok(())
    }

    fn fill_waiting(&mut self) -> Result<()> {
        while self.mirrors.filled < self.mirrors.len() {
            let number = self.mirrors.filled;
            let mut mirror = self.mirrors.get(number)?.copy(self.py);
            self.jy2py(&mut mirror)?;
            if mirror.followed {
                self.mirrors.all[number] = mirror;
            }
            self.mirrors.filled += 1;
        }
        Ok(())
    }

    /// Reads new contents for a mirror. False, and it is left alone, if Python has changed it too.
    ///
    /// The contents are built apart, so Python keeps the old ones if any of them cannot cross.
    pub fn refresh(&mut self, number: usize) -> Result<bool> {
        let py = self.py;
        let mirror = self.mirrors.get(number)?.copy(py);
        let object = mirror.object.bind(py);
        let mut staged = Mirror {
            object: object.get_type().call0()?.unbind(),
            ..mirror.copy(py)
        };
        self.jy2py(&mut staged)?;
        self.fill_mirrors()?;
        with_critical_section(object, || {
            if self.py_check(&mirror)? {
                return Ok(false);
            }
            // `__init__` takes another's items, for each of the three types.
            object.call_method0(intern!(py, "clear"))?;
            object.call_method1(intern!(py, "__init__"), (staged.object,))?;
            self.mirrors.all[number].snapshot = staged.snapshot;
            Ok(true)
        })
    }

    fn jy2py(&mut self, mirror: &mut Mirror) -> Result<()> {
        mirror.entry()?.sync.jy2py.ok_or_else(Error::malformed)?(self, mirror)
    }

    fn py_check(&mut self, mirror: &Mirror) -> Result<bool> {
        let py_check = mirror.entry()?.sync.py_check.ok_or_else(Error::malformed)?;
        Ok(mirror.followed && py_check(self, mirror)?)
    }

    /// Writes the number and the items of each mirror that Python changed or made, then -1.
    pub fn write_changes(&mut self) -> Result<()> {
        // If the input was not read to its end, the operation did not run.
        if self.mirrors.filled == self.mirrors.len() {
            let mut number = 0;
            while number < self.mirrors.len() {
                let mirror = self.mirrors.get(number)?.copy(self.py);
                if self.py_check(&mirror)? {
                    self.write_change(number, mirror)?;
                }
                number += 1;
            }
            (self.mirrors.filled, self.mirrors.numbers) = (number, None);
        }
        Ok(self.frame.put(-1_i32)?)
    }

    /// If an item cannot cross, -1 and the reason stand for the items. Other mirrors go on.
    #[cold]
    fn write_change(&mut self, number: usize, mut mirror: Mirror) -> Result<()> {
        self.frame.put(number as i32)?;
        let (start, known) = (self.mark(), self.mirrors.len());
        match mirror.entry()?.sync.py2jy.ok_or_else(Error::malformed)?(self, &mut mirror) {
            Ok(()) => self.mirrors.all[number] = mirror,
            Err(error) => {
                self.retract(start);
                self.mirrors.forget_from(known);
                self.frame.put(-1_i32)?;
                self.write_text(&PyErr::from(error).value(self.py).str()?)?;
            }
        }
        Ok(())
    }

    /// Writes a mirror's present `items`, which come in groups of `stride`, as its new snapshot.
    pub fn write_edit(
        &mut self,
        mirror: &mut Mirror,
        items: Bound<'py, PyTuple>,
        stride: usize,
    ) -> Result<()> {
        let origins = origins(
            mirror.snapshot.bind(self.py).as_slice(),
            items.as_slice(),
            stride,
        );
        self.frame.put(items.len() as u32)?;
        for (item, origin) in items.as_slice().iter().zip(origins) {
            match origin {
                Some(position) => self.write_number(Form::Kept, position as u32)?,
                None => self.write_new_item(item)?,
            }
        }
        mirror.snapshot = items.unbind();
        Ok(())
    }

    /// A plain collection becomes a Java one, so that Java's data holds no live view.
    fn write_new_item(&mut self, item: &Object<'py>) -> Result<()> {
        let found = RUNTIME.registry.find(item)?;
        let flags = RUNTIME.registry.entry(found.index)?.flags;
        if !(found.exact && flags.contains(Flags::SYNC_ON_CHANGE)) {
            return self.write(item, Want::Value);
        }
        if let Some(number) = self.mirrors.number_of(item) {
            return self.write_number(Form::Mirror, number);
        }
        let number = self.mirrors.len() as u32;
        self.mirrors
            .numbers
            .get_or_insert_default()
            .insert(item.as_ptr().addr(), number);
        self.mirrors.add(item, found.index, true);
        self.frame
            .put(Tag::new(found.index, Form::Mirror).to_bits())?;
        Ok(self.frame.put(number)?)
    }

    fn write_number(&mut self, form: Form, number: u32) -> Result<()> {
        self.frame.put(Tag::new(0, form).to_bits())?;
        Ok(self.frame.put(number)?)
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

/// Explains a key that a mirror did not take. `added` is whether the mirror grew by it.
#[inline(always)]
pub fn require_distinct(key: &Object<'_>, added: PyResult<bool>) -> Result<()> {
    match added {
        Ok(true) => Ok(()),
        refused => explain_key(key, refused.err()),
    }
}

#[cold]
fn explain_key(key: &Object<'_>, error: Option<PyErr>) -> Result<()> {
    match error {
        None => Err(Error::conversion(format!(
            "Two keys that differ in Java are equal in Python, as 1, 1L and true are: {}.",
            key.repr()?
        ))),
        Some(error) if error.is_instance_of::<PyTypeError>(key.py()) => {
            Err(Error::conversion(format!(
                "Python cannot hash a key ({}). Use Py.tuple for a key with several parts.",
                error.value(key.py())
            )))
        }
        Some(error) => Err(error.into()),
    }
}
