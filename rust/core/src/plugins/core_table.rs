//! What a plugin can ask of the core while one of its sync functions runs.
//!
//! A plugin knows objects and exceptions by their numbers in that run's [`Call`], so it counts no
//! references and depends on no Python's layout.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};

use jynx_typemap::TmeIndex;
use jynx_typemap::plugin::abi::{self, CoreTable, ObjectId, Outcome, Span};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PySystemError;
use pyo3::types::{PyBytes, PyFloat, PyInt, PyString, PyTuple};

use super::library::PluginEntry;
use crate::prelude::*;
use crate::runtime::Runtime;

pub struct Call<'py> {
    py: Python<'py>,
    runtime: &'static Runtime,
    pub index: TmeIndex,
    pub plugin: &'static PluginEntry,
    /// What Java wrote. There is none in `jy_init`, which is the one function that writes.
    parts: Option<Bound<'py, PyTuple>>,
    read: Cell<usize>,
    written: RefCell<Vec<Object<'py>>>,
    objects: RefCell<Vec<Object<'py>>>,
    errors: RefCell<Vec<Error>>,
}

impl<'py> Call<'py> {
    pub fn new(
        crossing: &Crossing<'py>,
        index: TmeIndex,
        parts: Option<Bound<'py, PyTuple>>,
    ) -> Result<Self> {
        Ok(Self {
            py: crossing.py,
            runtime: crossing.runtime,
            index,
            plugin: crossing
                .runtime
                .plugins
                .at(index)
                .ok_or_else(Error::malformed)?
                .1,
            parts,
            read: Cell::new(0),
            written: RefCell::default(),
            objects: RefCell::default(),
            errors: RefCell::default(),
        })
    }

    pub fn keep(&self, object: Object<'py>) -> ObjectId {
        let mut objects = self.objects.borrow_mut();
        objects.push(object);
        objects.len() as ObjectId - 1
    }

    fn give(&self, value: impl IntoPyObject<'py>) -> Result<Outcome> {
        Ok(self.keep(value.into_bound_py_any(self.py)?))
    }

    pub fn object(&self, id: ObjectId) -> Result<Object<'py>> {
        let found = self.objects.borrow().get(id as usize).cloned();
        found.ok_or_else(|| self.fault("used an object that it was not given"))
    }

    pub fn take_error(&self, raised: Outcome) -> Error {
        let found = self.errors.take().into_iter().nth(!raised as usize);
        found.unwrap_or_else(|| self.fault("returned an error of another call"))
    }

    pub fn into_written(self) -> Vec<Object<'py>> {
        self.written.into_inner()
    }

    /// A part that is left over would be lost.
    pub fn require_all_read(&self) -> Result<()> {
        match (self.read.get(), self.parts().len()) {
            (read, sent) if read == sent => Ok(()),
            (read, sent) => Err(self.fault(&format!("read {read} of Java's {sent} parts"))),
        }
    }

    fn parts(&self) -> &[Object<'py>] {
        self.parts.as_ref().map_or(&[], Bound::as_slice)
    }

    fn fault(&self, what: &str) -> Error {
        let name = self.plugin.entry.type_name;
        PySystemError::new_err(format!("The plugin for {name} {what}")).into()
    }
}

