//! Calls of Java's methods, constructors and fields. No Python code runs on the way.

#![expect(unsafe_code, reason = "CPython calls a method through a field")]

use jynx_python::layout;
use jynx_python::stub::{self, Class};
use jynx_python::vectorcall::{self, Callable, Slot};
use pyo3::exceptions::PyTypeError;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyTuple};
use pyo3::{PyTraverseError, PyVisit, intern};

use super::stubs::held_by;
use super::{Held, Host, direct, upcall};
use crate::global::RUNTIME;
use crate::prelude::*;
use crate::runtime::Runtime;
use crate::wire::Upcall;
use crate::{buffers, links};

// All the overloads of one name in one class. A doc comment here would hide each one's `__doc__`.
#[pyclass(frozen, immutable_type, module = "jynx")]
struct JavaMethod {
    slot: Slot,
    /// The stub of the class's view, which keeps the target valid.
    view: Option<Py<PyAny>>,
    /// The view's slot and the member's number in it.
    target: Option<(&'static Host, i64)>,
    qualified_name: String,
}

pub(super) fn install(native: &Bound<'_, PyModule>) -> PyResult<()> {
    native.add_class::<JavaMethod>()?;
    let sample = JavaMethod {
        slot: Slot::of::<JavaMethod>(),
        view: None,
        target: None,
        qualified_name: String::new(),
    };
    let sample = Bound::new(native.py(), sample)?;
    // SAFETY: the slot is a field of each instance, and no other thread runs Python yet.
    unsafe { vectorcall::enable_method(&sample, &sample.get().slot) };
    Ok(())
}

/// Calls Java while Python has copies of Java's collections or arrays, which the method may use.
#[inline(never)]
fn call_in_step<'py>(
    py: Python<'py>,
    host: &'static Host,
    target: i64,
    arguments: &[Object<'py>],
    makes: Option<&Class<'py>>,
) -> Result<Object<'py>> {
    let call = || direct::call(py, host, target, arguments, makes);
    let with_arrays = || {
        if host.runtime.copies.any() {
            buffers::around_method(py, &host.runtime.copies, arguments, &call)
        } else {
            call()
        }
    };
    if links::must_synchronise(host) {
        links::around_call(py, host, &with_arrays)
    } else {
        with_arrays()
    }
}

impl JavaMethod {
    #[inline(always)]
    fn run<'py>(
        &self,
        py: Python<'py>,
        arguments: &[Object<'py>],
        keywords: bool,
        makes: Option<&Class<'py>>,
    ) -> PyResult<Object<'py>> {
        if keywords {
            return Err(self.refuse_keywords());
        }
        let (host, target) = self.target.ok_or_else(Error::malformed)?;
        if host.runtime.copies.any() || links::must_synchronise(host) {
            return Ok(call_in_step(py, host, target, arguments, makes)?);
        }
        Ok(direct::call(py, host, target, arguments, makes)?)
    }

    #[cold]
    fn refuse_keywords(&self) -> PyErr {
        PyTypeError::new_err(format!(
            "{}() takes no keyword arguments, because it is Java's",
            self.qualified_name
        ))
    }
}

impl Callable for JavaMethod {
    #[inline(always)]
    fn call<'py>(
        callee: &Object<'py>,
        arguments: &[Object<'py>],
        keywords: bool,
    ) -> PyResult<Object<'py>> {
        let method = callee.cast_exact::<Self>()?.get();
        method.run(callee.py(), arguments, keywords, None)
    }
}

#[pymethods]
impl JavaMethod {
    #[new]
    #[pyo3(text_signature = None)]
    fn new(view: Object<'_>, number: u32, qualified_name: String) -> Result<Self> {
        let Held { host, slot, .. } = held_by(&RUNTIME, &view)?;
        Ok(Self {
            slot: Slot::of::<Self>(),
            view: Some(view.unbind()),
            target: Some((host, i64::from(slot) << 32 | i64::from(number))),
            qualified_name,
        })
    }

    #[pyo3(signature = (*arguments, **keywords))]
    fn __call__<'py>(
        this: &Bound<'py, Self>,
        arguments: &Bound<'py, PyTuple>,
        keywords: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        let keywords = keywords.is_some_and(|named| !named.is_empty());
        Self::call(this, arguments.as_slice(), keywords)
    }

    fn __get__<'py>(
        this: Bound<'py, Self>,
        receiver: Option<Object<'py>>,
        _class: Option<Object<'py>>,
    ) -> PyResult<Object<'py>> {
        static BOUND_METHOD: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        match receiver {
            Some(receiver) => BOUND_METHOD
                .import(this.py(), "types", "MethodType")?
                .call1((this, receiver)),
            None => Ok(this.into_any()),
        }
    }

    /// `staticmethod` would ask for the doc, for which Java reads the generic types.
    fn as_static<'py>(this: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        jynx_python::call::static_method(this)
    }

    #[getter(__doc__)]
    fn signatures<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let (host, target) = self.target.ok_or_else(Error::malformed)?;
        Ok(upcall(py, host, Upcall::Signatures, target, &[])?)
    }

    #[getter(__signature__)]
    fn signature<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let (host, target) = self.target.ok_or_else(Error::malformed)?;
        let names = upcall(py, host, Upcall::Parameters, target, &[])?;
        py.import("jynx._functions")?
            .call_method1("signature", (names,))
    }

    #[getter(__name__)]
    fn name(&self) -> Option<&str> {
        self.qualified_name.rsplit('.').next()
    }

    #[getter(__qualname__)]
    fn qualified_name(&self) -> &str {
        &self.qualified_name
    }

    fn __repr__(&self) -> String {
        format!("<Java method {}>", self.qualified_name)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        visit.call(&self.view)
    }
}

/// A call of a Java class's type.
pub(super) struct Constructor;

impl stub::Constructor for Constructor {
    #[inline]
    fn construct<'py>(
        class: &Class<'py>,
        arguments: &[Object<'py>],
        keywords: bool,
    ) -> PyResult<Object<'py>> {
        let py = class.as_type().py();
        let found = layout::look_up(class.as_type(), intern!(py, "__java_new__"));
        let constructors = found.ok_or_else(Error::malformed)?;
        (constructors.cast_exact::<JavaMethod>()?.get()).run(py, arguments, keywords, Some(class))
    }
}

/// Has the host of the first operand, which is a Java object, run `op`.
pub fn ask<'py>(runtime: &Runtime, op: Upcall, operands: &[Object<'py>]) -> Result<Object<'py>> {
    let first = operands.first().ok_or_else(Error::malformed)?;
    use_items(first.py(), held_by(runtime, first)?.host, op, operands)
}

/// An upcall that may read or write an array of which Python has a view.
pub(super) fn use_items<'py>(
    py: Python<'py>,
    host: &'static Host,
    op: Upcall,
    operands: &[Object<'py>],
) -> Result<Object<'py>> {
    let call = || upcall(py, host, op, 0, operands);
    match host.runtime.copies.any() {
        true => buffers::around_upcall(py, &host.runtime.copies, op, operands, &call),
        false => call(),
    }
}
