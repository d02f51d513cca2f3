//! What a plugin's entries must keep to. The macro checks it, and the core does again.

use super::Entry;
use crate::{Bridge, Flags, TypeMapEntry};

const MAX_STUB_BYTES: usize = 1 << 16;

/// Says why a plugin cannot have this entry, if it cannot.
pub const fn check_entry<B: Bridge>(entry: &TypeMapEntry<B>) -> Result<(), &'static str> {
    if let Err(problem) = entry.check() {
        return Err(problem);
    }
    let (sync, flags, bytes) = (&entry.sync, entry.flags, entry.truncate_trailing);
    let is_value = flags.contains(Flags::SYNC_ON_INIT);
    let is_stub = flags.contains(Flags::TRUNCATED);
    Err(if entry.py_type.0.is_empty() {
        "py_type needs a module"
    } else if flags.contains(Flags::STUB) {
        "a plugin has no STUB: TRUNCATED implies it"
    } else if flags.contains(Flags::SYNC_ON_CHANGE) {
        return check_collection(entry);
    } else if !entry.jy_sources.is_empty() {
        "jy_sources needs SYNC_ON_CHANGE: otherwise instances of jy_class go in"
    } else if sync.py_check.is_some() || sync.py2jy.is_some() {
        "py_check and py2jy go together with SYNC_ON_CHANGE"
    } else if is_value != sync.jy_init.is_some() || is_value != sync.py_init.is_some() {
        "jy_init and py_init go together with SYNC_ON_INIT"
    } else if is_value && bytes > 0 {
        "SYNC_ON_INIT mirrors the whole value, and rules out truncate_trailing"
    } else if is_stub != flags.contains(Flags::SYNC_ON_CROSSING)
        || is_stub != sync.jy_check.is_some()
        || is_stub != sync.jy2py.is_some()
    {
        "TRUNCATED goes together with SYNC_ON_CROSSING, jy_check and jy2py"
    } else if (is_value || is_stub) != entry.jy_codec.is_some() {
        "jy_codec goes together with SYNC_ON_INIT or TRUNCATED"
    } else if is_stub && entry.jy_subclass.is_some() {
        "TRUNCATED rules out jy_subclass: subclasses of jy_class share the entry"
    } else if is_stub && (!bytes.is_multiple_of(8) || bytes > MAX_STUB_BYTES) {
        "TRUNCATED needs a truncate_trailing that is a multiple of 8, and at most 65536"
    } else {
        return Ok(());
    })
}

const fn check_collection<B: Bridge>(entry: &TypeMapEntry<B>) -> Result<(), &'static str> {
    let flags = Flags::SYNC_ON_INIT.union(Flags::SYNC_ON_CHANGE);
    Err(if entry.flags.bits() != flags.bits() {
        "SYNC_ON_CHANGE goes with SYNC_ON_INIT, and with no other flag"
    } else if entry.jy_sources.len() != 1 {
        "SYNC_ON_CHANGE needs jy_sources, with one class"
    } else if entry.sync.jy_init.is_some() {
        "SYNC_ON_CHANGE rules out jy_init: Python's own collections stay in Python"
    } else {
        return Ok(());
    })
}

pub const fn check_list(mut entries: &[&Entry]) -> Result<(), &'static str> {
    while let [entry, later @ ..] = entries {
        if let Err(problem) = check_entry(entry) {
            return Err(problem);
        }
        let mut others = later;
        while let [other, rest @ ..] = others {
            if equal(entry.type_name, other.type_name) {
                return Err("two entries have the same type_name");
            } else if equal(entry.py_type.0, other.py_type.0)
                && equal(entry.py_type.1, other.py_type.1)
            {
                return Err("two entries have the same py_type");
            }
            others = rest;
        }
        entries = later;
    }
    Ok(())
}

/// `==` is not available to constants.
const fn equal(first: &str, second: &str) -> bool {
    let (mut first, mut second) = (first.as_bytes(), second.as_bytes());
    while let ([a, first_rest @ ..], [b, second_rest @ ..]) = (first, second)
        && *a == *b
    {
        (first, second) = (first_rest, second_rest);
    }
    first.is_empty() && second.is_empty()
}
