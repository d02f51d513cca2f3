//! Values from Java.

use jynx_python::sequence::tuple_from_fn;
use jynx_typemap::{Form, Tag, TmeIndex};
use pyo3::types::{PyString, PyTuple};

use super::Role;
use super::entries::with_entry;
use super::keys::{self, Keys};
use crate::prelude::*;
use crate::types::{TME_INDEX_FLOAT, TME_INDEX_STR};

impl<'py> Crossing<'py> {
    /// Reads one value. Collections in it stay empty until [`Crossing::fill_mirrors`].
    pub fn read(&mut self) -> Result<Object<'py>> {
        self.read_inline()
    }

    /// For the loops that most values pass through.
    #[inline(always)]
    pub fn read_inline(&mut self) -> Result<Object<'py>> {
        let (py, Tag { index, form }) = (self.py, self.input.tag()?);
        match form {
            Form::Content | Form::Detached | Form::Unmodifiable => with_entry(
                &self.runtime.registry,
                index,
                #[inline(always)]
                |entry| {
                    let py_init = entry.sync.py_init.ok_or_else(Error::malformed)?;
                    let object = py_init(self, Incoming::new(index))?;
                    if entry.flags.contains(Flags::SYNC_ON_CHANGE) {
                        self.mirrors.add(&object, index, Role::of(form));
                    }
                    Ok(object)
                },
            ),
            Form::Peer => {
                let handle = self.input.get()?;
                let found = self.runtime.handles.get(py, handle);
                let (object, marked) = found.ok_or_else(Error::closed)?;
                if marked {
                    crate::cycles::strengthen(py, self.host, &[handle])?;
                }
                Ok(object)
            }
            Form::Name => {
                let number = self.input.get::<u32>()? as usize;
                let name = self.runtime.names.get(py, number);
                Ok(name.ok_or_else(Error::malformed)?.into_any())
            }
            Form::Mirror => {
                let number = self.input.get::<u32>()? as usize;
                Ok(self.mirrors.get(number)?.object.bind(py).clone())
            }
            Form::SubclassPeer => self.read_instance(index),
            Form::Linked => self
                .runtime
                .links
                .object_at(py, self.input.get::<u64>()? as usize)
                .ok_or_else(Error::malformed),
            Form::Kept | Form::Run | Form::Moved | Form::Refused => Err(Error::malformed()),
        }
    }

    /// Reads a count, and that many values.
    pub fn read_items(&mut self) -> Result<Bound<'py, PyTuple>> {
        self.read_counted(
            #[inline(always)]
            |crossing| crossing.read_inline(),
        )
    }

    /// As [`Crossing::read_items`], for keys and values in turn.
    pub fn read_pairs(&mut self) -> Result<Bound<'py, PyTuple>> {
        let mut is_key = false;
        self.read_counted(|crossing| {
            is_key = !is_key;
            if is_key {
                crossing.read_key()
            } else {
                crossing.read_inline()
            }
        })
    }

    #[inline]
    fn read_key(&mut self) -> Result<Object<'py>> {
        let mut ahead = self.input.clone();
        // Without a GIL, threads would contend for the table and for its strings.
        if cfg!(Py_GIL_DISABLED) || ahead.tag()? != Tag::new(TME_INDEX_STR, Form::Content) {
            return self.read();
        }
        let units = ahead.utf16()?;
        if units.len() > keys::MAX_LENGTH {
            return self.read();
        }
        let place = Keys::place_of(units);
        if let Some(key) = self.runtime.keys.get(self.py, place, units) {
            self.input = ahead;
            return Ok(key.into_any());
        }
        let key = self.read()?.cast_into::<PyString>()?;
        self.runtime.keys.put(place, &key);
        Ok(key.into_any())
    }

    #[inline(always)]
    fn read_counted(
        &mut self,
        mut next: impl FnMut(&mut Self) -> Result<Object<'py>>,
    ) -> Result<Bound<'py, PyTuple>> {
        let count = self.input.count()?;
        let mut ahead = self.input.clone();
        self.nested(|crossing| {
            if count > 0
                && let Tag {
                    index,
                    form: Form::Run,
                } = ahead.tag()?
            {
                crossing.input = ahead;
                return crossing.read_run(index, count);
            }
            tuple_from_fn(crossing.py, count, || next(crossing))
        })
    }

    fn read_run(&mut self, index: TmeIndex, count: usize) -> Result<Bound<'py, PyTuple>> {
        if index == TME_INDEX_FLOAT {
            let values = self.input.bytes(count * size_of::<f64>())?.as_chunks().0;
            return Ok(self.runtime.floats.tuple(self.py, values)?);
        }
        with_entry(
            &self.runtime.registry,
            index,
            #[inline(always)]
            |entry| {
                let is_value = !entry.flags.contains(Flags::SYNC_ON_CHANGE);
                let py_init =
                    (entry.sync.py_init.filter(|_| is_value)).ok_or_else(Error::malformed)?;
                tuple_from_fn(
                    self.py,
                    count,
                    #[inline(always)]
                    || py_init(self, Incoming::new(index)),
                )
            },
        )
    }
}
