//! Finds the entry of a value that is crossing.

use jynx_typemap::TmeIndex;

use crate::prelude::*;
use crate::registry::{Entry, Registry};
use crate::types::BUILTINS;

/// Shows `action` the entry. The first few are the scalars, and naming them as constants lets the
/// compiler inline their sync functions.
#[inline(always)]
pub(super) fn with_entry<R>(
    registry: &Registry,
    index: TmeIndex,
    action: impl FnOnce(&'static Entry) -> Result<R>,
) -> Result<R> {
    match index {
        0 => action(&BUILTINS[0]),
        1 => action(&BUILTINS[1]),
        2 => action(&BUILTINS[2]),
        3 => action(&BUILTINS[3]),
        4 => action(&BUILTINS[4]),
        _ => action(registry.entry(index)?),
    }
}
