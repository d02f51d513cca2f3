//! The Python objects that stand for Java objects, one for each while Python holds it.
//!
//! Java keeps an object in a slot and counts how often it has sent it. A stub counts how often it
//! was received, and gives that many back when it dies, so a message in flight keeps the slot.

use jynx_python::stub::{self, Address, Owner};
use jynx_typemap::TmeIndex;
use pyo3::exceptions::PyException;
use pyo3::types::{PyTuple, PyType};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Host;
use crate::prelude::*;
use crate::runtime::RUNTIME;

/// A release has 31 bits for its count.
const MAX_RECEIVED: u32 = 1 << 30;

struct Link {
    host: &'static Host,
    slot: u32,
    received: u32,
}

pub struct Stubs {
    links: FxHashMap<Address, Link>,
    by_slot: FxHashMap<(u32, u32), Address>,
}

impl Stubs {
    pub const fn new() -> Self {
        Self {
            links: FxHashMap::with_hasher(FxBuildHasher),
            by_slot: FxHashMap::with_hasher(FxBuildHasher),
        }
    }

    /// The object's live stub, if it has one, which takes over the reference just received.
    fn receive<'py>(&mut self, py: Python<'py>, host: &Host, slot: u32) -> Option<Object<'py>> {
        let address = *self.by_slot.get(&(host.id, slot))?;
        let link = self.links.get_mut(&address)?;
        // SAFETY: `forget` removes a stub from this table, and waits for the same lock.
        let stub = unsafe { address.revive(py) }?;
        match link.received {
            MAX_RECEIVED => host.release(py, slot, 1),
            _ => link.received += 1,
        }
        Some(stub)
    }

    /// The slot of a stub of that host, and how often it was received.
    pub fn link_of(&self, stub: &Object<'_>, host: &Host) -> Option<(u32, u32)> {
        let link = self.links.get(&Address::of(stub))?;
        (link.host.id == host.id).then_some((link.slot, link.received))
    }

    fn link(&mut self, stub: &Object<'_>, host: &'static Host, slot: u32) {
        self.links.insert(
            Address::of(stub),
            Link {
                host,
                slot,
                received: 1,
            },
        );
        self.by_slot.insert((host.id, slot), Address::of(stub));
    }
}

impl Owner for Stubs {
    fn forget(py: Python<'_>, stub: Address) {
        RUNTIME.stubs.with(py, |stubs| {
            if let Some(Link {
                host,
                slot,
                received,
            }) = stubs.links.remove(&stub)
            {
                // The object may have a newer stub, made while this one was dying.
                if stubs.by_slot.get(&(host.id, slot)) == Some(&stub) {
                    stubs.by_slot.remove(&(host.id, slot));
                }
                host.release(py, slot, received);
            }
        });
    }
}

pub fn define_base_types(native: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = native.py();
    let bases = PyTuple::new(py, [py.get_type::<PyAny>()])?;
    let object = stub::define::<Stubs>(c"jynx.JavaObject", &bases, 0)?;
    let bases = PyTuple::new(py, [object.clone(), py.get_type::<PyException>()])?;
    native.add(
        "JavaThrowable",
        stub::define::<Stubs>(c"jynx.JavaThrowable", &bases, 0)?,
    )?;
    let bases = PyTuple::new(py, [&object])?;
    native.add(
        "JavaArray",
        stub::define::<Stubs>(c"jynx.JavaArray", &bases, 0)?,
    )?;
    native.add("JavaObject", object)
}

/// The `py_init` of every entry for Java objects.
pub fn read_stub<'py>(
    crossing: &mut Crossing<'py>,
    incoming: Incoming<'py>,
) -> Result<Object<'py>> {
    let (py, host, slot) = (crossing.py, crossing.host, crossing.take_reference()?);
    if let Some(stub) = RUNTIME
        .stubs
        .with(py, |stubs| stubs.receive(py, host, slot))
    {
        return Ok(stub);
    }
    let made = allocate(py, incoming.index).inspect_err(|_| host.release(py, slot, 1))?;
    // Allocating can run Python code, and so let another thread make the stub first.
    let earlier = RUNTIME.stubs.with(py, |stubs| {
        let earlier = stubs.receive(py, host, slot);
        if earlier.is_none() {
            stubs.link(&made, host, slot);
        }
        earlier
    });
    Ok(earlier.unwrap_or(made))
}

fn allocate(py: Python<'_>, index: TmeIndex) -> Result<Object<'_>> {
    let class: Bound<'_, PyType> = RUNTIME.registry.py_type(py, index)?;
    // SAFETY: the entries that use `read_stub` name types that `define_base_types` made.
    Ok(unsafe { stub::allocate(&class) }?)
}

/// The `jy_init` of every entry for Java objects. To any other host a stub is a Python object.
pub fn write_stub<'py>(
    crossing: &mut Crossing<'py>,
    stub: &Object<'py>,
    want: Want,
) -> Result<bool> {
    let slot = RUNTIME.stubs.with(crossing.py, |stubs| {
        let link = stubs.links.get(&Address::of(stub))?;
        (link.host.id == crossing.host.id).then_some(link.slot)
    });
    let Some(slot) = slot.filter(|_| want != Want::Object) else {
        return Ok(false);
    };
    crossing.frame.put(slot)?;
    crossing.pin(stub);
    Ok(true)
}
