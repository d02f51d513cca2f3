//! The core's side of the C tables: it runs a plugin's sync functions, and serves what they ask.
//!
//! A plugin knows objects and errors by their numbers in one [`Run`], so it counts no references and
//! depends on no Python's layout. The core only has to implement [`Interpreter`], which is safe.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use super::abi::{Call, CoreTable, Invocation, ObjectId, Outcome, Span, SyncFunction};
pub use super::loaded::{LoadedEntry, read_table};
use crate::{TmeIndex, Want};

/// What a plugin can have done in Python.
pub trait Interpreter: Sized {
    type Object: Clone;
    type Error;

    /// The error for a mistake of the plugin's. `what` follows the plugin's name.
    fn fault(&self, what: &str) -> Self::Error;
    /// The error for a value that cannot cross exactly.
    fn inexact(&self, message: &str) -> Self::Error;
    /// The error for a panic in one of these methods.
    fn panicked(&self, payload: &(dyn Any + Send)) -> Self::Error;

    fn py_type(&self) -> Made<Self>;
    fn import(&self, module: &str) -> Made<Self>;
    fn make(&self, value: Scalar<'_>) -> Made<Self>;
    fn getattr(&self, object: &Self::Object, name: &str) -> Made<Self>;
    /// Calls the first operand. The keywords differ, and name the last operands.
    fn call(&self, operands: &mut [Self::Object], keywords: &[&str]) -> Made<Self>;

    fn is(&self, first: &Self::Object, second: &Self::Object) -> bool;
    fn is_true(&self, object: &Self::Object) -> Result<bool, Self::Error>;
    fn same_items(&self, first: &Self::Object, second: &Self::Object) -> Result<bool, Self::Error>;
    fn as_int(&self, object: &Self::Object) -> Result<i64, Self::Error>;
    fn as_float(&self, object: &Self::Object) -> Result<f64, Self::Error>;
    fn as_str(&self, object: &Self::Object) -> Result<Rc<dyn AsRef<str>>, Self::Error>;
    fn as_bytes(&self, object: &Self::Object) -> Result<Rc<dyn AsRef<[u8]>>, Self::Error>;
}

type Made<I> = Result<<I as Interpreter>::Object, <I as Interpreter>::Error>;

pub enum Scalar<'a> {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(&'a str),
    Bytes(&'a [u8]),
}

const NO_OBJECT: ObjectId = -1;

/// One run of one of an entry's sync functions.
pub struct Run<'a, I: Interpreter> {
    interpreter: &'a I,
    entry: &'a LoadedEntry,
    index: TmeIndex,
    /// What Java wrote.
    parts: &'a [I::Object],
    read: Cell<usize>,
    /// `None` unless the function is one that writes.
    written: RefCell<Option<Vec<I::Object>>>,
    objects: RefCell<Vec<I::Object>>,
    errors: RefCell<Vec<I::Error>>,
    /// What owns the text and the bytes that the plugin was shown.
    shown: RefCell<Vec<Box<dyn Any>>>,
}

/// What an [`Invocation`] has for some functions only.
struct Given<'a> {
    object: ObjectId,
    snapshot: ObjectId,
    want: Want,
    mirrored: &'a mut [u8],
}

impl Default for Given<'_> {
    fn default() -> Self {
        Self {
            object: NO_OBJECT,
            snapshot: NO_OBJECT,
            want: Want::Value,
            mirrored: &mut [],
        }
    }
}

impl<'a, I: Interpreter> Run<'a, I> {
    pub fn new(
        interpreter: &'a I,
        entry: &'a LoadedEntry,
        index: TmeIndex,
        parts: &'a [I::Object],
    ) -> Self {
        Self {
            interpreter,
            entry,
            index,
            parts,
            read: Cell::new(0),
            written: RefCell::new(None),
            objects: RefCell::default(),
            errors: RefCell::default(),
            shown: RefCell::default(),
        }
    }

    /// Gives the parts, unless the plugin declines the object.
    pub fn jy_init(
        self,
        object: &I::Object,
        want: Want,
    ) -> Result<Option<Vec<I::Object>>, I::Error> {
        self.written.replace(Some(Vec::new()));
        let given = Given {
            want,
            ..self.about(object)
        };
        let is_taken = self.invoke(self.entry.0.jy_init, given)? != 0;
        Ok(self.written.into_inner().filter(|_| is_taken))
    }

    pub fn py_init(self) -> Made<I> {
        let made = self.invoke(self.entry.0.py_init, Given::default())?;
        self.require_all_read()?;
        self.object(made)
    }

