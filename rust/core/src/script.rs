//! What the JSR-223 engine does on every call: it runs code, and notices which globals changed.

use std::sync::atomic::{AtomicU64, Ordering};

use jynx_python::watch;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PySet, PyString, PyTuple, PyType};
use pyo3::{PyTraverseError, PyVisit, intern};

use crate::prelude::*;

/// The globals of one `Bindings`. Java's lock on its scope guards `bind`, `unbind` and `changes`.
#[pyclass(frozen, subclass, module = "jynx._native")]
pub struct Globals {
    names: Py<PyDict>,
    /// The globals when Java last knew, and their mark then.
    seen: Py<PyDict>,
    seen_mark: AtomicU64,
    /// The names that Java has bound, which it hears of even if they are private.
    given: Py<PySet>,
    /// One byte of Java's memory, which tells it to ask for the `changes`.
    has_changes: Py<PyAny>,
    /// What `call` gives if there is nothing to call.
    missing: Py<PyAny>,
    /// The class that `sys.stdin` must have while a script runs.
    input: Py<PyType>,
}

#[pymethods]
impl Globals {
    #[new]
    fn new(
        names: &Bound<'_, PyDict>,
        has_changes: Py<PyAny>,
        missing: Py<PyAny>,
        input: Py<PyType>,
    ) -> PyResult<Self> {
        Ok(Self {
            seen: names.copy()?.unbind(),
            seen_mark: watch::mark(names).into(),
            names: names.clone().unbind(),
            given: PySet::empty(names.py())?.unbind(),
            has_changes,
            missing,
            input,
        })
    }

    /// Takes names and their values in turn.
    #[pyo3(signature = (*pairs))]
    fn bind(&self, pairs: &Bound<'_, PyTuple>) -> PyResult<()> {
        let py = pairs.py();
        for [name, value] in pairs.as_slice().as_chunks().0 {
            // With a GIL, no other change can come between: `seen` keeps the old value alive.
            let is_only_change = cfg!(not(Py_GIL_DISABLED)) && self.is_as_seen(py);
            self.names.bind(py).set_item(name, value)?;
            if is_only_change {
                self.saw(watch::mark(self.names.bind(py)));
            }
            self.seen.bind(py).set_item(name, value)?;
            if is_private(name) {
                self.given.bind(py).add(name)?;
            }
        }
        Ok(())
    }

    fn unbind(&self, name: &Object<'_>) -> PyResult<()> {
        let py = name.py();
        for dict in [&self.names, &self.seen] {
            dict.call_method1(py, intern!(py, "pop"), (name, py.None()))?;
        }
        self.given.bind(py).discard(name).map(drop)
    }

    /// Runs each code object, and gives the value of the last.
    fn run<'py>(&self, script: &Bound<'py, PyTuple>) -> PyResult<Object<'py>> {
        static EVAL: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let py = script.py();
        let eval = EVAL.import(py, "builtins", "eval")?;
        self.redirect_input(py)?;
        let mut result = py.None().into_bound(py);
        for code in script.as_slice() {
            result = eval.call1((code, &self.names))?;
        }
        self.announce_changes(py).map(|()| result)
    }

    #[pyo3(signature = (target, name, /, *arguments, **keywords))]
    fn call<'py>(
        &self,
        target: &Object<'py>,
        name: &Bound<'py, PyString>,
        arguments: &Bound<'py, PyTuple>,
        keywords: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        let py = target.py();
        self.redirect_input(py)?;
        let result = match target.getattr_opt(name)? {
            Some(found) if found.is_callable() => found.call(arguments, keywords)?,
            _ => self.missing.bind(py).clone(),
        };
        self.announce_changes(py).map(|()| result)
    }

    /// Anything may have replaced `sys.stdin` since the last call.
    fn redirect_input(&self, py: Python<'_>) -> PyResult<()> {
        static SYS: PyOnceLock<Py<PyDict>> = PyOnceLock::new();
        let (sys, name) = (SYS.import(py, "sys", "__dict__")?, intern!(py, "stdin"));
        let class = self.input.bind(py);
        match sys.get_item(name)? {
            Some(input) if input.is_exact_instance(class) => Ok(()),
            other => sys.set_item(name, class.call1((other,))?),
        }
    }

    /// Any changes since Java last knew: a count, those deleted names, then names and values.
    fn changes<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        if self.is_as_seen(py) {
            return Ok(None);
        }
        let mark = watch::mark(self.names.bind(py));
        let (seen, given) = (self.seen.bind(py), self.given.bind(py));
        let (mut deleted, mut bound) = (Vec::new(), Vec::new());
        // Dropping an old value can run any code, so that comes last.
        let mut old_values = Vec::new();
        for (name, value) in differences(seen, self.names.bind(py))? {
            old_values.push(seen.get_item(&name)?);
            let is_shared = !is_private(&name) || given.contains(&name)?;
            if let Some(value) = value {
                seen.set_item(&name, &value)?;
                bound.extend(is_shared.then_some([name, value]).into_iter().flatten());
            } else {
                seen.del_item(&name)?;
                given.discard(&name)?;
                deleted.extend(is_shared.then_some(name));
            }
        }
        self.saw(mark);
        if deleted.is_empty() && bound.is_empty() {
            return Ok(None);
        }
        let count = deleted.len().into_pyobject(py)?.into_any();
        PyTuple::new(py, [vec![count], deleted, bound].concat()).map(Some)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        visit.call(&self.names)?;
        visit.call(&self.seen)?;
        visit.call(&self.given)?;
        visit.call(&self.has_changes)?;
        visit.call(&self.missing)?;
        visit.call(&self.input)
    }
}

impl Globals {
    fn is_as_seen(&self, py: Python<'_>) -> bool {
        watch::is_unchanged(self.names.bind(py), self.seen_mark.load(Ordering::Relaxed))
    }

    fn saw(&self, mark: u64) {
        self.seen_mark.store(mark, Ordering::Relaxed);
    }

    fn announce_changes(&self, py: Python<'_>) -> PyResult<()> {
        if !self.is_as_seen(py) {
            self.has_changes.bind(py).set_item(0, 1)?;
        }
        Ok(())
    }
}

/// Whether it starts with `__`, or is a key that `Bindings` would refuse.
fn is_private(name: &Object<'_>) -> bool {
    let text = name.cast::<PyString>().map(Bound::to_string_lossy);
    !text.is_ok_and(|text| !text.is_empty() && !text.starts_with("__"))
}

/// The keys that one dict lacks, or that have another object in each, with their values now.
fn differences<'py>(
    before: &Bound<'py, PyDict>,
    now: &Bound<'py, PyDict>,
) -> PyResult<Vec<(Object<'py>, Option<Object<'py>>)>> {
    let now = match cfg!(Py_GIL_DISABLED) {
        true => &now.copy()?,
        false => now,
    };
    let mut changed = Vec::new();
    let mut kept = 0;
    // The two are mostly in the same order, which saves the look-up.
    let mut in_order = before.iter().peekable();
    for (key, value) in now {
        let earlier = match in_order.next_if(|(next, _)| next.is(&key)) {
            Some((_, earlier)) => Some(earlier),
            None => before.get_item(&key)?,
        };
        kept += usize::from(earlier.is_some());
        if !earlier.is_some_and(|earlier| earlier.is(&value)) {
            changed.push((key, Some(value)));
        }
    }
    if kept < before.len() {
        for (key, _) in in_order {
            if !now.contains(&key)? {
                changed.push((key, None));
            }
        }
    }
    Ok(changed)
}
