//! A dialect's object that a Python function makes, such as an instance of a subclass of `dict`.
//!
//! It is made inside the message, so the collections in it are mirrors like any others.
//!
//! ```text
//! instance = count, the function, its arguments; for a mirrored entry, then the mirror's mention
//! ```

use jynx_typemap::{Form, Tag, TmeIndex};

use super::Role;
use crate::prelude::*;

impl<'py> Crossing<'py> {
    #[cold]
    pub(super) fn read_instance(&mut self, index: TmeIndex) -> Result<Object<'py>> {
        let call = self.read_items()?;
        let make = || call.get_item(0)?.call1(call.get_slice(1, call.len()));
        let entry = self.runtime.registry.entry(index)?;
        if !entry.flags.contains(Flags::SYNC_ON_CHANGE) {
            return Ok(make()?);
        }
        let mut ahead = self.input.clone();
        let Tag { form, .. } = ahead.tag()?;
        if !matches!(form, Form::Content | Form::Detached | Form::Unmodifiable) {
            // An earlier mention has made it.
            return self.nested(Self::read);
        }
        self.input = ahead;
        let object = make()?;
        self.mirrors.add(&object, index, Role::of(form));
        Ok(object)
    }
}
