//! What a plugin's sync functions work with: safe views of the core's table.
//!
//! A value crosses as its **parts**, which are any values that Jynx converts already.

use bytemuck::{AnyBitPattern, NoUninit};

use super::abi::{Invocation, ObjectId, Outcome, Span};

/// Why a sync function failed. Returning it makes the operation throw.
#[derive(Debug)]
pub struct Error(pub(super) Cause);

#[derive(Debug)]
pub(super) enum Cause {
    Raised(Outcome),
    Inexact(String),
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// The value cannot cross exactly. Java gets a `ConversionException` with this message.
    pub fn conversion(message: impl Into<String>) -> Self {
        Self(Cause::Inexact(message.into()))
    }
}

/// Calls a function of the core's table, and gives its outcome unless that is an exception.
macro_rules! ask {
    ($invocation:expr, $function:ident $(, $argument:expr)*) => {{
        let invocation: &Invocation = $invocation;
        // SAFETY: an invocation is only lent while the core waits for the sync function, and only
        // to that thread. The core checks each object's number, and keeps no span.
        match unsafe { ((*invocation.core).$function)(invocation.call $(, $argument)*) } {
            raised @ ..0 => Err(Error(Cause::Raised(raised))),
            outcome => Ok(outcome),
        }
    }};
}

const fn text(text: &str) -> Span<u8> {
    Span::of(text.as_bytes())
}

/// One run of a sync function.
pub struct Crossing<'py>(pub(super) &'py Invocation);

impl<'py> Crossing<'py> {
    pub(super) fn object(&self, id: ObjectId) -> Object<'py> {
        Object {
            invocation: self.0,
            id,
        }
    }

    /// The next of the parts that Java's `toParts` gave. `py_init` and `jy2py` must read them all. A
    /// collection's `jy2py` has one part, which is a tuple of Java's items.
    pub fn read(&self) -> Result<Object<'py>> {
        ask!(self.0, read).map(|id| self.object(id))
    }

    /// In `jy_init`, adds a part for Java's `fromParts`. `py2jy` writes one part, which is an
    /// iterable of the collection's items.
    pub fn write(&self, part: Object<'py>) -> Result<()> {
        ask!(self.0, write, part.id).map(drop)
    }

    /// The entry's Python type.
    pub fn py_type(&self) -> Result<Object<'py>> {
        ask!(self.0, py_type).map(|id| self.object(id))
    }

    pub fn import(&self, module: &str) -> Result<Object<'py>> {
        ask!(self.0, import, text(module)).map(|id| self.object(id))
    }

    pub fn none(&self) -> Result<Object<'py>> {
        ask!(self.0, none).map(|id| self.object(id))
    }

    pub fn bool(&self, value: bool) -> Result<Object<'py>> {
        ask!(self.0, new_bool, value).map(|id| self.object(id))
    }

    pub fn int(&self, value: i64) -> Result<Object<'py>> {
        ask!(self.0, new_int, value).map(|id| self.object(id))
    }

    pub fn float(&self, value: f64) -> Result<Object<'py>> {
        ask!(self.0, new_float, value).map(|id| self.object(id))
    }

    pub fn str(&self, value: &str) -> Result<Object<'py>> {
        ask!(self.0, new_str, text(value)).map(|id| self.object(id))
    }

    pub fn bytes(&self, value: &[u8]) -> Result<Object<'py>> {
        ask!(self.0, new_bytes, Span::of(value)).map(|id| self.object(id))
    }
}

/// A Python object. The core keeps it until the sync function returns.
#[derive(Clone, Copy)]
pub struct Object<'py> {
    invocation: &'py Invocation,
    pub(super) id: ObjectId,
}

impl<'py> Object<'py> {
    pub fn getattr(self, name: &str) -> Result<Self> {
        ask!(self.invocation, getattr, self.id, text(name)).map(|id| Self { id, ..self })
    }

    pub fn call(self, arguments: &[Self]) -> Result<Self> {
        self.call_with_keywords(arguments, &[])
    }

