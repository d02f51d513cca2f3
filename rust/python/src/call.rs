//! Vectorcall: calls that build no argument tuple and no bound method.

use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};
use pyo3::{Bound, ffi};

use crate::Object;

/// The names of the last arguments, which are passed by keyword.
pub type Keywords<'a, 'py> = Option<&'a Bound<'py, PyTuple>>;

#[inline(always)]
fn positional(arguments: usize, keywords: Keywords<'_, '_>) -> usize {
    let named = keywords.map_or(0, |names| {
        // CPython's own functions take this on trust.
        let are_text = names
            .as_slice()
            .iter()
            .all(Bound::is_instance_of::<PyString>);
        assert!(are_text, "a keyword is a string");
        names.len()
    });
    arguments
        .checked_sub(named)
        .expect("a value for each keyword")
}

/// Calls `operands[0]` with the other operands.
#[inline(always)]
pub fn function<'py>(
    operands: &mut [Object<'py>],
    keywords: Keywords<'_, 'py>,
) -> PyResult<Object<'py>> {
    let (py, callable) = (operands[0].py(), operands[0].as_ptr());
    let count = positional(operands.len() - 1, keywords) | ffi::PY_VECTORCALL_ARGUMENTS_OFFSET;
    let names = keywords.map_or(std::ptr::null_mut(), Bound::as_ptr);
    // SAFETY: `Bound` is a transparent object pointer. The offset flag lends the callee the slot in
    // front of the arguments, which it restores.
    unsafe {
        let arguments = operands.as_mut_ptr().add(1).cast();
        // As in CPython's own loop, a Python function needs no check that it kept the protocol.
        let own = (ffi::PyFunction_Check(callable) != 0)
            .then(|| (*callable.cast::<ffi::PyFunctionObject>()).vectorcall);
        let result = match own.flatten() {
            Some(call) => call(callable, arguments, count, names),
            None => ffi::PyObject_Vectorcall(callable, arguments, count, names),
        };
        Bound::from_owned_ptr_or_err(py, result)
    }
}

/// Calls the method `name` of `operands[0]` with the other operands.
#[inline(always)]
pub fn method<'py>(
    name: &Object<'py>,
    operands: &mut [Object<'py>],
    keywords: Keywords<'_, 'py>,
) -> PyResult<Object<'py>> {
    let count =
        (positional(operands.len() - 1, keywords) + 1) | ffi::PY_VECTORCALL_ARGUMENTS_OFFSET;
    let names = keywords.map_or(std::ptr::null_mut(), Bound::as_ptr);
    // SAFETY: as in `function`; here the slot that is lent is the receiver's.
    unsafe {
        let arguments = operands.as_mut_ptr().cast();
        let result = ffi::PyObject_VectorcallMethod(name.as_ptr(), arguments, count, names);
        Bound::from_owned_ptr_or_err(name.py(), result)
    }
}

/// As `Bound::getattr`, which is not inlined. CPython checks that the name is a string.
#[inline(always)]
pub fn attribute<'py>(object: &Object<'py>, name: &Object<'py>) -> PyResult<Object<'py>> {
    // SAFETY: the function returns a new reference, or null.
    unsafe {
        Bound::from_owned_ptr_or_err(
            object.py(),
            ffi::PyObject_GetAttr(object.as_ptr(), name.as_ptr()),
        )
    }
}

/// Whether the two are one object, or bind one function to one receiver. It runs no Python code.
pub fn is_same_target(first: &Object<'_>, second: &Object<'_>) -> bool {
    extern_libpython! {
        static mut PyMethod_Type: ffi::PyTypeObject;
        fn PyMethod_Function(method: *mut ffi::PyObject) -> *mut ffi::PyObject;
        fn PyMethod_Self(method: *mut ffi::PyObject) -> *mut ffi::PyObject;
    }
    // SAFETY: the fields are read from objects of the right type, never change, and are only
    // compared.
    let parts = |object: &Object<'_>| unsafe {
        let object = object.as_ptr();
        if ffi::Py_TYPE(object) == &raw mut PyMethod_Type {
            (PyMethod_Function(object).addr(), PyMethod_Self(object))
        } else if ffi::PyCFunction_CheckExact(object) != 0 {
            let function = object.cast::<ffi::PyCFunctionObject>();
            ((*function).m_ml.addr(), (*function).m_self)
        } else {
            (0, object)
        }
    };
    parts(first) == parts(second)
}

/// As `staticmethod(callable)`, which would also read the callable's `__doc__` and its names.
pub fn static_method<'py>(callable: &Object<'py>) -> PyResult<Object<'py>> {
    // SAFETY: the function takes any object, and returns a new reference or null.
    unsafe {
        Bound::from_owned_ptr_or_err(callable.py(), ffi::PyStaticMethod_New(callable.as_ptr()))
    }
}
