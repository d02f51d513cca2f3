//! The Python objects that stand for Java objects, one for each while Python holds it.
//!
//! Java keeps an object in a slot and counts how often it has sent it. A stub counts how often it
//! was received, and gives that many back when it dies, so a message in flight keeps the slot.

use jynx_python::stub::{self, Address, Owner};
use jynx_typemap::TmeIndex;
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::types::PyType;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Host, classes, layouts};
use crate::prelude::*;
use crate::runtime::RUNTIME;
use crate::types::TME_INDEX_JAVA_OBJECT;

/// A release has 31 bits for its count.
const MAX_RECEIVED: u32 = 1 << 30;
/// In place of a class's number: one of Jynx's own objects, which shows Python no members.
const OPAQUE: u32 = 0;
/// In place of a class's number: the instance of a Python subclass follows, and is the stub.
const HAS_PYTHON_HALF: u32 = u32::MAX;

struct Link {
    host: &'static Host,
    slot: u32,
    received: u32,
}

pub struct Stubs {
    links: FxHashMap<Address, Link>,
    /// By host and then by slot. Java reuses its slots, so they stay dense.
    by_slot: Vec<Vec<Option<Address>>>,
}

impl Stubs {
    pub const fn new() -> Self {
        Self {
            links: FxHashMap::with_hasher(FxBuildHasher),
            by_slot: Vec::new(),
        }
    }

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

    /// The object's live stub, if it has one, which takes over the reference just received.
    #[inline]
    fn receive<'py>(&mut self, py: Python<'py>, host: &Host, slot: u32) -> Option<Object<'py>> {
        let address = (*self.place(host, slot))?;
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
        *self.place(host, slot) = Some(Address::of(stub));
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
                stubs.place(host, slot).take_if(|known| *known == stub);
                host.release(py, slot, received);
            }
        });
    }
}

/// The host and the slot of a stub's object.
#[inline]
pub(super) fn link_of(stub: &Object<'_>) -> Result<(&'static Host, u32)> {
    let missing = || PyTypeError::new_err("this is not a Java object").into();
    link_after_construction(stub)?.ok_or_else(missing)
}

#[inline]
pub(super) fn find_link(stub: &Object<'_>) -> Option<(&'static Host, u32)> {
    RUNTIME.stubs.with(stub.py(), |stubs| {
        let link = stubs.links.get(&Address::of(stub))?;
        Some((link.host, link.slot))
    })
}

/// An instance of a Python subclass may be used before its Java half has been constructed.
#[inline]
fn link_after_construction(stub: &Object<'_>) -> Result<Option<(&'static Host, u32)>> {
    if let Some(link) = find_link(stub) {
        return Ok(Some(link));
    }
    if let Some(construct) = stub.getattr_opt(intern!(stub.py(), "__java_init__"))? {
        construct.call0()?;
    }
    Ok(find_link(stub))
}

#[pyfunction]
pub(super) fn is_linked(stub: &Object<'_>) -> bool {
    find_link(stub).is_some()
}

/// The `py_init` of every entry for Java objects: a class's number, then any mirrored bytes.
pub fn read_stub<'py>(
    crossing: &mut Crossing<'py>,
    incoming: Incoming<'py>,
) -> Result<Object<'py>> {
    let (py, host, class) = (crossing.py, crossing.host, crossing.input.get::<u32>()?);
    let half = (class == HAS_PYTHON_HALF).then(|| crossing.read());
    let (half, slot) = (half.transpose()?, crossing.take_reference()?);
    let known = (RUNTIME.stubs).with(py, |stubs| stubs.receive(py, host, slot));
    if let Some(stub) = known {
        return layouts::refresh(crossing, &stub, incoming.index).map(|()| stub);
    }
    let made = half.map_or_else(|| allocate(py, host, incoming.index, class, slot), adopt);
    // No other thread may find the stub before its bytes are there.
    let made =
        made.and_then(|made| layouts::refresh(crossing, &made, incoming.index).map(|()| made));
    publish(py, host, slot, made)
}

/// The stub for an object that was just received, and that has no mirrored bytes. `known` is its
/// class's type, if the caller has that from the table of classes.
#[inline(always)]
pub(super) fn plain_stub<'py>(
    py: Python<'py>,
    host: &'static Host,
    class: u32,
    known: Option<&Bound<'py, PyType>>,
    slot: u32,
) -> Result<Object<'py>> {
    let made = match known {
        // SAFETY: the table only holds types that were admitted.
        Some(known) => unsafe { stub::allocate(known) }.map_err(Error::from),
        None => allocate(py, host, TME_INDEX_JAVA_OBJECT, class, slot),
    };
    publish(py, host, slot, made)
}

/// Links a new stub, unless the object has one. Allocating can let another thread make it first.
#[inline]
fn publish<'py>(
    py: Python<'py>,
    host: &'static Host,
    slot: u32,
    made: Result<Object<'py>>,
) -> Result<Object<'py>> {
    let made = made.inspect_err(|_| host.release(py, slot, 1))?;
    let earlier = RUNTIME.stubs.with(py, |stubs| {
        let earlier = stubs.receive(py, host, slot);
        if earlier.is_none() {
            stubs.link(&made, host, slot);
        }
        earlier
    });
    Ok(earlier.unwrap_or(made))
}

/// A `__new__` of the application's may have made the Python half, so its class is checked here.
#[cold]
fn adopt(half: Object<'_>) -> Result<Object<'_>> {
    stub::admit::<Stubs>(&half.get_type(), &layouts::root(half.py())?)?;
    stub::make_revivable(&half);
    Ok(half)
}

#[inline]
fn allocate<'py>(
    py: Python<'py>,
    host: &'static Host,
    index: TmeIndex,
    class: u32,
    slot: u32,
) -> Result<Object<'py>> {
    let class = match class {
        OPAQUE => RUNTIME.registry.py_type(py, index)?,
        _ => classes::type_of(py, host, class, slot)?,
    };
    // SAFETY: the entries that use `read_stub` name types that `stub::define` made, and the table
    // of classes only holds types that were admitted.
    Ok(unsafe { stub::allocate(&class) }?)
}

/// The `jy_init` of every entry for Java objects. To any other host a stub is a Python object.
pub fn write_stub<'py>(
    crossing: &mut Crossing<'py>,
    stub: &Object<'py>,
    want: Want,
) -> Result<bool> {
    if want == Want::Object {
        return Ok(false);
    }
    let link = link_after_construction(stub)?;
    let Some((_, slot)) = link.filter(|(host, _)| host.id == crossing.host.id) else {
        return Ok(false);
    };
    crossing.frame.put(slot)?;
    crossing.pin(stub);
    Ok(true)
}
