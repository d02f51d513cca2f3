//! Subtypes of `list`, `dict` and `set` that an object can take on, so that it reports its changes.
//!
//! They add no field, so the object stays where it is and only its type pointer changes. The types
//! are never freed, and their instances do not count references to them.

use std::ffi::{CStr, c_int, c_void};
use std::sync::atomic::{AtomicPtr, Ordering};

use once_cell::sync::OnceCell;
use pyo3::prelude::*;
use pyo3::types::{PyCFunction, PyTuple, PyType};
use pyo3::{Borrowed, ffi};

use crate::{Object, alone};

type Raw = *mut ffi::PyObject;

/// Keeps what belongs to each marking object, by that object's address.
///
/// # Safety
/// What [`Keeper::owned`] gives must be references that the keeper holds until Python code next runs.
pub unsafe trait Keeper {
    /// The references that the object owns through the keeper. It must not run Python code.
    fn owned(py: Python<'_>, address: usize) -> Option<[Raw; 2]>;

    /// Gives those references up, for the caller to drop. It must not run Python code.
    fn forget(py: Python<'_>, address: usize) -> Option<[Py<PyAny>; 2]>;

    /// Called after C code has changed a marking object.
    fn changed(object: &Object<'_>);
}

static TYPES: OnceCell<[Py<PyType>; 3]> = OnceCell::new();

fn bases() -> [*mut ffi::PyTypeObject; 3] {
    [
        &raw mut ffi::PyList_Type,
        &raw mut ffi::PyDict_Type,
        &raw mut ffi::PySet_Type,
    ]
}

pub fn is_installed() -> bool {
    TYPES.get().is_some()
}

/// Makes the three types. `finish` gives them their methods, before any object can have one.
pub fn install<K: Keeper>(
    py: Python<'_>,
    finish: impl FnOnce(&[Py<PyType>; 3]) -> PyResult<()>,
) -> PyResult<()> {
    let [list, dict, set] = bases();
    let types = [
        define::<K>(py, c"jynx.list", list)?,
        define::<K>(py, c"jynx.dict", dict)?,
        define::<K>(py, c"jynx.set", set)?,
    ];
    finish(&types)?;
    let heap_functions = py.import("_heapq").map(|module| module.dict().values());
    if TYPES.set(types).is_ok()
        && let Ok(functions) = heap_functions
    {
        watch_heap_functions::<K>(functions.iter().filter_map(|it| it.cast_into().ok()));
    }
    Ok(())
}

fn define<K: Keeper>(
    py: Python<'_>,
    name: &'static CStr,
    base: *mut ffi::PyTypeObject,
) -> PyResult<Py<PyType>> {
    let slot = |slot, pfunc| ffi::PyType_Slot { slot, pfunc };
    let mut slots = [
        slot(ffi::Py_tp_dealloc, deallocate::<K> as *mut c_void),
        slot(ffi::Py_tp_traverse, traverse::<K> as *mut c_void),
        slot(ffi::Py_tp_clear, clear::<K> as *mut c_void),
        ffi::PyType_Slot::default(),
    ];
    let mut spec = ffi::PyType_Spec {
        name: name.as_ptr(),
        basicsize: 0,
        itemsize: 0,
        flags: (ffi::Py_TPFLAGS_DEFAULT | ffi::Py_TPFLAGS_HAVE_GC) as _,
        slots: slots.as_mut_ptr(),
    };
    // SAFETY: the base is a static type, the slots end with an empty one, and the name is static.
    unsafe {
        let bases = PyTuple::new(py, [Borrowed::from_ptr(py, base.cast())])?;
        let made = ffi::PyType_FromSpecWithBases(&mut spec, bases.as_ptr());
        Ok((Bound::from_owned_ptr_or_err(py, made)?.cast_into_unchecked()).unbind())
    }
}

/// The builtin type of a marking object.
fn base_of(class: *mut ffi::PyTypeObject) -> Option<*mut ffi::PyTypeObject> {
    let position = (TYPES.get()?.iter()).position(|marking| marking.as_ptr() == class.cast())?;
    Some(bases()[position])
}

/// # Safety
/// The object must be alive or dying, and the two types must have the same layout.
unsafe fn set_type(object: Raw, class: *mut ffi::PyTypeObject) {
    // SAFETY: the caller's promise. A thread that reads the field meanwhile can use either type.
    unsafe { AtomicPtr::from_ptr(&raw mut (*object).ob_type) }.store(class, Ordering::Release);
}

#[inline]
pub fn is_marking(object: &Object<'_>) -> bool {
    base_of(object.get_type_ptr()).is_some()
}

/// False for an instance of any other subclass.
pub fn can_mark(object: &Object<'_>) -> bool {
    bases().contains(&object.get_type_ptr()) || is_marking(object)
}

/// Does nothing unless the types are installed, and the object is exactly a list, dict or set.
pub fn start(object: &Object<'_>) {
    let position = bases()
        .iter()
        .position(|base| *base == object.get_type_ptr());
    if let Some((types, position)) = TYPES.get().zip(position) {
        // SAFETY: the subtype adds nothing to its base.
        unsafe { set_type(object.as_ptr(), types[position].as_ptr().cast()) };
    }
}

/// Runs `action` so that no other thread sees or changes the collection meanwhile. A critical section
/// would not do, since it is given up whenever a method takes another. For a plain list, dict or set,
/// `action` must not run Python code. A subclass's methods are Python code, and get no such promise.
pub fn in_one_step<R>(collection: &Object<'_>, action: impl FnOnce() -> R) -> R {
    if !cfg!(Py_GIL_DISABLED) || !can_mark(collection) {
        return action();
    }
    alone::run(collection.py(), || {
        stop(collection);
        action()
    })
}

/// Makes the object exactly a list, dict or set again.
pub fn stop(object: &Object<'_>) {
    if let Some(base) = base_of(object.get_type_ptr()) {
        // SAFETY: as in `start`.
        unsafe { set_type(object.as_ptr(), base) };
    }
}

/// Gives the object its builtin type, and what it owned.
unsafe fn release<K: Keeper>(object: Raw) -> (*mut ffi::PyTypeObject, Option<[Py<PyAny>; 2]>) {
    // SAFETY: CPython calls a type's slots attached, on instances of that type.
    unsafe {
        let base = (*ffi::Py_TYPE(object)).tp_base;
        set_type(object, base);
        (base, K::forget(Python::assume_attached(), object.addr()))
    }
}

unsafe fn drop_now(owned: Option<[Py<PyAny>; 2]>) {
    for reference in owned.into_iter().flatten() {
        // SAFETY: the callers are attached, though PyO3 may not know it.
        reference.drop_ref(unsafe { Python::assume_attached() });
    }
}

unsafe extern "C" fn deallocate<K: Keeper>(object: Raw) {
    // SAFETY: CPython calls this once, and the builtin's destructor then gets an exact instance.
    unsafe {
        let (base, owned) = release::<K>(object);
        (*base).tp_dealloc.expect("builtins have a destructor")(object);
        drop_now(owned);
    }
}

unsafe extern "C" fn clear<K: Keeper>(object: Raw) -> c_int {
    // SAFETY: the collector holds the object during the call.
    unsafe {
        let (base, owned) = release::<K>(object);
        drop_now(owned);
        (*base).tp_clear.map_or(0, |clear| clear(object))
    }
}

unsafe extern "C" fn traverse<K: Keeper>(
    object: Raw,
    visit: ffi::visitproc,
    argument: *mut c_void,
) -> c_int {
    // SAFETY: the keeper's references stay alive while no Python code runs.
    unsafe {
        let base = base_of(ffi::Py_TYPE(object)).unwrap_or(ffi::Py_TYPE(object));
        let owned = K::owned(Python::assume_attached(), object.addr());
        (owned.into_iter().flatten())
            .map(|reference| visit(reference, argument))
            .find(|status| *status != 0)
            .unwrap_or_else(|| {
                (*base)
                    .tp_traverse
                    .map_or(0, |it| it(object, visit, argument))
            })
    }
}

const MAX_HEAP_FUNCTIONS: usize = 12;

static HEAP_FUNCTIONS: [AtomicPtr<ffi::PyMethodDef>; MAX_HEAP_FUNCTIONS] =
    [const { AtomicPtr::new(std::ptr::null_mut()) }; MAX_HEAP_FUNCTIONS];

/// `heapq` changes a list through the C API, past any method. Its functions are changed in place,
/// because other modules have imported them already.
fn watch_heap_functions<'py, K: Keeper>(functions: impl Iterator<Item = Bound<'py, PyCFunction>>) {
    macro_rules! wrappers {
        ($($number:literal)+) => {
            [$((
                with_one::<K, $number> as ffi::PyCFunction,
                with_many::<K, $number> as ffi::PyCFunctionFast,
            )),+]
        };
    }
    let wrappers: [_; MAX_HEAP_FUNCTIONS] = wrappers!(0 1 2 3 4 5 6 7 8 9 10 11);
    for ((function, (one, many)), saved) in functions.zip(wrappers).zip(&HEAP_FUNCTIONS) {
        // SAFETY: a builtin function has this layout. Its new definition lives for good, and has the
        // same calling convention, so a thread that is calling it meanwhile may use either.
        unsafe {
            let field = &raw mut (*function.as_ptr().cast::<ffi::PyCFunctionObject>()).m_ml;
            let mut definition = **field;
            match definition.ml_flags {
                ffi::METH_O => definition.ml_meth.PyCFunction = one,
                ffi::METH_FASTCALL => definition.ml_meth.PyCFunctionFast = many,
                _ => continue,
            }
            saved.store(*field, Ordering::Release);
            AtomicPtr::from_ptr(field).store(Box::leak(Box::new(definition)), Ordering::Release);
        }
    }
}

unsafe extern "C" fn with_one<K: Keeper, const NUMBER: usize>(module: Raw, heap: Raw) -> Raw {
    // SAFETY: the saved definition has this convention, and CPython lends the argument.
    unsafe {
        let original = (*HEAP_FUNCTIONS[NUMBER].load(Ordering::Acquire)).ml_meth;
        let result = (original.PyCFunction)(module, heap);
        report::<K>(heap);
        result
    }
}

unsafe extern "C" fn with_many<K: Keeper, const NUMBER: usize>(
    module: Raw,
    arguments: *mut Raw,
    count: isize,
) -> Raw {
    // SAFETY: as in `with_one`.
    unsafe {
        let original = (*HEAP_FUNCTIONS[NUMBER].load(Ordering::Acquire)).ml_meth;
        let result = (original.PyCFunctionFast)(module, arguments, count);
        if count > 0 {
            report::<K>(*arguments);
        }
        result
    }
}

unsafe fn report<K: Keeper>(heap: Raw) {
    // SAFETY: the callers are attached, and have been lent the object.
    unsafe {
        if base_of(ffi::Py_TYPE(heap)).is_some() {
            Python::attach_unchecked(|py| K::changed(&Borrowed::from_ptr(py, heap)));
        }
    }
}
