//! What Python keeps for each thread, held apart from any thread state.
//!
//! A virtual thread runs each call on some carrier's thread state, and brings these along: its
//! context variables and its attributes of `threading.local` objects.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::{Bound, ffi};

#[derive(Default)]
pub struct Locals {
    context: Option<Py<PyAny>>,
    /// The entries of the thread state's dict.
    entries: Option<Py<PyDict>>,
    #[cfg(Py_3_13)]
    local_keys: local_keys::Pair,
}

pub(crate) fn state_dict(py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
    // SAFETY: the thread is attached, and the function returns a borrowed dict or null.
    unsafe {
        Ok(
            Bound::from_borrowed_ptr_or_err(py, ffi::PyThreadState_GetDict())?
                .cast_into_unchecked(),
        )
    }
}

impl Locals {
    /// Makes these the current thread state's, until [`Locals::leave`].
    pub fn enter(&mut self, py: Python<'_>) -> PyResult<()> {
        if let Some(entries) = self.entries.take() {
            let dict = state_dict(py)?;
            for (key, value) in entries.into_bound(py) {
                if !belongs_to_dead_local(&value)? {
                    dict.set_item(key, value)?;
                }
            }
        }
        // SAFETY: the thread is attached, and what is entered is a context.
        unsafe {
            let context = match self.context.take() {
                Some(context) => context,
                None => Bound::from_owned_ptr_or_err(py, ffi::PyContext_New())?.unbind(),
            };
            if ffi::PyContext_Enter(self.context.insert(context).as_ptr()) != 0 {
                return Err(PyErr::fetch(py));
            }
        }
        #[cfg(Py_3_13)]
        local_keys::swap(py, &mut self.local_keys)?;
        Ok(())
    }

    pub fn leave(&mut self, py: Python<'_>) -> PyResult<()> {
        // SAFETY: the thread is attached, and `enter` entered this context.
        let exit = |context: &Py<PyAny>| unsafe { ffi::PyContext_Exit(context.as_ptr()) };
        if self
            .context
            .as_ref()
            .is_some_and(|context| exit(context) != 0)
        {
            return Err(PyErr::fetch(py));
        }
        self.take_attributes(py)
    }

    /// Whether a thread that has left has nothing that it could miss.
    pub fn is_empty(&self, py: Python<'_>) -> bool {
        #[cfg(Py_3_13)]
        if self.local_keys.iter().any(Option::is_some) {
            return false;
        }
        let has_variables = |context: &Py<PyAny>| !context.bind(py).is_empty().unwrap_or(false);
        self.entries.is_none() && !self.context.as_ref().is_some_and(has_variables)
    }

    /// Takes over what an ending thread has, so that another thread can finalise it.
    pub fn take(py: Python<'_>) -> PyResult<Self> {
        // SAFETY: the thread is attached, and the function returns a new reference or null.
        let context = unsafe { Bound::from_owned_ptr_or_err(py, ffi::PyContext_CopyCurrent()) }?;
        let mut locals = Self {
            context: Some(context.unbind()),
            ..Self::default()
        };
        locals.take_attributes(py)?;
        Ok(locals)
    }

    fn take_attributes(&mut self, py: Python<'_>) -> PyResult<()> {
        let dict = state_dict(py)?;
        if !dict.is_empty() {
            self.entries = Some(dict.copy()?.unbind());
            dict.clear();
        }
        #[cfg(Py_3_13)]
        local_keys::swap(py, &mut self.local_keys)?;
        Ok(())
    }
}

/// Before 3.13 a `threading.local` keys its entry by its address, and removes it from every thread
/// state as it dies. An entry that was away then must not serve a new one at that address.
fn belongs_to_dead_local(value: &Bound<'_, PyAny>) -> PyResult<bool> {
    if cfg!(Py_3_13) || value.get_type().name()? != "_localdummy" {
        return Ok(false);
    }
    // Only its `threading.local` refers to it weakly.
    Ok(!crate::heap::is_weakly_referenced(value))
}

/// From 3.13, `threading.local` finds a thread's attributes by two fields of the thread state.
#[cfg(Py_3_13)]
mod local_keys {
    use pyo3::exceptions::PySystemError;
    use pyo3::ffi;
    use pyo3::prelude::*;
    use pyo3::sync::PyOnceLock;

    /// `threading_local_key` and `threading_local_sentinel`.
    pub type Pair = [Option<Py<PyAny>>; 2];

    /// No thread state of these versions is smaller than this.
    const SEARCHED_WORDS: usize = 64;

    static POSITION: PyOnceLock<usize> = PyOnceLock::new();

    /// The struct differs by version, so the key is looked for where a new local has put it.
    pub fn position(py: Python<'_>) -> PyResult<usize> {
        let find = || {
            let local = py.import("_thread")?.call_method0("_local")?;
            let referents = py.import("gc")?.call_method1("get_referents", (&local,))?;
            for referent in referents.try_iter()? {
                let Ok(by_thread) = referent?.cast_into::<pyo3::types::PyDict>() else {
                    continue;
                };
                for key in by_thread.keys() {
                    // SAFETY: the thread is attached, and the words are inside its state.
                    let holds_key = |word: &usize| unsafe {
                        *ffi::PyThreadState_Get()
                            .cast::<*mut ffi::PyObject>()
                            .add(*word)
                            == key.as_ptr()
                    };
                    if let Some(word) = (0..SEARCHED_WORDS).find(holds_key) {
                        return Ok(word);
                    }
                }
            }
            Err(PySystemError::new_err(
                "this Python's thread state is not one that Jynx knows",
            ))
        };
        POSITION.get_or_try_init(py, find).copied()
    }

    pub fn swap(py: Python<'_>, pair: &mut Pair) -> PyResult<()> {
        let word = position(py)?;
        // SAFETY: the two fields are adjacent, each owns a reference or is null, as a `Pair`'s
        // halves are, and only this thread uses them.
        unsafe {
            let fields = ffi::PyThreadState_Get()
                .cast::<*mut ffi::PyObject>()
                .add(word);
            std::ptr::swap(fields.cast::<Pair>(), pair);
        }
        Ok(())
    }
}
