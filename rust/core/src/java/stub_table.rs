//! Which Java object each stub holds, and which stub each Java object has.
//!
//! Java keeps an object in a slot and counts how often it has sent it. A stub counts how often it
//! was received, and gives that many back when it dies, so a message in flight keeps the slot.

use jynx_python::Object;
use jynx_python::stub::{self, Address, Stub};
use pyo3::Python;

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

impl stub::Entry for Held {
    #[inline]
    fn forgotten(self, py: Python<'_>, stub: Address) {
        let by_slot = &self.host.runtime.stubs.by_slot;
        // The object may have a newer stub, made while this one was dying.
        by_slot.with(py, self.host, self.slot, |place| {
            place.take_if(|known| *known == stub)
        });
        self.host.release(py, self.slot, self.received);
    }
}

/// By host and then by slot. Java reuses its slots, so they stay dense.
#[cfg(not(Py_GIL_DISABLED))]
struct BySlot(jynx_python::Locked<Vec<Vec<Option<Address>>>>);

#[cfg(not(Py_GIL_DISABLED))]
impl BySlot {
    const fn new() -> Self {
        Self(jynx_python::Locked::new(Vec::new()))
    }

    #[inline]
    fn with<R>(
        &self,
        py: Python<'_>,
        host: &Host,
        slot: u32,
        action: impl FnOnce(&mut Option<Address>) -> R,
    ) -> R {
        fn grown<T: Default>(items: &mut Vec<T>, index: u32) -> &mut T {
            if items.len() <= index as usize {
                items.resize_with(index as usize + 1, T::default);
            }
            &mut items[index as usize]
        }
        (self.0).with(py, |hosts| action(grown(grown(hosts, host.id), slot)))
    }
}

#[cfg(Py_GIL_DISABLED)]
struct BySlot(jynx_python::SharedMap<(u32, u32), Address>);

#[cfg(Py_GIL_DISABLED)]
impl BySlot {
    const fn new() -> Self {
        Self(jynx_python::SharedMap::new())
    }

    #[inline]
    fn with<R>(
        &self,
        py: Python<'_>,
        host: &Host,
        slot: u32,
        action: impl FnOnce(&mut Option<Address>) -> R,
    ) -> R {
        self.0.with_place(py, (host.id, slot), action)
    }
}

/// Whoever uses both tables at once locks `by_slot` first. A dying stub waits for that lock, so an
/// address that is found there is not yet another object's.
pub struct Stubs {
    held: stub::Table<Held>,
    by_slot: BySlot,
}

impl Stubs {
    pub const fn new() -> Self {
        Self {
            held: stub::Table::new(),
            by_slot: BySlot::new(),
        }
    }

    /// Has the process's stubs report their deaths here.
    pub fn install(&'static self) {
        self.held.install();
    }

    #[inline]
    pub fn find(&self, stub: &Object<'_>) -> Option<Held> {
        self.held.get(stub)
    }

    /// The object's live stub, if it has one, which takes over the reference just received.
    #[inline]
    pub(super) fn receive<'py>(
        &self,
        py: Python<'py>,
        host: &Host,
        slot: u32,
    ) -> Option<Object<'py>> {
        self.by_slot
            .with(py, host, slot, |place| self.revive(py, (*place)?))
    }

    /// As [`Stubs::receive`], but `made` becomes the object's stub if it has none.
    #[inline]
    pub(super) fn publish<'py>(
        &self,
        host: &'static Host,
        slot: u32,
        made: Stub<'py>,
    ) -> Object<'py> {
        let py = made.as_any().py();
        let earlier = self.by_slot.with(py, host, slot, |place| {
            let earlier = place.and_then(|address| self.revive(py, address));
            if earlier.is_none() {
                let received = 1;
                self.held.insert(
                    &made,
                    Held {
                        host,
                        slot,
                        received,
                    },
                );
                *place = Some(Address::of(made.as_any()));
            }
            earlier
        });
        earlier.unwrap_or_else(|| made.into_any())
    }

    #[inline]
    fn revive<'py>(&self, py: Python<'py>, stub: Address) -> Option<Object<'py>> {
        self.held.revive(py, stub, |held| match held.received {
            MAX_RECEIVED => held.host.release(py, held.slot, 1),
            _ => held.received += 1,
        })
    }
}