    pub fn call_with_keywords(self, arguments: &[Self], keywords: &[(&str, Self)]) -> Result<Self> {
        let values = keywords.iter().map(|(_, value)| value);
        let ids: Vec<_> = arguments.iter().chain(values).map(|each| each.id).collect();
        let names: Vec<_> = keywords.iter().map(|(name, _)| text(name)).collect();
        let (ids, names) = (Span::of(&ids), Span::of(&names));
        ask!(self.invocation, call, self.id, ids, names).map(|id| Self { id, ..self })
    }

    pub fn call_method(self, name: &str, arguments: &[Self]) -> Result<Self> {
        self.getattr(name)?.call(arguments)
    }

    /// Python's `is`.
    pub fn is(self, other: Self) -> Result<bool> {
        ask!(self.invocation, is, self.id, other.id).map(|truth| truth != 0)
    }

    /// Whether both iterables have the very same objects, in the same order.
    pub fn has_same_items(self, other: Self) -> Result<bool> {
        ask!(self.invocation, same_items, self.id, other.id).map(|truth| truth != 0)
    }

    /// Python's `bool(self)`.
    pub fn is_true(self) -> Result<bool> {
        ask!(self.invocation, is_true, self.id).map(|truth| truth != 0)
    }

    /// Fails unless this is an `int` that fits.
    pub fn as_i64(self) -> Result<i64> {
        let mut value = 0;
        ask!(self.invocation, as_int, self.id, &raw mut value).map(|_| value)
    }

    /// Fails unless this is a `float`.
    pub fn as_f64(self) -> Result<f64> {
        let mut value = 0.0;
        ask!(self.invocation, as_float, self.id, &raw mut value).map(|_| value)
    }

    /// Fails unless this is a `str` that has no surrogates.
    pub fn as_str(self) -> Result<&'py str> {
        let mut span = text("");
        ask!(self.invocation, as_str, self.id, &raw mut span)?;
        // SAFETY: the core keeps the string, and with it this UTF-8, until the call ends.
        Ok(unsafe { std::str::from_utf8_unchecked(span.items()) })
    }

    /// Fails unless this is a `bytes`.
    pub fn as_bytes(self) -> Result<&'py [u8]> {
        let mut span = text("");
        ask!(self.invocation, as_bytes, self.id, &raw mut span)?;
        // SAFETY: the core keeps the object, which is immutable, until the call ends.
        Ok(unsafe { span.items() })
    }
}

/// What Python has for a Java object: a collection, or the `truncate_trailing` bytes of a stub, by
/// their offset after the header.
pub struct Mirror(pub(super) Vec<u8>);

impl Mirror {
    /// For an entry with `SYNC_ON_CHANGE`, Python's collection.
    pub fn collection<'py>(&self, crossing: &Crossing<'py>) -> Object<'py> {
        crossing.object(crossing.0.object)
    }

    /// In `py_check`, a tuple of the items that the collection had at the last sync.
    pub fn snapshot<'py>(&self, crossing: &Crossing<'py>) -> Object<'py> {
        crossing.object(crossing.0.snapshot)
    }

    pub fn get<T: AnyBitPattern>(&self, offset: usize) -> Result<T> {
        let place = self.place::<T>(offset)?;
        Ok(bytemuck::pod_read_unaligned(&self.0[place]))
    }

    /// The stub changes when `jy2py` has succeeded, all at once.
    pub fn put<T: NoUninit>(&mut self, offset: usize, value: T) -> Result<()> {
        let place = self.place::<T>(offset)?;
        self.0[place].copy_from_slice(bytemuck::bytes_of(&value));
        Ok(())
    }

    fn place<T>(&self, offset: usize) -> Result<std::ops::Range<usize>> {
        let (size, length) = (size_of::<T>(), self.0.len());
        match offset.checked_add(size) {
            Some(end) if end <= length => Ok(offset..end),
            _ => Err(Error::conversion(format!(
                "{size} bytes at offset {offset} are beyond a truncate_trailing of {length}."
            ))),
        }
    }
}
