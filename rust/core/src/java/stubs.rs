//! The Python objects that stand for Java objects, one for each while Python holds it.

use jynx_python::stub::{Class, Stub};
use jynx_typemap::TmeIndex;
use pyo3::exceptions::PyTypeError;
use pyo3::intern;

use super::{Held, Host, classes, layouts};
use crate::prelude::*;
use crate::runtime::Runtime;
use crate::types::TME_INDEX_JAVA_OBJECT;

/// In place of a class's number: one of Jynx's own objects, which shows Python no members.
#[doc(alias = "java:Protocol")]
const OPAQUE: u32 = 0;
/// In place of a class's number: the instance of a Python subclass follows, and is the stub.
#[doc(alias = "java:Protocol")]
const HAS_PYTHON_HALF: u32 = u32::MAX;

/// The Java object that a stub holds.
#[inline]
pub fn held_by(runtime: &Runtime, stub: &Object<'_>) -> Result<Held> {
    let missing = || PyTypeError::new_err("this is not a Java object").into();
    held_after_construction(runtime, stub)?.ok_or_else(missing)
}

/// An instance of a Python subclass may be used before its Java half has been constructed.
#[inline]
fn held_after_construction(runtime: &Runtime, stub: &Object<'_>) -> Result<Option<Held>> {
    if let Some(held) = runtime.stubs.find(stub) {
        return Ok(Some(held));
    }
    if let Some(construct) = stub.getattr_opt(intern!(stub.py(), "__java_init__"))? {
        construct.call0()?;
    }
    Ok(runtime.stubs.find(stub))
}

/// The `py_init` of every entry for Java objects: a class's number, then any mirrored bytes.
pub fn read_stub<'py>(
    crossing: &mut Crossing<'py>,
    incoming: Incoming<'py>,
) -> Result<Object<'py>> {
    let (py, host, class) = (crossing.py, crossing.host, crossing.input.get::<u32>()?);
    let half = (class == HAS_PYTHON_HALF).then(|| crossing.read());
    let (half, slot) = (half.transpose()?, crossing.take_reference()?);
    let known = host.runtime.stubs.receive(py, host, slot);
    if let Some(stub) = known {
        return layouts::refresh(crossing, &stub, incoming.index).map(|()| stub);
    }
    let made = half.map_or_else(
        || allocate(py, host, incoming.index, class, slot),
        |half| adopt(host.runtime, half),
    );
    // No other thread may find the stub before its bytes are there.
    let made = made
        .and_then(|made| layouts::refresh(crossing, made.as_any(), incoming.index).map(|()| made));
    publish(py, host, slot, made)
}

/// The stub for an object that was just received, and that has no mirrored bytes. `known` is its
/// class's type, if the caller has that.
#[inline(always)]
pub(super) fn plain_stub<'py>(
    py: Python<'py>,
    host: &'static Host,
    class: u32,
    known: Option<&Class<'py>>,
    slot: u32,
) -> Result<Object<'py>> {
    let made = match known {
        Some(known) => known.allocate().map_err(Error::from),
        None => allocate(py, host, TME_INDEX_JAVA_OBJECT, class, slot),
    };
    publish(py, host, slot, made)
}

/// Enters a new stub, unless the object has one. Allocating can let another thread make it first.
#[inline]
fn publish<'py>(
    py: Python<'py>,
    host: &'static Host,
    slot: u32,
    made: Result<Stub<'py>>,
) -> Result<Object<'py>> {
    let made = made.inspect_err(|_| host.release(py, slot, 1))?;
    Ok(host.runtime.stubs.publish(host, slot, made))
}

/// A `__new__` of the application's may have made the Python half, so its class is checked here.
#[cold]
fn adopt<'py>(runtime: &Runtime, half: Object<'py>) -> Result<Stub<'py>> {
    let root = layouts::root(half.py(), runtime)?;
    Ok(Stub::adopt(half, &root)?)
}

#[inline]
fn allocate<'py>(
    py: Python<'py>,
    host: &'static Host,
    index: TmeIndex,
    class: u32,
    slot: u32,
) -> Result<Stub<'py>> {
    let class = match class {
        OPAQUE => Class::defined(host.runtime.registry.py_type(py, index)?)?,
        _ => classes::type_of(py, host, class, slot)?,
    };
    Ok(class.allocate()?)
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
    let held = held_after_construction(crossing.runtime, stub)?;
    let Some(Held { slot, .. }) = held.filter(|held| held.host.id == crossing.host.id) else {
        return Ok(false);
    };
    crossing.frame.put(slot)?;
    crossing.pin(stub);
    Ok(true)
}
