//! The Python objects that Java holds.
//!
//! A handle is a slot's index and generation. A crossing takes its own reference as it reads a
//! handle, so `close()` on another thread either comes too late to matter or makes the read fail.

use jynx_python::{Locked, Object};
use pyo3::prelude::*;

/// Handles leave the top bit clear, which tells them from releases in a message's trailer.
const GENERATION_MASK: u32 = u32::MAX >> 1;

struct Slot {
    object: Option<Py<PyAny>>,
    generation: u32,
    /// Java holds what this object reaches only through its peer. See [`crate::cycles`].
    marked: bool,
}

struct Slots {
    slots: Vec<Slot>,
    free: Vec<u32>,
}

fn split(handle: u64) -> (usize, u32) {
    (handle as u32 as usize, (handle >> 32) as u32)
}

fn join(index: u32, generation: u32) -> u64 {
    u64::from(generation) << 32 | u64::from(index)
}

impl Slots {
    const fn new() -> Self {
        Self {
            slots: Vec::new(),
            free: Vec::new(),
        }
    }

    #[inline]
    fn insert(&mut self, object: &Object<'_>) -> u64 {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot {
                object: None,
                generation: 0,
                marked: false,
            });
            (self.slots.len() - 1) as u32
        });
        let slot = &mut self.slots[index as usize];
        slot.object = Some(object.clone().unbind());
        join(index, slot.generation)
    }

    #[inline]
    fn slot(&mut self, handle: u64) -> Option<&mut Slot> {
        let (index, generation) = split(handle);
        self.slots
            .get_mut(index)
            .filter(|slot| slot.generation == generation)
    }

    /// The object, and whether its handle is marked.
    #[inline]
    fn get<'py>(&mut self, py: Python<'py>, handle: u64) -> Option<(Object<'py>, bool)> {
        let slot = self.slot(handle)?;
        Some((slot.object.as_ref()?.bind(py).clone(), slot.marked))
    }

    fn mark(&mut self, handle: u64, marked: bool) {
        if let Some(slot) = self.slot(handle) {
            slot.marked = marked;
        }
    }

    fn iter(&self) -> impl Iterator<Item = (u64, &Py<PyAny>)> {
        let slots = (0..).zip(&self.slots);
        slots
            .filter_map(|(index, slot)| Some((join(index, slot.generation), slot.object.as_ref()?)))
    }

    /// As `get`. The caller drops the reference once the table is unlocked.
    fn remove<'py>(&mut self, py: Python<'py>, handle: u64) -> Option<(Object<'py>, bool)> {
        let slot = self.slot(handle)?;
        let object = slot.object.take()?;
        slot.generation = (slot.generation + 1) & GENERATION_MASK;
        let marked = std::mem::take(&mut slot.marked);
        self.free.push(handle as u32);
        Some((object.into_bound(py), marked))
    }
}

pub struct Handles(Locked<Slots>);

impl Handles {
    pub const fn new() -> Self {
        Self(Locked::new(Slots::new()))
    }

    #[inline]
    pub fn insert(&self, object: &Object<'_>) -> u64 {
        self.0.with(object.py(), |slots| slots.insert(object))
    }

    /// The object, and whether its handle is marked.
    #[inline(always)]
    pub fn get<'py>(&self, py: Python<'py>, handle: u64) -> Option<(Object<'py>, bool)> {
        self.0.with(
            py,
            #[inline(always)]
            |slots| slots.get(py, handle),
        )
    }

    pub fn mark(&self, py: Python<'_>, handle: u64, marked: bool) {
        self.0.with(py, |slots| slots.mark(handle, marked));
    }

    /// As [`Handles::get`].
    #[inline]
    pub fn remove<'py>(&self, py: Python<'py>, handle: u64) -> Option<(Object<'py>, bool)> {
        self.0.with(py, |slots| slots.remove(py, handle))
    }

    /// Stops at the first `None`. `visit` must not run Python code, or use the table.
    pub fn try_for_each(
        &self,
        py: Python<'_>,
        mut visit: impl FnMut(u64, &Py<PyAny>) -> Option<()>,
    ) -> Option<()> {
        self.0.with(py, |slots| {
            slots
                .iter()
                .try_for_each(|(handle, object)| visit(handle, object))
        })
    }
}
