//! Tells quickly that a list, dict or set has not changed.

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::sync::critical_section::with_critical_section;
use pyo3::types::{PyDict, PyList, PySet};

use crate::{Object, watch};

/// What a collection was like. Whoever keeps this must keep the items alive too, or a new one could
/// take an old one's address.
#[derive(Default)]
pub enum Seen {
    /// It is never current.
    #[default]
    Nothing,
    Version(u64),
    /// The words in which a list or a set keeps its items.
    Words(Box<[usize]>),
    /// It misses a change that keeps the length.
    Length(usize),
}

impl Seen {
    pub fn of(collection: &Object<'_>) -> Self {
        match collection.cast::<PyDict>() {
            Ok(dict) => Self::Version(watch::mark(dict)),
            Err(_) => Self::Words(with_words(collection, |words| words.into())),
        }
    }

    /// As much as can be seen without reading the items.
    pub fn at_a_glance(collection: &Object<'_>) -> Self {
        match collection.is_instance_of::<PyDict>() {
            true => Self::of(collection),
            false => Self::Length(length_of(collection)),
        }
    }

    /// How many words [`Seen::of`] would have to compare.
    pub fn words_in(collection: &Object<'_>) -> usize {
        with_words(collection, <[usize]>::len)
    }

    #[inline(always)]
    pub fn is_current(&self, collection: &Object<'_>) -> bool {
        match self {
            Self::Nothing => false,
            Self::Version(mark) => {
                (collection.cast::<PyDict>()).is_ok_and(|dict| watch::is_unchanged(dict, *mark))
            }
            Self::Words(seen) => with_words(collection, |words| match seen.len() {
                // A call of `memcmp` takes longer than this.
                ..=8 => words.len() == seen.len() && words.iter().zip(seen).all(|(a, b)| a == b),
                _ => *words == **seen,
            }),
            Self::Length(length) => length_of(collection) == *length,
        }
    }
}

/// Runs no Python code, whatever the collection's class overrides.
#[inline]
pub fn length_of(collection: &Object<'_>) -> usize {
    if let Ok(list) = collection.cast::<PyList>() {
        list.len()
    } else if let Ok(dict) = collection.cast::<PyDict>() {
        dict.len()
    } else {
        collection.cast::<PySet>().map_or(0, PySetMethods::len)
    }
}

/// Shows no words for a dict.
#[inline]
fn with_words<R>(collection: &Object<'_>, action: impl FnOnce(&[usize]) -> R) -> R {
    let raw = collection.as_ptr();
    // SAFETY: the collection is of the type that it is read as, and cannot change in the critical
    // section. A set's entry is two words.
    with_critical_section(collection, || unsafe {
        let (first, count): (*const usize, _) = if collection.is_instance_of::<PyList>() {
            let items = (*raw.cast::<ffi::PyListObject>()).ob_item;
            (items.cast(), ffi::PyList_GET_SIZE(raw))
        } else if !collection.is_instance_of::<PyDict>() && collection.is_instance_of::<PySet>() {
            let set = raw.cast::<ffi::PySetObject>();
            ((*set).table.cast(), 2 * ((*set).mask + 1))
        } else {
            (std::ptr::null(), 0)
        };
        action(match count {
            0 => &[],
            _ => std::slice::from_raw_parts(first, count as usize),
        })
    })
}

/// A list looks empty to everything else while it is being sorted.
pub fn is_being_sorted(collection: &Object<'_>) -> bool {
    // SAFETY: a list has the field, which `sort` sets to -1 until it is done.
    let is_marked = || unsafe { (*collection.as_ptr().cast::<ffi::PyListObject>()).allocated < 0 };
    collection.is_instance_of::<PyList>() && with_critical_section(collection, is_marked)
}
