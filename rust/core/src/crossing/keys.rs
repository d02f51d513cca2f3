//! Recent keys of maps. Rows repeat their keys, and a string that is reused keeps its hash.

use std::hash::BuildHasher;

use jynx_python::Locked;
use jynx_python::text::{PyStringData, code_points};
use pyo3::types::PyString;
use rustc_hash::FxBuildHasher;

use pyo3::prelude::*;

const PLACES: usize = 2048;
pub(super) const MAX_LENGTH: usize = 64;

/// Each is at the place that its text hashes to, until another takes that.
pub struct Keys(Locked<[Option<Py<PyString>>; PLACES]>);

impl Keys {
    pub const fn new() -> Self {
        Self(Locked::new([const { None }; PLACES]))
    }

    #[inline]
    pub(super) fn place_of(units: &[u16]) -> usize {
        FxBuildHasher.hash_one(units) as usize % PLACES
    }

    /// The key at that place, if it has this text.
    #[inline]
    pub(super) fn get<'py>(
        &self,
        py: Python<'py>,
        place: usize,
        units: &[u16],
    ) -> Option<Bound<'py, PyString>> {
        self.0.with(py, |keys| {
            let key = keys[place].as_ref()?.bind(py);
            spells(key, units).then(|| key.clone())
        })
    }

    #[inline]
    pub(super) fn put(&self, place: usize, key: &Bound<'_, PyString>) {
        let replaced = self
            .0
            .with(key.py(), |keys| keys[place].replace(key.clone().unbind()));
        drop(replaced.map(|old| old.into_bound(key.py())));
    }
}

fn spells(key: &Bound<'_, PyString>, units: &[u16]) -> bool {
    match code_points(key) {
        Ok(PyStringData::Ucs1(bytes)) => {
            let same = |(byte, unit): (&u8, &u16)| u16::from(*byte) == *unit;
            bytes.len() == units.len() && bytes.iter().zip(units).all(same)
        }
        Ok(PyStringData::Ucs2(known)) => known == units,
        _ => false,
    }
}