/// # Safety
/// `call` must be that of the sync function that this thread is running.
unsafe fn serve(call: abi::Call, action: impl FnOnce(&Call<'_>) -> Result<Outcome>) -> Outcome {
    // SAFETY: the caller's promise.
    let call = unsafe { &*call.cast::<Call<'_>>() };
    let outcome = catch_unwind(AssertUnwindSafe(|| action(call)));
    (outcome.unwrap_or_else(|panic| Err(Error::from_panic(&*panic)))).unwrap_or_else(|error| {
        let mut errors = call.errors.borrow_mut();
        errors.push(error);
        -(errors.len() as Outcome)
    })
}

/// # Safety
/// The bytes must stay as they are while the result is in use.
unsafe fn text(span: &Span<u8>) -> Result<&str> {
    // SAFETY: the caller's promise.
    let text = str::from_utf8(unsafe { span.items() });
    text.map_err(|_| PySystemError::new_err("A plugin's text is not UTF-8").into())
}

/// Declares the table, with each body run by [`serve`].
macro_rules! core_table {
    ($($name:ident($call:ident $(, $parameter:ident: $type:ty)*) $body:block)+) => {
        pub static CORE_TABLE: CoreTable = CoreTable {
            $($name: {
                unsafe extern "C" fn exported(call: abi::Call $(, $parameter: $type)*) -> Outcome {
                    // SAFETY: a plugin passes its own call, and spans and places that are valid
                    // until this returns.
                    unsafe { serve(call, |$call| $body) }
                }
                exported
            },)+
        };
    };
}

core_table! {
    read(call) {
        let (position, sent) = (call.read.get(), call.parts().len());
        let missing = || call.fault(&format!("read more than Java's {sent} parts"));
        let part = call.parts().get(position).ok_or_else(missing)?;
        call.read.set(position + 1);
        call.give(part)
    }
    write(call, part: ObjectId) {
        if call.parts.is_some() {
            return Err(call.fault("wrote a part outside jy_init"));
        }
        call.written.borrow_mut().push(call.object(part)?);
        Ok(0)
    }
    inexact(_call, message: Span<u8>) {
        Err(Error::conversion(text(&message)?))
    }
    panicked(call, message: Span<u8>) {
        Err(call.fault(&format!("panicked: {}", text(&message)?)))
    }
    py_type(call) {
        call.give(call.runtime.registry.py_type(call.py, call.index)?)
    }
    import(call, name: Span<u8>) {
        call.give(call.py.import(text(&name)?)?)
    }
    getattr(call, object: ObjectId, name: Span<u8>) {
        call.give(call.object(object)?.getattr(PyString::intern(call.py, text(&name)?))?)
    }
    call(call, callable: ObjectId, arguments: Span<ObjectId>, names: Span<Span<u8>>) {
        let ids = [&callable].into_iter().chain(arguments.items());
        let mut operands = ids.map(|id| call.object(*id)).collect::<Result<Vec<_>>>()?;
        let names = names.items().iter().map(|name| text(name)).collect::<Result<Vec<_>>>()?;
        // Vectorcall takes it on trust that the names differ.
        if (1..names.len()).any(|count| names[..count].contains(&names[count])) {
            return Err(call.fault("repeated a keyword argument"));
        }
        let names = PyTuple::new(call.py, names)?;
        let keywords = (!names.is_empty()).then_some(&names);
        call.give(jynx_python::call::function(&mut operands, keywords)?)
    }
    is(call, first: ObjectId, second: ObjectId) {
        Ok(call.object(first)?.is(call.object(second)?).into())
    }
    is_true(call, object: ObjectId) {
        Ok(call.object(object)?.is_truthy()?.into())
    }
    none(call) {
        call.give(call.py.None())
    }
    new_bool(call, value: bool) {
        call.give(value)
    }
    new_int(call, value: i64) {
        call.give(value)
    }
    new_float(call, value: f64) {
        call.give(value)
    }
    new_str(call, value: Span<u8>) {
        call.give(text(&value)?)
    }
    new_bytes(call, value: Span<u8>) {
        call.give(PyBytes::new(call.py, value.items()))
    }
    as_int(call, object: ObjectId, place: *mut i64) {
        place.write(call.object(object)?.cast::<PyInt>()?.extract()?);
        Ok(0)
    }
    as_float(call, object: ObjectId, place: *mut f64) {
        place.write(call.object(object)?.cast::<PyFloat>()?.value());
        Ok(0)
    }
    as_str(call, object: ObjectId, place: *mut Span<u8>) {
        place.write(Span::of(call.object(object)?.cast::<PyString>()?.to_str()?.as_bytes()));
        Ok(0)
    }
    as_bytes(call, object: ObjectId, place: *mut Span<u8>) {
        place.write(Span::of(call.object(object)?.cast::<PyBytes>()?.as_bytes()));
        Ok(0)
    }
}
