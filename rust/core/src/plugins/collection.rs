//! The sync functions that the registry has for a plugin's mirrored collection.
//!
//! The plugin only fills, compares and lists the Python object. The core keeps the snapshot, and
//! reads and writes the items, as it does for a list.

use jynx_python::alone;
use jynx_typemap::TmeIndex;
use jynx_typemap::plugin::host::Interpreter;
use pyo3::types::{PyDict, PySet, PyTuple, PyType};

use super::services::Services;
use crate::prelude::*;
use crate::runtime::Runtime;

/// Whether the contents of such a collection can be replaced with no Python code, and so with no
/// other thread getting in between. Adding a key may run its `__hash__`.
pub fn can_change_in_one_step(class: &Bound<'_, PyType>) -> PyResult<bool> {
    let has_keys = class.is_subclass_of::<PyDict>()? || class.is_subclass_of::<PySet>()?;
    Ok(alone::is_written_in_c(class) && !has_keys)
}

/// A mirror whose entry is a plugin's.
pub struct Collection<'a, 'py> {
    services: Services<'py>,
    object: &'a Object<'py>,
}

impl<'a, 'py> Collection<'a, 'py> {
    pub fn new(
        runtime: &'static Runtime,
        index: TmeIndex,
        object: &'a Object<'py>,
    ) -> Result<Self> {
        let mut services = Services::new(object.py(), runtime, index)?;
        services.bars_python_code = services.plugin.changes_in_one_step.get() == Some(&true);
        Ok(Self { services, object })
    }

    fn of(crossing: &Crossing<'py>, mirror: &'a Mirror) -> Result<Self> {
        let object = mirror.object.bind(crossing.py);
        Self::new(crossing.runtime, mirror.index, object)
    }

    pub fn items(&self) -> Result<Bound<'py, PyTuple>> {
        (self.services).items(&self.services.run(&[]).py2jy(self.object)?)
    }

    pub fn differs_from(&self, snapshot: &Bound<'py, PyTuple>) -> Result<bool> {
        self.services.run(&[]).py_check(self.object, snapshot)
    }

    fn fill(&self, items: &Bound<'py, PyTuple>) -> Result<()> {
        let parts = std::slice::from_ref(items.as_any());
        self.services.run(parts).jy2py(self.object, &mut [])?;
        // What is missing would pass for Python's change, and be taken out of Java's collection.
        if self.differs_from(items)? {
            return Err(Error::conversion(format!(
                "Python's {} does not take all {} items of Java's collection as they are.",
                self.services.plugin.entry.type_name,
                items.len()
            )));
        }
        Ok(())
    }

    /// Gives it new items. False, and it is left alone, if it no longer has the old ones.
    pub fn replace(mut self, old: &Bound<'py, PyTuple>, new: &Bound<'py, PyTuple>) -> Result<bool> {
        self.services.is_alone = self.services.bars_python_code;
        let step = || {
            if self.differs_from(old)? {
                return Ok(false);
            }
            (self.fill(new).map(|()| true)).or_else(|refusal| self.fill(old).and(Err(refusal)))
        };
        match self.services.is_alone {
            true => alone::run(old.py(), step),
            false => step(),
        }
    }
}

pub fn py_init<'py>(crossing: &mut Crossing<'py>, incoming: Incoming<'py>) -> Result<Object<'py>> {
    let services = Services::new(crossing.py, crossing.runtime, incoming.index)?;
    let made = services.run(&[]).py_init()?;
    // A mirror that Python keeps is known by its type.
    match made.get_type().is(services.py_type()?) {
        true => Ok(made),
        false => Err(services.fault("made a collection of another type")),
    }
}

pub fn jy2py(crossing: &mut Crossing<'_>, mirror: &mut Mirror) -> Result<()> {
    let items = crossing.read_items()?;
    Collection::of(crossing, mirror)?.fill(&items)?;
    mirror.snapshot = items.unbind();
    Ok(())
}

pub fn py_check(crossing: &mut Crossing<'_>, mirror: &Mirror) -> Result<bool> {
    Collection::of(crossing, mirror)?.differs_from(mirror.snapshot.bind(crossing.py))
}

pub fn py2jy(crossing: &mut Crossing<'_>, mirror: &mut Mirror) -> Result<()> {
    let items = Collection::of(crossing, mirror)?.items()?;
    crossing.write_edit(mirror, items, 1)
}
