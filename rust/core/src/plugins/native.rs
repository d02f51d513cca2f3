//! The functions of `jynx._native` with which Java loads a plugin.

use std::path::PathBuf;

use jynx_typemap::TmeIndex;
use pyo3::types::{PyTuple, PyType};

use super::library::Library;
use super::{collection, lock, py_types, refusal};
use crate::global::RUNTIME;
use crate::prelude::*;

pub fn install(native: &Bound<'_, PyModule>) -> PyResult<()> {
    native.add_function(wrap_pyfunction!(open_plugin, native)?)?;
    native.add_function(wrap_pyfunction!(describe_entry, native)?)?;
    native.add_function(wrap_pyfunction!(report_refusal, native)?)
}

/// An entry's flags and its `truncate_trailing`, whichever class loader added it.
#[pyfunction]
fn describe_entry(index: TmeIndex) -> Result<(u32, usize)> {
    let entry = RUNTIME.registry.entry(index)?;
    Ok((entry.flags.bits(), entry.truncate_trailing))
}

/// Java tells of every refusal, since some are its own.
#[pyfunction]
fn report_refusal(message: &str) {
    tracing::debug!("{message}");
}

/// Reads a library's table, and finds or makes its Python types.
#[pyfunction]
fn open_plugin(py: Python<'_>, path: PathBuf) -> Result<OpenPlugin> {
    let library = Library::open(&RUNTIME.plugins, &path).map_err(refusal)?;
    let types = (library.entries.iter())
        .map(|plugin| py_types::find(py, &RUNTIME, library, plugin).map(Bound::unbind))
        .collect::<Result<_>>()?;
    Ok(OpenPlugin {
        library,
        types,
        path,
    })
}

#[pyclass(frozen, immutable_type, module = "jynx")]
struct OpenPlugin {
    library: &'static Library,
    types: Vec<Py<PyType>>,
    path: PathBuf,
}

#[pymethods]
impl OpenPlugin {
    /// The same for each opening of one library.
    fn identity(&self) -> usize {
        self.library.address
    }

    /// What Java's `PluginEntry` is made from.
    fn describe<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let rows = self.library.entries.iter().map(|plugin| {
            let entry = &plugin.entry;
            (
                entry.type_name,
                entry.jy_class,
                entry.jy_subclass,
                entry.jy_codec,
                entry.truncate_trailing,
                entry.flags.bits(),
                entry.jy_sources.first(),
            )
        });
        PyTuple::new(py, rows)
    }

    /// Registers all of the entries or none, unless another class loader has. Returns the first
    /// one's index.
    fn register(&self, py: Python<'_>) -> Result<TmeIndex> {
        let (library, plugins) = (self.library, &RUNTIME.plugins);
        RUNTIME.registry.resolve_imported(py)?;
        let entries: Vec<_> = (library.entries.iter().zip(&self.types))
            .map(|(plugin, class)| (&plugin.entry, Some(class.bind(py))))
            .collect();
        for (plugin, class) in library.entries.iter().zip(&self.types) {
            let in_one_step = collection::can_change_in_one_step(class.bind(py))?;
            plugin.changes_in_one_step.get_or_init(|| in_one_step);
        }
        let _one_at_a_time = lock(&plugins.libraries);
        if let Some(&first) = library.first_index.get() {
            return Ok(first);
        }
        let first = RUNTIME.registry.register(&entries).map_err(refusal)?;
        for (place, plugin) in plugins.by_index[first.into()..]
            .iter()
            .zip(&library.entries)
        {
            place.get_or_init(|| (library, plugin));
        }
        Ok(*library.first_index.get_or_init(|| first))
    }

    /// From now on the entries' values cross to this host, which has Java's half of them.
    fn enable(&self, py: Python<'_>, host: u32) -> Result<()> {
        let first = *self
            .library
            .first_index
            .get()
            .ok_or_else(Error::malformed)?;
        let mut hosts = lock(&self.library.hosts);
        if !hosts.contains(&host) {
            hosts.push(host);
            let names = self.library.entries.iter().map(|it| it.entry.type_name);
            let (path, names) = (self.path.display(), Vec::from_iter(names).join(", "));
            tracing::debug!("Loaded the plugin {path}, with entries from index {first}: {names}.");
        }
        drop(hosts);
        (self.library.entries.iter().zip(first..=TmeIndex::MAX))
            .filter(|(plugin, _)| plugin.is_stub())
            .try_for_each(|(_, index)| py_types::publish(py, &RUNTIME.registry, index))
    }
}
