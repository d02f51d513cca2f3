//! A table of values by handle. A handle is a slot's index and generation, so one that was removed
//! does not find the slot's next value.
//!
//! Java keeps its side of the handles in arrays by index, so indexes are reused. Several tables can
//! share them as *shards*: each takes every `SHARDS`th run of indexes.

/// Handles leave the top bit clear, which tells them from releases in a message's trailer.
const GENERATION_MASK: u32 = u32::MAX >> 1;

/// The length of one of Java's arrays, which it only makes for indexes that are in use.
const RUN: u32 = 4096;

struct Slot<T> {
    value: Option<T>,
    generation: u32,
}

pub struct Slots<T, const SHARDS: usize> {
    slots: Vec<Slot<T>>,
    free: Vec<u32>,
}

impl<T, const SHARDS: usize> Slots<T, SHARDS> {
    #[allow(clippy::new_without_default, reason = "it is made in constants")]
    pub const fn new() -> Self {
        Self {
            slots: Vec::new(),
            free: Vec::new(),
        }
    }

    /// Which table has the handle, if any has.
    #[inline(always)]
    pub fn shard_of(handle: u64) -> usize {
        (handle as u32 / RUN) as usize % SHARDS
    }

    /// The handle's place in its own shard.
    #[inline(always)]
    fn place_of(handle: u64) -> u32 {
        let index = handle as u32;
        match SHARDS {
            1 => index,
            _ => index / RUN / SHARDS as u32 * RUN + index % RUN,
        }
    }

    #[inline(always)]
    fn handle(shard: usize, place: u32, generation: u32) -> u64 {
        let index = match SHARDS {
            1 => place,
            _ => (place / RUN * SHARDS as u32 + shard as u32) * RUN + place % RUN,
        };
        u64::from(generation) << 32 | u64::from(index)
    }

    /// `shard` is this table's number, as for [`Slots::iter`].
    #[inline]
    pub fn insert(&mut self, shard: usize, value: T) -> u64 {
        let place = self.free.pop().unwrap_or_else(|| {
            assert!(
                self.slots.len() < u32::MAX as usize / SHARDS,
                "too many handles"
            );
            self.slots.push(Slot {
                value: None,
                generation: 0,
            });
            (self.slots.len() - 1) as u32
        });
        let slot = &mut self.slots[place as usize];
        // A free slot has no value, which the compiler cannot know.
        std::mem::forget(slot.value.replace(value));
        Self::handle(shard, place, slot.generation)
    }

    #[inline(always)]
    fn slot(&mut self, handle: u64) -> Option<&mut Slot<T>> {
        let slot = self.slots.get_mut(Self::place_of(handle) as usize)?;
        (slot.generation == (handle >> 32) as u32).then_some(slot)
    }

    /// The handle must be of this shard, as for [`Slots::remove`].
    #[inline(always)]
    pub fn get_mut(&mut self, handle: u64) -> Option<&mut T> {
        self.slot(handle)?.value.as_mut()
    }

    #[inline]
    pub fn remove(&mut self, handle: u64) -> Option<T> {
        let slot = self.slot(handle)?;
        let value = slot.value.take()?;
        slot.generation = (slot.generation + 1) & GENERATION_MASK;
        self.free.push(Self::place_of(handle));
        Some(value)
    }

    pub fn iter(&self, shard: usize) -> impl Iterator<Item = (u64, &T)> {
        let slots = (0..).zip(&self.slots);
        slots.filter_map(move |(place, slot)| {
            Some((
                Self::handle(shard, place, slot.generation),
                slot.value.as_ref()?,
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_generation_wraps_and_leaves_the_top_bit_clear() {
        let mut slots = Slots::<_, 1>::new();
        slots.insert(0, 'a');
        slots.slots[0].generation = GENERATION_MASK;
        assert_eq!(slots.remove(0x7fff_ffff_0000_0000), Some('a'));
        assert_eq!(slots.insert(0, 'b'), 0);
    }
}
