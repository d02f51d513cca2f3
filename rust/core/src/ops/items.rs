//! Reading the items of containers.

use pyo3::intern;
use pyo3::types::{PyDict, PyInt, PyIterator, PyString, PyTuple};

use crate::package;
use crate::prelude::*;
use crate::wire::{Op, Status};

/// A batch ends early once it is this large, so large items do not fill the frame.
const BATCH_BYTES: usize = 1 << 19;

/// Honours a subclass's overrides, but never reaches `__missing__`.
pub fn look_up<'py>(mapping: &Object<'py>, key: &Object<'py>) -> PyResult<Option<Object<'py>>> {
    let py = mapping.py();
    if let Ok(dict) = mapping.cast_exact::<PyDict>()
        && (key.is_exact_instance_of::<PyString>() || key.is_exact_instance_of::<PyInt>())
    {
        return dict.get_item(key);
    }
    let found = views(py)?.call_method1(intern!(py, "find"), (mapping, key))?;
    let found = found.cast::<PyTuple>()?.as_slice().first();
    found.map(|key| mapping.get_item(key)).transpose()
}

pub fn views(py: Python<'_>) -> PyResult<Object<'_>> {
    package::import(intern!(py, "jynx._views"))
}

/// Writes a count, that many values, and whether there may be more. A new iterator that may have
/// more follows.
pub fn fetch<'py>(
    crossing: &mut Crossing<'py>,
    op: Op,
    operands: &[Object<'py>],
    want: Want,
) -> Result<Status> {
    let [source, limit, pairs] = operands else {
        return Err(Error::malformed());
    };
    let (limit, pairs) = (limit.extract::<usize>()?, pairs.is_truthy()?);
    let mut iterator = match op {
        Op::Iterate if pairs => entries(source)?.try_iter()?,
        Op::Iterate => source.try_iter()?,
        _ => source.cast::<PyIterator>()?.clone(),
    };

    let start = crossing.mark();
    crossing.frame.put(0_u32)?;
    let (mut count, mut more) = (0, true);
    while count < limit && crossing.frame.top() - start.top < BATCH_BYTES {
        let Some(item) = iterator.next().transpose()? else {
            more = false;
            break;
        };
        if pairs {
            let pair = item.cast::<PyTuple>()?.as_slice();
            pair.iter()
                .try_for_each(|half| crossing.write(half, want))?;
        } else {
            crossing.write_inline(&item, want)?;
        }
        count += 1;
    }
    crossing.patch(start, (count << usize::from(pairs)) as u32);
    crossing.frame.put(u8::from(more))?;
    if more && op == Op::Iterate {
        crossing.write(&iterator, Want::Object)?;
    }
    Ok(Status::Value)
}

pub fn entries<'py>(mapping: &Object<'py>) -> PyResult<Object<'py>> {
    let py = mapping.py();
    if mapping.is_exact_instance_of::<PyDict>() {
        return mapping.call_method0(intern!(py, "items"));
    }
    views(py)?.call_method1(intern!(py, "entries"), (mapping,))
}
