//! Finds the entry for an index, and for a Python object by its type.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use jynx_python::layout;
use jynx_typemap::{Bridge, MAX_ENTRIES, TmeIndex, TypeMapEntry};
use once_cell::sync::OnceCell;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::types::{PyDict, PyType};

use crate::prelude::*;

/// The bridge that entries are declared for.
pub struct Core;

impl Bridge for Core {
    type Crossing<'py> = Crossing<'py>;
    type Object<'py> = Object<'py>;
    type Mirror = Mirror;
    type Error = Error;
}

pub type Entry = TypeMapEntry<Core>;

type NewEntry<'a, 'py> = (&'static Entry, Option<&'a Bound<'py, PyType>>);

#[derive(Clone, Copy)]
pub struct Found {
    pub index: TmeIndex,
    /// False for an instance of a subclass of the entry's type.
    pub exact: bool,
}

impl Found {
    #[inline(always)]
    fn from_line(line: u64) -> Self {
        Self {
            index: line as TmeIndex,
            exact: line & 1 << 8 != 0,
        }
    }
}

struct Row {
    entry: &'static Entry,
    /// Unset until the type's module has been imported.
    py_type: OnceCell<Py<PyType>>,
}

const CACHE_LINES: usize = 1024;

pub struct Registry {
    rows: [OnceCell<Row>; MAX_ENTRIES],
    /// A type's version and its `Found`. A line needs no reference to its type, and matches nothing
    /// once that type is changed or gone. The cache is cleared before a version can be reused.
    cache: [AtomicU64; CACHE_LINES],
    /// How often the rows have changed. Whoever adds rows or writes to the cache holds this lock,
    /// and runs no Python code meanwhile.
    changes: Mutex<u64>,
}

impl Registry {
    pub const fn new() -> Self {
        Self {
            rows: [const { OnceCell::new() }; MAX_ENTRIES],
            cache: [const { AtomicU64::new(0) }; CACHE_LINES],
            changes: Mutex::new(0),
        }
    }

    pub fn register_builtins(&self, builtins: &'static [Entry]) -> std::result::Result<(), String> {
        let builtins: Vec<_> = builtins.iter().map(|entry| (entry, None)).collect();
        self.register(&builtins).map(drop)
    }

    /// Gives the entries the next indexes, and returns the first. If one is inconsistent or repeats
    /// another, none is registered. An entry comes with its type if that is known already.
    pub fn register(&self, entries: &[NewEntry<'_, '_>]) -> std::result::Result<TmeIndex, String> {
        let mut changes = self.changes();
        let first = self.registered().count();
        for (position, &(entry, class)) in entries.iter().enumerate() {
            let refusal =
                |problem: &str| format!("the entry for {} is refused: {problem}", entry.type_name);
            entry.check().map_err(refusal)?;
            let known = (self.registered()).map(|row| (row.entry, row.py_type.get()));
            let earlier = (entries[..position].iter())
                .map(|&(entry, class)| (entry, class.map(Bound::as_unbound)));
            for (other, other_class) in known.chain(earlier) {
                if other.type_name == entry.type_name {
                    return Err(refusal("its name is already registered"));
                } else if other.py_type == entry.py_type
                    || class.zip(other_class).is_some_and(|(new, old)| new.is(old))
                {
                    let name = other.type_name;
                    return Err(refusal(&format!(
                        "its type is already registered, as {name}"
                    )));
                }
            }
            if first + position == MAX_ENTRIES {
                return Err(refusal("the registry is full"));
            }
        }
        for (row, &(entry, class)) in self.rows[first..].iter().zip(entries) {
            let py_type = class.map_or_else(OnceCell::new, |class| class.clone().unbind().into());
            row.get_or_init(|| Row { entry, py_type });
        }
        self.clear_cache(&mut changes);
        Ok(first as TmeIndex)
    }

    /// Registers an application's entry. The registry only grows, so the entry lives for good.
    pub fn add(&self, entry: Entry, class: &Bound<'_, PyType>) -> Result<TmeIndex> {
        let registered = self.register(&[(Box::leak(Box::new(entry)), Some(class))]);
        Ok(registered.map_err(PyValueError::new_err)?)
    }

    #[inline]
    fn row(&self, index: TmeIndex) -> Result<&Row> {
        self.rows[usize::from(index)]
            .get()
            .ok_or_else(Error::malformed)
    }

    #[inline]
    pub fn entry(&self, index: TmeIndex) -> Result<&'static Entry> {
        Ok(self.row(index)?.entry)
    }

    /// The entry's type. This imports its module if need be.
    pub fn py_type<'py>(&self, py: Python<'py>, index: TmeIndex) -> Result<Bound<'py, PyType>> {
        let row = self.row(index)?;
        if let Some(known) = row.py_type.get() {
            return Ok(known.bind(py).clone());
        }
        let (module, attribute) = row.entry.py_type;
        let class = py
            .import(module)?
            .getattr(attribute)?
            .cast_into::<PyType>()?;
        self.resolve(row, &class);
        Ok(class)
    }

    /// The entry of the object's exact type, else of its nearest registered base.
    #[inline(always)]
    pub fn find(&self, object: &Object<'_>) -> Result<Found> {
        let version = layout::type_version(object);
        let line = self.cache[version as usize % CACHE_LINES].load(Ordering::Relaxed);
        if version != 0 && (line >> 32) as u32 == version {
            return Ok(Found::from_line(line));
        }
        self.search(object).map(Found::from_line)
    }

    #[cold]
    fn search(&self, object: &Object<'_>) -> Result<u64> {
        if layout::versions_restarted(object.py())? {
            self.clear_cache(&mut self.changes());
        }
        layout::assign_type_version(object);
        let version = layout::type_version(object);
        let before = *self.changes();
        let found = self.find_type(&object.get_type())?;
        let line = u64::from(version) << 32 | u64::from(found.exact) << 8 | u64::from(found.index);
        // An entry that another thread added meanwhile may be nearer.
        let changes = self.changes();
        if *changes == before {
            self.cache[version as usize % CACHE_LINES].store(line, Ordering::Relaxed);
        }
        Ok(line)
    }

    /// As `find`, for the instances of a type.
    pub fn find_type(&self, class: &Bound<'_, PyType>) -> Result<Found> {
        self.resolve_imported(class.py())?;
        for (distance, base) in class.mro().iter().enumerate() {
            let is_base = |row: &Row| row.py_type.get().is_some_and(|class| class.is(&base));
            if let Some(index) = self.registered().position(is_base) {
                return Ok(Found {
                    index: index as TmeIndex,
                    exact: distance == 0,
                });
            }
        }
        Err(PyTypeError::new_err("a type's MRO leaves out object").into())
    }

    fn registered(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().map_while(OnceCell::get)
    }

    /// Finds the types of modules that have been imported by now, and imports none.
    pub fn resolve_imported(&self, py: Python<'_>) -> Result<()> {
        let modules = crate::modules::loaded(py);
        for row in self.registered().filter(|row| row.py_type.get().is_none()) {
            let (module, attribute) = row.entry.py_type;
            if let Some(module) = modules.get_item(module)?
                && let Ok(globals) = module.getattr(intern!(py, "__dict__"))
                && let Some(class) = globals.cast::<PyDict>()?.get_item(attribute)?
                && let Ok(class) = class.cast::<PyType>()
            {
                self.resolve(row, class);
            }
        }
        Ok(())
    }

    fn resolve(&self, row: &Row, class: &Bound<'_, PyType>) {
        if row.py_type.set(class.clone().unbind()).is_ok() {
            self.clear_cache(&mut self.changes());
        }
    }

    fn changes(&self) -> MutexGuard<'_, u64> {
        self.changes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn clear_cache(&self, changes: &mut u64) {
        *changes += 1;
        self.cache
            .iter()
            .for_each(|line| line.store(0, Ordering::Relaxed));
    }
}
