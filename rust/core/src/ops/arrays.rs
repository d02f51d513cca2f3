//! Numbers in bulk, for Java's primitive arrays.

use jynx_python::buffer::{View, blank_bytearray};
use jynx_python::number::small_int;
use jynx_python::sequence::with_items;
use pyo3::intern;
use pyo3::types::{PyFloat, PyInt, PyMemoryView};

use crate::prelude::*;
use crate::wire::Status;

/// Writes a `struct` format, an item's size, a count of bytes and those bytes, if the object is a
/// buffer of one dimension, or a list or tuple of only floats or only small ints.
pub fn pack<'py>(crossing: &mut Crossing<'py>, object: &Object<'py>) -> Result<Status> {
    let start = crossing.mark();
    let packed = match View::of(object) {
        Some(mut view) if view.dimensions() == 1 => {
            let target = claim(
                crossing,
                view.format(),
                view.item_bytes(),
                view.total_bytes(),
            )?;
            // SAFETY: the room was just claimed, and copying runs no Python code.
            unsafe { view.copy_to(target) }?;
            true
        }
        Some(_) => false,
        None => with_items(object, |items| match items.first() {
            Some(first) if first.is_exact_instance_of::<PyInt>() => {
                let int = |item: &Object<'_>| small_int(item.cast_exact().ok()?);
                pack_items(crossing, b"q", items, int)
            }
            _ => {
                let float = |item: &Object<'_>| Some(item.cast_exact::<PyFloat>().ok()?.value());
                pack_items(crossing, b"d", items, float)
            }
        })
        .unwrap_or(Ok(false))?,
    };
    if !packed {
        crossing.retract(start);
    }
    Ok(if packed {
        Status::Value
    } else {
        Status::Absent
    })
}

fn claim(
    crossing: &Crossing<'_>,
    format: &[u8],
    item_bytes: usize,
    total_bytes: usize,
) -> Result<std::ptr::NonNull<u8>> {
    let frame = crossing.frame;
    frame.put_counted_bytes(format)?;
    frame.put([item_bytes as u32, total_bytes as u32])?;
    Ok(frame.claim(total_bytes)?)
}

#[inline]
fn pack_items<T>(
    crossing: &Crossing<'_>,
    format: &[u8],
    items: &[Object<'_>],
    number: impl Fn(&Object<'_>) -> Option<T>,
) -> Result<bool> {
    let target = claim(
        crossing,
        format,
        size_of::<T>(),
        items.len() * size_of::<T>(),
    )?
    .cast::<T>();
    for (at, item) in items.iter().enumerate() {
        let Some(number) = number(item) else {
            return Ok(false);
        };
        // SAFETY: there is room for every item, and reading a number runs no Python code.
        unsafe { target.add(at).write_unaligned(number) };
    }
    Ok(true)
}

/// Writes the address of new memory, and returns a typed view of it.
pub fn new_buffer<'py>(
    crossing: &mut Crossing<'py>,
    bytes: &Object<'py>,
    format: &Object<'py>,
) -> Result<Object<'py>> {
    let (memory, address) = blank_bytearray(crossing.py, bytes.extract()?)?;
    crossing.frame.put(address as u64)?;
    Ok(PyMemoryView::from(&memory)?.call_method1(intern!(crossing.py, "cast"), (format,))?)
}
