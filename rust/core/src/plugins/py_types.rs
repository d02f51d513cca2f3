//! The Python types of a plugin's entries: imported, or defined here for a Java class.

use jynx_python::layout::{self, HEADER_BYTES};
use jynx_typemap::TmeIndex;
use pyo3::exceptions::{PyBaseException, PyException, PyModuleNotFoundError};
use pyo3::types::PyType;

use super::entry::PluginEntry;
use super::library::Library;
use super::refusal;
use crate::java::define_layout;
use crate::prelude::*;
use crate::registry::Registry;
use crate::runtime::Runtime;
use crate::types::TME_INDEX_JAVA_OBJECT;

/// Unlike a builtin's, a plugin's module is imported at once, so that a wrong entry fails here.
pub fn find<'py>(
    py: Python<'py>,
    runtime: &Runtime,
    library: &Library,
    plugin: &'static PluginEntry,
) -> Result<Bound<'py, PyType>> {
    let entry = &plugin.entry;
    let ((module, attribute), bytes) = (entry.py_type, entry.truncate_trailing);
    let refuse = |problem: String| {
        refusal(format!(
            "the entry for {} is refused: {problem}",
            entry.type_name
        ))
    };
    let not_imported = |error: PyErr| {
        if !error.is_instance_of::<PyException>(py) {
            return error;
        }
        let problem = format!("{module}.{attribute} cannot be imported: {error}");
        let refused = PyErr::from(refuse(problem));
        refused.set_cause(py, Some(error));
        refused
    };
    if plugin.is_stub() {
        if let Some(home) = import_if_present(py, module).map_err(not_imported)?
            && home.hasattr(attribute)?
            && library.first_index.get().is_none()
        {
            return Err(refuse(format!(
                "TRUNCATED defines a type, and {module}.{attribute} exists already"
            )));
        }
        return define_layout(py, runtime, &plugin.qualified_name, bytes);
    }

    let found = py.import(module).and_then(|home| home.getattr(attribute));
    let class = (found.map_err(not_imported)?.cast_into::<PyType>())
        .map_err(|_| refuse(format!("{module}.{attribute} is not a type")))?;
    let java_object = runtime.registry.py_type(py, TME_INDEX_JAVA_OBJECT)?;
    if class.is_subclass_of::<PyType>()?
        || class.is_subclass_of::<PyBaseException>()?
        || class.is_subclass(&java_object)?
    {
        return Err(refuse(
            "a metaclass, an exception or a Java class keeps the entry that it has".into(),
        ));
    }
    let available = layout::basic_size(&class).saturating_sub(HEADER_BYTES);
    if bytes > available {
        return Err(refuse(format!(
            "truncate_trailing is {bytes}, but {module}.{attribute} has only {available} bytes \
             after the object header"
        )));
    }
    // The registry only knows `_decimal.Decimal` for a duplicate once `decimal` is imported.
    if let Ok(home) = class.module() {
        import_if_present(py, home.to_str()?).map_err(not_imported)?;
    }
    Ok(class)
}

fn import_if_present<'py>(py: Python<'py>, name: &str) -> PyResult<Option<Bound<'py, PyModule>>> {
    match py.import(name) {
        Err(error) if error.is_instance_of::<PyModuleNotFoundError>(py) => {
            // A module that is there, and misses another, must not be replaced by an empty one.
            let missing: Option<String> = error.value(py).getattr("name")?.extract()?;
            let is_itself = |missing| format!("{name}.").starts_with(&format!("{missing}."));
            if missing.is_some_and(is_itself) {
                Ok(None)
            } else {
                Err(error)
            }
        }
        imported => imported.map(Some),
    }
}

/// Puts a type that was defined here where its entry says, in a new module if there is none.
pub fn publish(py: Python<'_>, registry: &Registry, index: TmeIndex) -> Result<()> {
    let (module, attribute) = registry.entry(index)?.py_type;
    let empty = PyModule::new(py, module)?;
    let home = crate::modules::loaded(py).call_method1("setdefault", (module, empty))?;
    Ok(home.setattr(attribute, registry.py_type(py, index)?)?)
}
