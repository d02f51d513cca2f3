//! One operation's use of the frame: reading what Java wrote, and writing what Java will read.
//!
//! A message is its values, then the contents of the collections that they mention, then a trailer
//! of the references that it hands over. Towards Java those are new handles, followed by releases
//! of Java objects; from Java they are Java objects. The receiver releases any that it did not
//! read, so an operation that fails half-way leaks nothing.

mod edits;
mod entries;
mod failure;
mod instances;
mod keys;
mod mirrors;
mod read;
mod text;
mod write;

use std::mem::ManuallyDrop;

use jynx_typemap::{Frame, FrameError, Reader, split_trailer};
use smallvec::SmallVec;

pub use self::keys::Keys;
pub use self::mirrors::{Mirror, Mirrors, Role, require_distinct};
pub use self::text::write_text;
use crate::context::Context;
use crate::java::Host;
use crate::prelude::*;
use crate::runtime::Runtime;

/// The deepest nesting that is converted.
#[doc(alias = "java:Protocol")]
pub const MAX_DEPTH: usize = 1000;
/// A larger value that Java only holds stays in Python, and is copied if Java asks for it.
pub const MAX_CARRIED_BYTES: usize = 1 << 16;

pub struct Crossing<'py> {
    pub py: Python<'py>,
    pub runtime: &'static Runtime,
    pub host: &'static Host,
    pub frame: &'py Frame,
    pub input: Reader<'py>,
    pub mirrors: Mirrors,
    /// The Java objects that the input hands over, and that are not read yet.
    references: Reader<'py>,
    /// The handles that the output hands over.
    handed: SmallVec<[u64; 2]>,
    /// Stubs that the output mentions. They live until Java has read it.
    pinned: SmallVec<[Object<'py>; 2]>,
    /// Whether a handle or a pin was ever added.
    has_references: bool,
    depth: usize,
}

/// A place in the output to go back to.
#[derive(Clone, Copy)]
pub struct Mark {
    pub top: usize,
    handed: usize,
}

impl Mark {
    /// The start of an output that begins at this offset.
    #[inline]
    pub fn first(top: usize) -> Self {
        Self { top, handed: 0 }
    }
}

/// Releases what the input handed over and was not read, and what an unsealed output would have.
impl Drop for Crossing<'_> {
    fn drop(&mut self) {
        self.close_input();
        self.take_back_handles(0);
    }
}

impl<'py> Crossing<'py> {
    #[inline]
    pub fn new(py: Python<'py>, context: &'py Context) -> Self {
        Self {
            py,
            runtime: context.host.runtime,
            host: context.host,
            frame: &context.frame,
            input: Reader::default(),
            mirrors: Mirrors::default(),
            references: Reader::default(),
            handed: SmallVec::new(),
            pinned: SmallVec::new(),
            has_references: false,
            depth: 0,
        }
    }

    /// Takes a message that Java wrote as the input.
    #[inline]
    pub fn receive(&mut self, message: &'py [u8]) -> std::result::Result<(), FrameError> {
        self.runtime.epoch.advance();
        (self.input, self.references) = split_trailer(message)?;
        Ok(())
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark {
            top: self.frame.top(),
            handed: self.handed.len(),
        }
    }

    /// Takes back what was written since the mark.
    #[cold]
    pub fn retract(&mut self, mark: Mark) {
        self.frame.rewind(mark.top);
        self.take_back_handles(mark.handed);
    }

    #[inline]
    fn take_back_handles(&mut self, kept: usize) {
        while self.handed.len() > kept {
            let handle = self.handed.pop().expect("the length was checked");
            self.runtime.handles.remove(self.py, handle);
        }
    }

    /// Overwrites a number that was put at the mark.
    #[inline]
    pub fn patch<T: bytemuck::NoUninit>(&self, mark: Mark, value: T) {
        self.frame.patch(mark.top, value)
    }

    /// Ends the output with its trailer, and returns its end.
    #[inline(always)]
    pub fn seal(&mut self) -> std::result::Result<usize, FrameError> {
        let frame = self.frame;
        if !self.handed.is_empty() {
            frame.put_bytes(bytemuck::cast_slice(&self.handed))?;
        }
        self.end_trailer(self.handed.len())?;
        self.handed.clear();
        Ok(frame.top())
    }

    /// As [`Crossing::seal`], for one that [`Crossing::is_plain`] and so has nothing to drop.
    #[inline(always)]
    pub fn seal_plain(self) -> std::result::Result<(), FrameError> {
        ManuallyDrop::new(self).end_trailer(0)
    }

    #[inline(always)]
    fn end_trailer(&self, handles: usize) -> std::result::Result<(), FrameError> {
        let releases = self.host.write_releases(self.py, self.frame)?;
        self.frame.put((handles + releases) as u32)
    }

    /// Runs a conversion one level further in.
    #[inline]
    pub fn nested<T>(&mut self, convert: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(Error::conversion(format!(
                "A value is nested over {MAX_DEPTH} deep."
            )));
        }
        self.depth += 1;
        let converted = convert(self);
        self.depth -= 1;
        converted
    }

    /// The slot of the next Java object that the input hands over.
    pub fn take_reference(&mut self) -> Result<u32> {
        Ok(self.references.get::<u64>()? as u32)
    }

    /// Gives back the Java objects that were not read.
    #[inline]
    pub fn close_input(&mut self) {
        while let Ok(slot) = self.references.get::<u64>() {
            self.host.release(self.py, slot as u32, 1);
        }
    }

    /// Whether there is nothing to give back, to write back or to hand over.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.references.is_empty() && self.mirrors.is_unused() && !self.has_references
    }

    pub fn pin(&mut self, stub: &Object<'py>) {
        self.has_references = true;
        self.pinned.push(stub.clone());
    }

    /// Hands the pins to Java as a handle that it does not read, and so releases when it is done.
    #[inline]
    pub fn hand_over_pins(&mut self) -> Result<()> {
        if !self.pinned.is_empty() {
            let pins = pyo3::types::PyTuple::new(self.py, self.pinned.drain(..))?;
            self.hand_over(&pins);
        }
        Ok(())
    }

    #[inline]
    fn hand_over(&mut self, object: &Object<'py>) {
        self.has_references = true;
        self.handed.push(self.runtime.handles.insert(object));
    }
}
