//! Recent keys of maps. Rows repeat their keys, and a string that is reused keeps its hash.

use std::hash::BuildHasher;

use jynx_python::text::{PyStringData, code_points};
use jynx_typemap::{Form, Tag};
use pyo3::types::PyString;
use rustc_hash::FxBuildHasher;

use crate::prelude::*;
use crate::runtime::RUNTIME;
use crate::types::TME_INDEX_STR;

const PLACES: usize = 2048;
const MAX_LENGTH: usize = 64;

/// Each is at the place that its text hashes to, until another takes that.
pub struct Keys([Option<Py<PyString>>; PLACES]);

impl Keys {
    pub const fn new() -> Self {
        Self([const { None }; PLACES])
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

impl<'py> Crossing<'py> {
    #[inline]
    pub(super) fn read_key(&mut self) -> Result<Object<'py>> {
        let (py, mut ahead) = (self.py, self.input.clone());
        // Without a GIL, threads would contend for the table and for its strings.
        if cfg!(Py_GIL_DISABLED) || ahead.tag()? != Tag::new(TME_INDEX_STR, Form::Content) {
            return self.read();
        }
        let units = ahead.utf16()?;
        if units.len() > MAX_LENGTH {
            return self.read();
        }
        let place = FxBuildHasher.hash_one(units) as usize % PLACES;
        let known = RUNTIME.keys.with(py, |keys| {
            let key = keys.0[place].as_ref()?.bind(py);
            spells(key, units).then(|| key.clone())
        });
        if let Some(key) = known {
            self.input = ahead;
            return Ok(key.into_any());
        }
        let key = self.read()?.cast_into::<PyString>()?;
        let replaced = (RUNTIME.keys).with(py, |keys| keys.0[place].replace(key.clone().unbind()));
        drop(replaced.map(|old| old.into_bound(py)));
        Ok(key.into_any())
    }
}
