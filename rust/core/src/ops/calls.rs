//! Calls of functions and methods, and reads of attributes.

use jynx_python::call;
use jynx_python::sequence::tuple_from_fn;
use pyo3::types::PyTuple;

use crate::modules;
use crate::prelude::*;
use crate::wire::Op;

#[inline(always)]
pub fn serves(op: Op) -> bool {
    matches!(op, Op::Call | Op::Invoke | Op::CallInModule | Op::GetAttr)
}

/// The last `keywords` operands name as many arguments before them.
#[inline(always)]
pub fn call<'py>(op: Op, operands: &mut [Object<'py>], keywords: usize) -> Result<Object<'py>> {
    let values = operands
        .len()
        .checked_sub(keywords)
        .ok_or_else(Error::malformed)?;
    let (operands, names) = operands.split_at_mut(values);
    let names = match names {
        [] => None,
        [first, ..] => Some(keyword_names(first.py(), names)?),
    };
    let names = names.as_ref();
    Ok(match (op, operands) {
        (Op::Call, operands @ [_, ..]) => call::function(operands, names)?,
        (Op::Invoke, [name, operands @ ..]) if !operands.is_empty() => {
            call::method(name, operands, names)?
        }
        (Op::CallInModule, operands @ [_, _, ..]) => {
            operands.swap(0, 1);
            operands[1] = modules::import(&operands[1])?;
            let (name, operands) = operands.split_first_mut().ok_or_else(Error::malformed)?;
            call::method(name, operands, names)?
        }
        (Op::GetAttr, [object, name]) => call::attribute(object, name)?,
        _ => return Err(Error::malformed()),
    })
}

fn keyword_names<'py>(py: Python<'py>, names: &[Object<'py>]) -> Result<Bound<'py, PyTuple>> {
    let mut rest = names.iter().cloned();
    tuple_from_fn(py, names.len(), || rest.next().ok_or_else(Error::malformed))
}
