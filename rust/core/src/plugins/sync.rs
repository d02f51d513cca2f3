//! The sync functions that the registry has for a plugin's entry. They run the plugin's own.
//!
//! The content of such an entry is a count and that many values, its parts. The core reads and
//! writes them, so two halves of a plugin that disagree cannot garble the rest of a message.

use jynx_typemap::plugin::abi::{Invocation, Outcome, SyncFunction};
use jynx_typemap::{Reader, TmeIndex};

use super::core_table::{CORE_TABLE, Call};
use super::lock;
use crate::java::with_mirrored;
use crate::prelude::*;

pub fn jy_init<'py>(
    crossing: &mut Crossing<'py>,
    object: &Object<'py>,
    want: Want,
) -> Result<bool> {
    let index = index_in_tag(crossing)?;
    let loaded = crossing.runtime.plugins.at(index);
    if !loaded.is_some_and(|(library, _)| lock(&library.hosts).contains(&crossing.host.id)) {
        return Ok(false);
    }
    let call = Call::new(crossing, index, None)?;
    let given = (call.keep(object.clone()), want);
    let taken = invoke(&call, call.plugin.raw.jy_init, given, &mut [])? != 0;
    if taken {
        crossing.write_items(&call.into_written(), Want::Object)?;
    }
    Ok(taken)
}

/// The entry that `jy_init` runs for. Looking it up again could find one that was added since.
fn index_in_tag(crossing: &Crossing<'_>) -> Result<TmeIndex> {
    let top = crossing.frame.top();
    let tag = crossing.frame.receive(top - size_of::<u16>(), top)?;
    Ok(Reader::new(&tag).tag()?.index)
}

const NO_OBJECT: (Outcome, Want) = (-1, Want::Value);

pub fn py_init<'py>(crossing: &mut Crossing<'py>, incoming: Incoming<'py>) -> Result<Object<'py>> {
    let parts = crossing.read_items()?;
    let call = Call::new(crossing, incoming.index, Some(parts))?;
    let made = invoke(&call, call.plugin.raw.py_init, NO_OBJECT, &mut [])?;
    call.require_all_read()?;
    call.object(made)
}

/// Whether the stub is out of date. It reads past the parts if it is not.
pub fn jy_check(crossing: &mut Crossing<'_>, mirror: &Mirror) -> Result<bool> {
    let (py, index) = (crossing.py, mirror.index());
    let mut bytes = with_mirrored(crossing.runtime, mirror.object.bind(py), index, |held| {
        held.to_vec()
    })?;
    // A new stub is all zeros, and must be filled even if the check only compares a counter.
    if bytes.iter().all(|byte| *byte == 0) {
        return Ok(true);
    }
    let before = crossing.input.clone();
    let parts = crossing.read_items()?;
    let call = Call::new(crossing, index, Some(parts))?;
    let changed = invoke(&call, call.plugin.raw.jy_check, NO_OBJECT, &mut bytes)? != 0;
    if changed {
        // Parts hand over no references, so they can be read twice.
        crossing.input = before;
    }
    Ok(changed)
}

pub fn jy2py(crossing: &mut Crossing<'_>, mirror: &mut Mirror) -> Result<()> {
    let (stub, index) = (mirror.object.bind(crossing.py), mirror.index());
    let parts = crossing.read_items()?;
    let call = Call::new(crossing, index, Some(parts))?;
    let mut bytes = with_mirrored(crossing.runtime, stub, index, |held| held.to_vec())?;
    invoke(&call, call.plugin.raw.jy2py, NO_OBJECT, &mut bytes)?;
    call.require_all_read()?;
    with_mirrored(crossing.runtime, stub, index, |held| {
        held.copy_from_slice(&bytes)
    })
}

fn invoke(
    call: &Call<'_>,
    function: Option<SyncFunction>,
    (object, want): (Outcome, Want),
    mirrored: &mut [u8],
) -> Result<Outcome> {
    let function = function.ok_or_else(Error::malformed)?;
    let invocation = Invocation {
        core: &CORE_TABLE,
        call: std::ptr::from_ref(call).cast(),
        data: call.plugin.raw.data,
        object,
        mirrored: mirrored.as_mut_ptr(),
        mirrored_length: mirrored.len(),
        want: want as u8,
        index: call.index,
    };
    // SAFETY: the library is never unloaded, and all that the invocation lends outlasts the call.
    match unsafe { function(&invocation) } {
        raised @ ..0 => Err(call.take_error(raised)),
        outcome => Ok(outcome),
    }
}
