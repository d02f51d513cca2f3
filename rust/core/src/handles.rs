//! The Python objects that Java holds.
//!
//! A handle is a slot's index and generation. A crossing takes its own reference as it reads a
//! handle, so `close()` on another thread either comes too late to matter or makes the read fail.

use crate::prelude::*;

/// Handles leave the top bit clear, which tells them from releases in a message's trailer.
const GENERATION_MASK: u32 = u32::MAX >> 1;

struct Slot {
    object: Option<Py<PyAny>>,
    generation: u32,
}

pub struct Handles {
    slots: Vec<Slot>,
    free: Vec<u32>,
}

fn split(handle: u64) -> (usize, u32) {
    (handle as u32 as usize, (handle >> 32) as u32)
}

impl Handles {
    pub const fn new() -> Self {
        Self {
            slots: Vec::new(),
            free: Vec::new(),
        }
    }

    #[inline]
    pub fn insert(&mut self, object: &Object<'_>) -> u64 {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot {
                object: None,
                generation: 0,
            });
            (self.slots.len() - 1) as u32
        });
        let slot = &mut self.slots[index as usize];
        slot.object = Some(object.clone().unbind());
        u64::from(slot.generation) << 32 | u64::from(index)
    }

    #[inline]
    pub fn get<'py>(&self, py: Python<'py>, handle: u64) -> Option<Object<'py>> {
        let (index, generation) = split(handle);
        let slot = self
            .slots
            .get(index)
            .filter(|slot| slot.generation == generation)?;
        Some(slot.object.as_ref()?.bind(py).clone())
    }

    /// Returns the reference, for the caller to drop once the table is unlocked.
    pub fn remove<'py>(&mut self, py: Python<'py>, handle: u64) -> Option<Object<'py>> {
        let (index, generation) = split(handle);
        let slot = self
            .slots
            .get_mut(index)
            .filter(|slot| slot.generation == generation)?;
        let object = slot.object.take()?;
        slot.generation = (generation + 1) & GENERATION_MASK;
        self.free.push(index as u32);
        Some(object.into_bound(py))
    }
}
