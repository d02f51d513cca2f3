//! Contexts that belong to no thread, for calls into Java once greenlets are about.
//!
//! A frame is a stack, and greenlets do not finish in order. So each call then borrows a frame for
//! itself, and Java uses that one, in place of its thread's, until the call returns.

use std::sync::Arc;

use jynx_python::Locked;

use crate::context::Context;
use crate::prelude::*;

/// A host has as many as it has ever had calls waiting at once.
#[derive(Default)]
pub struct Spares(Locked<Vec<&'static Context>>);

impl Spares {
    #[inline(never)]
    pub(super) fn take(
        &self,
        py: Python<'_>,
        open: &dyn Fn() -> Result<Arc<Context>>,
    ) -> Result<&'static Context> {
        match self.0.with(py, Vec::pop) {
            Some(spare) => Ok(spare),
            // A spare context is never closed.
            None => Ok(Box::leak(Box::new(open()?))),
        }
    }

    #[inline(never)]
    pub(super) fn give_back(&self, py: Python<'_>, spare: &'static Context) {
        self.0.with(py, |spares| spares.push(spare));
    }
}
