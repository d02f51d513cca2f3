//! Guards on the built-in functions that would take the JVM's signals.
//!
//! They go into the modules' C definitions, so they hold in `sitecustomize`, which runs before any
//! Python of Jynx's, and in a module that is imported afresh.

use std::ffi::{CStr, c_int};
use std::ptr;

use jynx_os::{fork, signals};
use once_cell::sync::OnceCell;
use pyo3::ffi::{self, PyMethodDef, PyObject};
use pyo3::{PyResult, Python};

type Init = unsafe extern "C" fn() -> *mut PyObject;

/// A function of a built-in module, and what stands in for it.
struct Guard {
    module: &'static CStr,
    function: &'static CStr,
    flags: c_int,
    stand_in: *const (),
    init: OnceCell<Init>,
    original: OnceCell<usize>,
}

// SAFETY: the pointer is a function's.
unsafe impl Sync for Guard {}

static ENABLE: Guard = Guard {
    module: c"faulthandler",
    function: c"enable",
    flags: ffi::METH_KEYWORDS
        | if cfg!(Py_3_15) {
            ffi::METH_FASTCALL
        } else {
            ffi::METH_VARARGS
        },
    stand_in: enable as _,
    init: OnceCell::new(),
    original: OnceCell::new(),
};

static SIGNAL: Guard = Guard {
    module: c"_signal",
    function: c"signal",
    flags: ffi::METH_FASTCALL,
    stand_in: signal as _,
    init: OnceCell::new(),
    original: OnceCell::new(),
};

static INTERRUPT_MAIN: Guard = Guard {
    module: c"_thread",
    function: c"interrupt_main",
    flags: ffi::METH_VARARGS,
    stand_in: interrupt_main as _,
    init: OnceCell::new(),
    original: OnceCell::new(),
};

/// # Safety
/// CPython must not be initialised yet.
pub unsafe fn guard() {
    unsafe extern "C" fn init_faulthandler() -> *mut PyObject {
        // SAFETY: CPython calls this in place of the module's own function.
        unsafe { ENABLE.define() }
    }
    unsafe extern "C" fn init_signal() -> *mut PyObject {
        // SAFETY: as above.
        unsafe { SIGNAL.define() }
    }
    // SAFETY: the caller's promise.
    unsafe {
        ENABLE.intercept(init_faulthandler);
        SIGNAL.intercept(init_signal);
    }
}

/// As [`guard`], for an interpreter that is running.
pub fn guard_running(py: Python<'_>) -> PyResult<()> {
    for guard in [&ENABLE, &SIGNAL, &INTERRUPT_MAIN] {
        let module = py.import(guard.module.to_string_lossy())?;
        // SAFETY: the thread is attached, and a built-in module's definition is static.
        unsafe { guard.replace_in(ffi::PyModule_GetDef(module.as_ptr())) };
    }
    Ok(())
}

impl Guard {
    unsafe fn intercept(&self, init: Init) {
        // SAFETY: the table is writable, ends in a null name, and is not in use yet.
        unsafe {
            let mut entry = ffi::PyImport_Inittab;
            while !(*entry).name.is_null() {
                if CStr::from_ptr((*entry).name) == self.module
                    && let Some(own) = (*entry).initfunc.replace(init)
                {
                    let _ = self.init.set(own);
                }
                entry = entry.add(1);
            }
        }
    }

    unsafe fn define(&self) -> *mut PyObject {
        // SAFETY: the definition's type is checked.
        unsafe {
            let definition = self.init.wait()();
            if !definition.is_null() && ffi::Py_TYPE(definition) == &raw mut ffi::PyModuleDef_Type {
                self.replace_in(definition.cast());
            }
            definition
        }
    }

    unsafe fn replace_in(&self, definition: *mut ffi::PyModuleDef) {
        // SAFETY: a definition's methods are a writable table that ends in a null name, and the flags
        // say that the stand-in has the function's signature.
        unsafe {
            let mut method: *mut PyMethodDef = definition
                .as_ref()
                .map_or(ptr::null_mut(), |it| it.m_methods);
            while !method.is_null() && !(*method).ml_name.is_null() {
                if CStr::from_ptr((*method).ml_name) == self.function
                    && (*method).ml_flags == self.flags
                {
                    let code = (&raw mut (*method).ml_meth).cast::<usize>();
                    (self.original).get_or_init(|| code.replace(self.stand_in.expose_provenance()));
                }
                method = method.add(1);
            }
        }
    }

    /// # Safety
    /// `F` must be the function's type.
    unsafe fn original<F>(&self) -> F {
        // SAFETY: the caller's promise.
        unsafe { std::mem::transmute_copy(self.original.wait()) }
    }
}

/// `faulthandler.enable`. The JVM raises `SIGSEGV` in normal running, and reports a crash itself.
unsafe extern "C" fn enable(
    module: *mut PyObject,
    #[cfg(not(Py_3_15))] arguments: *mut PyObject,
    #[cfg(Py_3_15)] arguments: *const *mut PyObject,
    #[cfg(Py_3_15)] count: ffi::Py_ssize_t,
    keywords: *mut PyObject,
) -> *mut PyObject {
    // SAFETY: CPython calls this attached, with the original's arguments.
    unsafe {
        if !fork::is_child() {
            return ffi::Py_NewRef(ffi::Py_None());
        }
        #[cfg(not(Py_3_15))]
        return ENABLE.original::<ffi::PyCFunctionWithKeywords>()(module, arguments, keywords);
        #[cfg(Py_3_15)]
        ENABLE.original::<ffi::PyCFunctionFastWithKeywords>()(module, arguments, count, keywords)
    }
}

/// `signal.signal`.
unsafe extern "C" fn signal(
    module: *mut PyObject,
    arguments: *mut *mut PyObject,
    count: ffi::Py_ssize_t,
) -> *mut PyObject {
    // SAFETY: CPython calls this attached, with the original's arguments. What the original has
    // installed is CPython's handler, or none.
    unsafe {
        let original = SIGNAL.original::<ffi::PyCFunctionFast>();
        if count != 2 || fork::is_child() {
            return original(module, arguments, count);
        }
        // The original refuses a number that does not fit.
        let number = ffi::PyLong_AsLongLongAndOverflow(*arguments, &mut 0);
        if !ffi::PyErr_Occurred().is_null() {
            return ptr::null_mut();
        }
        let number = number.try_into().unwrap_or(0);
        if signals::is_fault(number) {
            let reason = c"the JVM needs SIGSEGV, SIGBUS, SIGFPE and SIGILL in normal running";
            ffi::PyErr_SetString(ffi::PyExc_ValueError, reason.as_ptr());
            return ptr::null_mut();
        }
        let previous = original(module, arguments, count);
        if !previous.is_null() {
            signals::relay(number);
        }
        previous
    }
}

/// `_thread.interrupt_main`, which is a notebook's Ctrl-C on Windows. No handler sees it.
unsafe extern "C" fn interrupt_main(
    module: *mut PyObject,
    arguments: *mut PyObject,
) -> *mut PyObject {
    // SAFETY: CPython calls this attached, with the original's arguments, which are a tuple.
    unsafe {
        if ffi::PyTuple_Size(arguments) == 0 && !fork::is_child() {
            super::control_c::count_press();
        }
        INTERRUPT_MAIN.original::<ffi::PyCFunction>()(module, arguments)
    }
}