    pub fn jy_check(self, mirrored: &mut [u8]) -> Result<bool, I::Error> {
        let given = Given {
            mirrored,
            ..Given::default()
        };
        Ok(self.invoke(self.entry.0.jy_check, given)? != 0)
    }

    /// Updates a collection, or the copy of a stub's bytes.
    pub fn jy2py(self, object: &I::Object, mirrored: &mut [u8]) -> Result<(), I::Error> {
        let given = Given {
            mirrored,
            ..self.about(object)
        };
        self.invoke(self.entry.0.jy2py, given)?;
        self.require_all_read()
    }

    pub fn py_check(self, collection: &I::Object, snapshot: &I::Object) -> Result<bool, I::Error> {
        let given = Given {
            snapshot: self.keep(snapshot.clone()),
            ..self.about(collection)
        };
        Ok(self.invoke(self.entry.0.py_check, given)? != 0)
    }

    /// Gives an iterable of the collection's items.
    pub fn py2jy(self, collection: &I::Object) -> Made<I> {
        self.written.replace(Some(Vec::new()));
        self.invoke(self.entry.0.py2jy, self.about(collection))?;
        match self.written.take().as_deref() {
            Some([items]) => Ok(items.clone()),
            _ => Err(self.fault("must write exactly one part in py2jy, which is the items")),
        }
    }

    fn about<'b>(&self, object: &I::Object) -> Given<'b> {
        Given {
            object: self.keep(object.clone()),
            ..Given::default()
        }
    }

    fn invoke(&self, function: Option<SyncFunction>, given: Given<'_>) -> Served<I> {
        let function = function.ok_or_else(|| self.fault("lacks a sync function"))?;
        let invocation = Invocation {
            core: &Self::TABLE,
            call: std::ptr::from_ref(self).cast(),
            data: self.entry.0.data,
            object: given.object,
            mirrored: given.mirrored.as_mut_ptr(),
            mirrored_length: given.mirrored.len(),
            want: given.want as u8,
            index: self.index,
            snapshot: given.snapshot,
        };
        // SAFETY: a loaded entry's functions are valid, and all that is lent outlasts the call.
        match unsafe { function(&invocation) } {
            raised @ ..0 => Err((self.errors.take().into_iter().nth(!raised as usize))
                .unwrap_or_else(|| self.fault("returned an error of another call"))),
            outcome => Ok(outcome),
        }
    }

    /// A part that is left over would be lost.
    fn require_all_read(&self) -> Result<(), I::Error> {
        match (self.read.get(), self.parts.len()) {
            (read, sent) if read == sent => Ok(()),
            (read, sent) => Err(self.fault(&format!("read {read} of Java's {sent} parts"))),
        }
    }

    fn fault(&self, what: &str) -> I::Error {
        self.interpreter.fault(what)
    }

    fn keep(&self, object: I::Object) -> ObjectId {
        let mut objects = self.objects.borrow_mut();
        objects.push(object);
        objects.len() as ObjectId - 1
    }

    fn make(&self, value: Scalar<'_>) -> Served<I> {
        Ok(self.keep(self.interpreter.make(value)?))
    }

    fn object(&self, id: ObjectId) -> Made<I> {
        let found = self.objects.borrow().get(id as usize).cloned();
        found.ok_or_else(|| self.fault("used an object that it was not given"))
    }

    fn text<'b>(&self, bytes: &'b [u8]) -> Result<&'b str, I::Error> {
        str::from_utf8(bytes).map_err(|_| self.fault("gave text that is not UTF-8"))
    }

    /// The span stays valid until the run ends.
    fn show<T: AsRef<[u8]> + ?Sized + 'static>(&self, owner: Rc<dyn AsRef<T>>) -> Span<u8> {
        let span = Span::of((*owner).as_ref().as_ref());
        self.shown.borrow_mut().push(Box::new(owner));
        span
    }

    /// Gives what the plugin gets for the outcome of `action`.
    fn serve(&self, action: impl FnOnce() -> Served<I>) -> Outcome {
        let outcome = catch_unwind(AssertUnwindSafe(action))
            .unwrap_or_else(|panic| Err(self.interpreter.panicked(&*panic)));
        outcome.unwrap_or_else(|error| {
            let mut errors = self.errors.borrow_mut();
            errors.push(error);
            -(errors.len() as Outcome)
        })
    }
}

type Served<I> = Result<Outcome, <I as Interpreter>::Error>;

