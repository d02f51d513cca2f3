//! Which Java object each stub holds, and which stub each Java object has.
//!
//! Java keeps an object in a slot and counts how often it has sent it. A stub counts how often it
//! was received, and gives that many back when it dies, so a message in flight keeps the slot.

use jynx_python::stub::Address;
use jynx_python::{Locked, Object};
use pyo3::Python;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Host;

/// A release has 31 bits for its count.
const MAX_RECEIVED: u32 = 1 << 30;

/// The Java object that a stub holds.
#[derive(Clone, Copy)]
pub struct Held {
    pub host: &'static Host,
    pub slot: u32,
    pub received: u32,
}

struct Table {
    held: FxHashMap<Address, Held>,
    /// By host and then by slot. Java reuses its slots, so they stay dense.
    by_slot: Vec<Vec<Option<Address>>>,
}

impl Table {
    #[inline]
    fn place(&mut self, host: &Host, slot: u32) -> &mut Option<Address> {
        fn grown<T: Default>(items: &mut Vec<T>, index: u32) -> &mut T {
            if items.len() <= index as usize {
                items.resize_with(index as usize + 1, T::default);
            }
            &mut items[index as usize]
        }
        grown(grown(&mut self.by_slot, host.id), slot)
    }

    #[inline]
    fn receive<'py>(&mut self, py: Python<'py>, host: &Host, slot: u32) -> Option<Object<'py>> {
        let address = (*self.place(host, slot))?;
        let held = self.held.get_mut(&address)?;
        // SAFETY: `forget` removes a stub from this table, and waits for the same lock.
        let stub = unsafe { address.revive(py) }?;
        match held.received {
            MAX_RECEIVED => host.release(py, slot, 1),
            _ => held.received += 1,
        }
        Some(stub)
    }
}

pub struct Stubs(Locked<Table>);

impl Stubs {
    pub const fn new() -> Self {
        Self(Locked::new(Table {
            held: FxHashMap::with_hasher(FxBuildHasher),
            by_slot: Vec::new(),
        }))
    }

    #[inline]
    pub fn find(&self, stub: &Object<'_>) -> Option<Held> {
        (self.0).with(stub.py(), |table| {
            table.held.get(&Address::of(stub)).copied()
        })
    }

    /// The object's live stub, if it has one, which takes over the reference just received.
    #[inline]
    pub(super) fn receive<'py>(
        &self,
        py: Python<'py>,
        host: &Host,
        slot: u32,
    ) -> Option<Object<'py>> {
        self.0.with(py, |table| table.receive(py, host, slot))
    }

    /// As [`Stubs::receive`], but `made` becomes the object's stub if it has none.
    #[inline]
    pub(super) fn publish<'py>(
        &self,
        host: &'static Host,
        slot: u32,
        made: Object<'py>,
    ) -> Object<'py> {
        let earlier = self.0.with(made.py(), |table| {
            let earlier = table.receive(made.py(), host, slot);
            if earlier.is_none() {
                let received = 1;
                table.held.insert(
                    Address::of(&made),
                    Held {
                        host,
                        slot,
                        received,
                    },
                );
                *table.place(host, slot) = Some(Address::of(&made));
            }
            earlier
        });
        earlier.unwrap_or(made)
    }

    /// For a stub that is being freed.
    #[inline]
    pub(super) fn forget(&self, py: Python<'_>, stub: Address) {
        self.0.with(py, |table| {
            if let Some(held) = table.held.remove(&stub) {
                // The object may have a newer stub, made while this one was dying.
                (table.place(held.host, held.slot)).take_if(|known| *known == stub);
                held.host.release(py, held.slot, held.received);
            }
        });
    }
}
