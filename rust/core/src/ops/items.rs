//! Reading the items of containers.

use pyo3::intern;
use pyo3::types::{PyDict, PyInt, PyIterator, PyList, PyString, PyTuple};

use super::arrays::pack_numbers;
use crate::modules;
use crate::prelude::*;
use crate::wire::{Op, Packed, Rest, Status};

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
    modules::import(intern!(py, "jynx._views"))
}

/// Writes a batch of items, and where the rest are.
pub fn fetch<'py>(
    crossing: &mut Crossing<'py>,
    op: Op,
    operands: &[Object<'py>],
    want: Want,
) -> Result<Status> {
    let [source, limit, pairs, taken] = operands else {
        return Err(Error::malformed());
    };
    let (limit, pairs) = (limit.extract::<usize>()?, pairs.is_truthy()?);
    if let (Ok(list), false) = (source.cast_exact(), pairs || want == Want::Object) {
        let rest = fetch_from_list(crossing, list, taken.extract()?, limit, want)?;
        crossing.frame.put(rest as u8)?;
        return Ok(Status::Value);
    }
    let iterator = match op {
        Op::Iterate if pairs => entries(source)?.try_iter()?,
        Op::Iterate => source.try_iter()?,
        _ => source.cast::<PyIterator>()?.clone(),
    };
    let more = write_batch(crossing, iterator.clone(), limit, pairs, want)?;
    crossing.frame.put(if more {
        Rest::InIterator
    } else {
        Rest::Nowhere
    } as u8)?;
    if more && op == Op::Iterate {
        crossing.write(&iterator, Want::Object)?;
    }
    Ok(Status::Value)
}

fn fetch_from_list<'py>(
    crossing: &mut Crossing<'py>,
    list: &Bound<'py, PyList>,
    taken: usize,
    limit: usize,
    want: Want,
) -> Result<Rest> {
    let most = limit.min(BATCH_BYTES / size_of::<u64>());
    let length = list.len();
    let batch = taken.min(length)..length.min(taken.saturating_add(most));
    let more = match pack_numbers(crossing, list, length, batch.clone())? {
        true => batch.len() == most,
        false => write_batch(
            crossing,
            list.iter().skip(taken).map(Ok),
            limit,
            false,
            want,
        )?,
    };
    Ok(if more { Rest::InList } else { Rest::Nowhere })
}

/// Writes a count and that many values. False if the items have ended.
fn write_batch<'py>(
    crossing: &mut Crossing<'py>,
    mut items: impl Iterator<Item = PyResult<Object<'py>>>,
    limit: usize,
    pairs: bool,
    want: Want,
) -> Result<bool> {
    crossing.frame.put(Packed::Tagged as i32)?;
    let start = crossing.mark();
    crossing.frame.put(0_u32)?;
    let (mut count, mut more) = (0, true);
    while count < limit && crossing.frame.top() - start.top < BATCH_BYTES {
        let Some(item) = items.next().transpose()? else {
            more = false;
            break;
        };
        let values = match pairs {
            true => item.cast::<PyTuple>()?.as_slice(),
            false => std::slice::from_ref(&item),
        };
        for value in values {
            crossing.write_inline(value, want)?;
        }
        count += 1;
    }
    crossing.patch(start, (count << usize::from(pairs)) as u32);
    Ok(more)
}

pub fn entries<'py>(mapping: &Object<'py>) -> PyResult<Object<'py>> {
    let py = mapping.py();
    if mapping.is_exact_instance_of::<PyDict>() {
        return mapping.call_method0(intern!(py, "items"));
    }
    views(py)?.call_method1(intern!(py, "entries"), (mapping,))
}