/// Declares the table, with each body run by [`Run::serve`].
macro_rules! core_table {
    ($($name:ident($run:ident $(, $parameter:ident: $type:ty)*) $body:block)+) => {
        impl<I: Interpreter> Run<'_, I> {
            const TABLE: CoreTable = CoreTable {
                $($name: {
                    unsafe extern "C" fn exported<I: Interpreter>(
                        call: Call,
                        $($parameter: $type,)*
                    ) -> Outcome {
                        // SAFETY: a plugin passes the run that came with this table, and spans and
                        // places that are valid until this returns.
                        unsafe {
                            let $run = &*call.cast::<Run<'_, I>>();
                            $run.serve(|| $body)
                        }
                    }
                    exported::<I>
                },)+
            };
        }
    };
}

core_table! {
    read(run) {
        let (position, sent) = (run.read.get(), run.parts.len());
        let missing = || run.fault(&format!("read more than Java's {sent} parts"));
        let part = run.parts.get(position).ok_or_else(missing)?;
        run.read.set(position + 1);
        Ok(run.keep(part.clone()))
    }
    write(run, part: ObjectId) {
        let part = run.object(part)?;
        let pushed = run.written.borrow_mut().as_mut().map(|written| written.push(part));
        pushed.map(|()| 0).ok_or_else(|| run.fault("wrote a part outside jy_init and py2jy"))
    }
    inexact(run, message: Span<u8>) {
        Err(run.interpreter.inexact(run.text(message.items())?))
    }
    panicked(run, message: Span<u8>) {
        Err(run.fault(&format!("panicked: {}", run.text(message.items())?)))
    }
    py_type(run) {
        Ok(run.keep(run.interpreter.py_type()?))
    }
    import(run, name: Span<u8>) {
        Ok(run.keep(run.interpreter.import(run.text(name.items())?)?))
    }
    getattr(run, object: ObjectId, name: Span<u8>) {
        Ok(run.keep(run.interpreter.getattr(&run.object(object)?, run.text(name.items())?)?))
    }
    call(run, callable: ObjectId, arguments: Span<ObjectId>, names: Span<Span<u8>>) {
        let ids = [&callable].into_iter().chain(arguments.items());
        let mut operands = ids.map(|id| run.object(*id)).collect::<Result<Vec<_>, _>>()?;
        let names = names.items().iter().map(|name| run.text(name.items()));
        let names = names.collect::<Result<Vec<_>, _>>()?;
        // Vectorcall takes both on trust.
        if (1..names.len()).any(|count| names[..count].contains(&names[count])) {
            return Err(run.fault("repeated a keyword argument"));
        } else if names.len() >= operands.len() {
            return Err(run.fault("gave more keywords than arguments"));
        }
        Ok(run.keep(run.interpreter.call(&mut operands, &names)?))
    }
    is(run, first: ObjectId, second: ObjectId) {
        Ok(run.interpreter.is(&run.object(first)?, &run.object(second)?).into())
    }
    is_true(run, object: ObjectId) {
        Ok(run.interpreter.is_true(&run.object(object)?)?.into())
    }
    none(run) {
        run.make(Scalar::None)
    }
    new_bool(run, value: bool) {
        run.make(Scalar::Bool(value))
    }
    new_int(run, value: i64) {
        run.make(Scalar::Int(value))
    }
    new_float(run, value: f64) {
        run.make(Scalar::Float(value))
    }
    new_str(run, value: Span<u8>) {
        run.make(Scalar::Str(run.text(value.items())?))
    }
    new_bytes(run, value: Span<u8>) {
        run.make(Scalar::Bytes(value.items()))
    }
    as_int(run, object: ObjectId, place: *mut i64) {
        place.write(run.interpreter.as_int(&run.object(object)?)?);
        Ok(0)
    }
    as_float(run, object: ObjectId, place: *mut f64) {
        place.write(run.interpreter.as_float(&run.object(object)?)?);
        Ok(0)
    }
    as_str(run, object: ObjectId, place: *mut Span<u8>) {
        place.write(run.show(run.interpreter.as_str(&run.object(object)?)?));
        Ok(0)
    }
    as_bytes(run, object: ObjectId, place: *mut Span<u8>) {
        place.write(run.show(run.interpreter.as_bytes(&run.object(object)?)?));
        Ok(0)
    }
    same_items(run, first: ObjectId, second: ObjectId) {
        Ok(run.interpreter.same_items(&run.object(first)?, &run.object(second)?)?.into())
    }
}
