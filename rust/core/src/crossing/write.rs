//! Values for Java.

use jynx_typemap::{Form, Tag};
use pyo3::types::PyString;

use super::entries::with_entry;
use super::write_text;
use crate::prelude::*;
use crate::registry::Found;

impl<'py> Crossing<'py> {
    /// Writes one value: its content if its entry takes it, else a handle.
    pub fn write(&mut self, object: &Object<'py>, want: Want) -> Result<()> {
        self.write_inline(object, want)
    }

    /// For the places that most values pass through.
    #[inline(always)]
    pub fn write_inline(&mut self, object: &Object<'py>, want: Want) -> Result<()> {
        let found = self.runtime.registry.find(object)?;
        if self.write_content(found, object, want)? {
            return Ok(());
        }
        self.write_peer(found, object)
    }

    /// Writes a count, and that many values.
    pub fn write_items(&mut self, items: &[Object<'py>], want: Want) -> Result<()> {
        self.frame.put(items.len() as u32)?;
        self.nested(|crossing| items.iter().try_for_each(|item| crossing.write(item, want)))
    }

    /// False, with nothing written, if the object stays wrapped.
    #[inline(always)]
    pub fn write_content(
        &mut self,
        found: Found,
        object: &Object<'py>,
        want: Want,
    ) -> Result<bool> {
        with_entry(
            &self.runtime.registry,
            found.index,
            #[inline(always)]
            |entry| {
                let Some(jy_init) = entry.sync.jy_init else {
                    return Ok(false);
                };
                if !found.exact
                    && want != Want::Content
                    && !entry.flags.contains(Flags::INIT_SUBCLASSES)
                {
                    return Ok(false);
                }
                let mark = self.mark();
                self.frame
                    .put(Tag::new(found.index, Form::Content).to_bits())?;
                let taken = jy_init(self, object, want)?;
                if !taken {
                    self.retract(mark);
                }
                Ok(taken)
            },
        )
    }

    /// The handle goes in the trailer. For a partly mirrored type, the address of its mirrored
    /// bytes follows the tag.
    #[inline(never)]
    pub fn write_peer(&mut self, found: Found, object: &Object<'py>) -> Result<()> {
        let form = if found.exact {
            Form::Peer
        } else {
            Form::SubclassPeer
        };
        self.frame.put(Tag::new(found.index, form).to_bits())?;
        if self.runtime.registry.entry(found.index)?.truncate_trailing > 0 {
            let fields = object.as_ptr().expose_provenance() + jynx_python::layout::HEADER_BYTES;
            self.frame.put(fields as u64)?;
        }
        self.hand_over(object);
        Ok(())
    }

    /// Writes text, untagged. See [`write_text`].
    #[inline(always)]
    pub fn write_text(&mut self, text: &Bound<'py, PyString>) -> Result<bool> {
        write_text(self.frame, text)
    }
}
