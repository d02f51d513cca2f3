//! What Python keeps for each thread, held apart from any thread state.
//!
//! A virtual thread runs each call on some carrier's thread state, and brings these along: its
//! context variables and its attributes of `threading.local` objects.

#[cfg(Py_3_13)]
mod keys;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::{Bound, ffi};

#[derive(Default)]
pub struct Locals {
    context: Option<Py<PyAny>>,
    /// The entries of the thread state's dict.
    entries: Option<Py<PyDict>>,
    #[cfg(Py_3_13)]
    local_keys: keys::Pair,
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
        keys::swap(py, &mut self.local_keys)?;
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
        keys::swap(py, &mut self.local_keys)?;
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
