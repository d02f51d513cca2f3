//! The sync functions that the registry has for a plugin's value or stub. They run the plugin's own.
//!
//! The content of such an entry is a count and that many values, its parts. The core reads and
//! writes them, so two halves of a plugin that disagree cannot garble the rest of a message.

use jynx_typemap::{Reader, TmeIndex};

use super::services::Services;
use crate::java::mirrored_bytes;
use crate::prelude::*;

pub fn jy_init<'py>(
    crossing: &mut Crossing<'py>,
    object: &Object<'py>,
    want: Want,
) -> Result<bool> {
    let index = index_in_tag(crossing)?;
    if crossing.runtime.plugins.is_unknown_to(index, crossing.host) {
        return Ok(false);
    }
    // Its library is being registered if there are none.
    let Ok(services) = Services::new(crossing.py, crossing.runtime, index) else {
        return Ok(false);
    };
    match services.run(&[]).jy_init(object, want)? {
        Some(parts) => crossing.write_items(&parts, Want::Object).map(|()| true),
        None => Ok(false),
    }
}

/// The entry that `jy_init` runs for. Looking it up again could find one that was added since.
fn index_in_tag(crossing: &Crossing<'_>) -> Result<TmeIndex> {
    let top = crossing.frame.top();
    let tag = crossing.frame.receive(top - size_of::<u16>(), top)?;
    Ok(Reader::new(&tag).tag()?.index)
}

pub fn py_init<'py>(crossing: &mut Crossing<'py>, incoming: Incoming<'py>) -> Result<Object<'py>> {
    let parts = crossing.read_items()?;
    let services = Services::new(crossing.py, crossing.runtime, incoming.index)?;
    services.run(parts.as_slice()).py_init()
}

/// Whether the stub is out of date. It reads past the parts if it is not.
pub fn jy_check(crossing: &mut Crossing<'_>, mirror: &Mirror) -> Result<bool> {
    let (runtime, stub) = (crossing.runtime, mirror.object.bind(crossing.py));
    let mut bytes = mirrored_bytes(runtime, stub, mirror.index)?.to_vec();
    // A new stub is all zeros, and must be filled even if the check only compares a counter.
    if bytes.iter().all(|byte| *byte == 0) {
        return Ok(true);
    }
    let before = crossing.input.clone();
    let parts = crossing.read_items()?;
    let services = Services::new(crossing.py, runtime, mirror.index)?;
    let changed = services.run(parts.as_slice()).jy_check(&mut bytes)?;
    if changed {
        // Parts hand over no references, so they can be read twice.
        crossing.input = before;
    }
    Ok(changed)
}

pub fn jy2py(crossing: &mut Crossing<'_>, mirror: &mut Mirror) -> Result<()> {
    let (runtime, stub) = (crossing.runtime, mirror.object.bind(crossing.py));
    let parts = crossing.read_items()?;
    let services = Services::new(crossing.py, runtime, mirror.index)?;
    let mut bytes = mirrored_bytes(runtime, stub, mirror.index)?.to_vec();
    services.run(parts.as_slice()).jy2py(stub, &mut bytes)?;
    mirrored_bytes(runtime, stub, mirror.index)?.write(&bytes);
    Ok(())
}
