//! Turns entries into the C table, with functions that stop a panic before it reaches the core.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::abi::{Invocation, Outcome, PluginTable, RawEntry, Span, SyncFunction, VERSION};
use super::crossing::Cause;
use super::{Crossing, Entry, Error, Mirror, Result};
use crate::{Incoming, Want};

impl PluginTable {
    pub const fn of(entries: &'static [RawEntry]) -> Self {
        Self {
            version: VERSION,
            entry_size: size_of::<RawEntry>() as u32,
            entries: entries.as_ptr(),
            entry_count: entries.len(),
        }
    }
}

impl RawEntry {
    pub const fn of(entry: &'static Entry) -> Self {
        const fn name(text: Option<&'static str>) -> Span<u8> {
            match text {
                Some(text) => Span::of(text.as_bytes()),
                None => Span::of(&[]),
            }
        }
        const fn offer<T>(own: &Option<T>, exported: SyncFunction) -> Option<SyncFunction> {
            if own.is_some() { Some(exported) } else { None }
        }
        Self {
            type_name: name(Some(entry.type_name)),
            py_module: name(Some(entry.py_type.0)),
            py_attribute: name(Some(entry.py_type.1)),
            jy_class: name(Some(entry.jy_class)),
            jy_subclass: name(entry.jy_subclass),
            jy_codec: name(entry.jy_codec),
            truncate_trailing: entry.truncate_trailing,
            flags: entry.flags.bits(),
            data: std::ptr::from_ref(entry).cast(),
            jy_init: offer(&entry.sync.jy_init, jy_init),
            py_init: offer(&entry.sync.py_init, py_init),
            jy_check: offer(&entry.sync.jy_check, jy_check),
            jy2py: offer(&entry.sync.jy2py, jy2py),
            py_check: offer(&entry.sync.py_check, py_check),
            py2jy: offer(&entry.sync.py2jy, py2jy),
            jy_source: name(entry.jy_sources.first().copied()),
        }
    }
}

const OFFERED: &str = "the table only offers the functions that the entry has";

unsafe extern "C" fn jy_init(invocation: *const Invocation) -> Outcome {
    let action = |entry: &Entry, crossing: &mut Crossing<'_>| {
        let object = crossing.object(crossing.0.object);
        let want = Want::ALL[usize::from(crossing.0.want)];
        entry.sync.jy_init.expect(OFFERED)(crossing, &object, want).map(Outcome::from)
    };
    // SAFETY: only the core calls this.
    unsafe { run(invocation, action) }
}

unsafe extern "C" fn py_init(invocation: *const Invocation) -> Outcome {
    let action = |entry: &Entry, crossing: &mut Crossing<'_>| {
        let incoming = Incoming::new(crossing.0.index);
        entry.sync.py_init.expect(OFFERED)(crossing, incoming).map(|made| made.id)
    };
    // SAFETY: only the core calls this.
    unsafe { run(invocation, action) }
}

unsafe extern "C" fn jy_check(invocation: *const Invocation) -> Outcome {
    let action = |entry: &Entry, crossing: &mut Crossing<'_>| {
        let mirror = Mirror(with_mirrored(crossing, |bytes| bytes.to_vec()));
        entry.sync.jy_check.expect(OFFERED)(crossing, &mirror).map(Outcome::from)
    };
    // SAFETY: only the core calls this.
    unsafe { run(invocation, action) }
}

unsafe extern "C" fn jy2py(invocation: *const Invocation) -> Outcome {
    let action = |entry: &Entry, crossing: &mut Crossing<'_>| {
        let mut mirror = Mirror(with_mirrored(crossing, |bytes| bytes.to_vec()));
        entry.sync.jy2py.expect(OFFERED)(crossing, &mut mirror)?;
        with_mirrored(crossing, |bytes| bytes.copy_from_slice(&mirror.0));
        Ok(0)
    };
    // SAFETY: only the core calls this.
    unsafe { run(invocation, action) }
}

unsafe extern "C" fn py_check(invocation: *const Invocation) -> Outcome {
    let action = |entry: &Entry, crossing: &mut Crossing<'_>| {
        entry.sync.py_check.expect(OFFERED)(crossing, &Mirror(Vec::new())).map(Outcome::from)
    };
    // SAFETY: only the core calls this.
    unsafe { run(invocation, action) }
}

unsafe extern "C" fn py2jy(invocation: *const Invocation) -> Outcome {
    let action = |entry: &Entry, crossing: &mut Crossing<'_>| {
        entry.sync.py2jy.expect(OFFERED)(crossing, &mut Mirror(Vec::new())).map(|()| 0)
    };
    // SAFETY: only the core calls this.
    unsafe { run(invocation, action) }
}

fn with_mirrored<R>(crossing: &Crossing<'_>, action: impl FnOnce(&mut [u8]) -> R) -> R {
    // SAFETY: the core lends its copy of the bytes to this invocation alone.
    action(unsafe {
        std::slice::from_raw_parts_mut(crossing.0.mirrored, crossing.0.mirrored_length)
    })
}

/// # Safety
/// The invocation must be the core's, for an entry that [`RawEntry::of`] made.
unsafe fn run(
    invocation: *const Invocation,
    action: impl FnOnce(&Entry, &mut Crossing<'_>) -> Result<Outcome>,
) -> Outcome {
    // SAFETY: the caller's promise. The core copies a message before it returns.
    unsafe {
        let invocation = &*invocation;
        let (core, entry) = (&*invocation.core, &*invocation.data.cast::<Entry>());
        match catch_unwind(AssertUnwindSafe(|| {
            action(entry, &mut Crossing(invocation))
        })) {
            Ok(Ok(outcome) | Err(Error(Cause::Raised(outcome)))) => outcome,
            Ok(Err(Error(Cause::Inexact(message)))) => {
                (core.inexact)(invocation.call, Span::of(message.as_bytes()))
            }
            Err(panic) => {
                let message = crate::panic_message(&*panic);
                (core.panicked)(invocation.call, Span::of(message.as_bytes()))
            }
        }
    }
}
