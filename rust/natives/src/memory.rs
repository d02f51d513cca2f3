//! Copies between Java's arrays and native memory, whose addresses Java vouches for.

use std::ptr::{self, NonNull};

use jynx_jvm::{Buffer, DirectBuffer, Element, Elements, Object, Result, Row, native_methods};
use jynx_logic::numbers::Format;

fn pointer(address: i64) -> *mut u8 {
    ptr::with_exposed_provenance_mut(address as usize)
}

native_methods!(
    /// Copies so many of the array's bytes, from that byte on.
    fn read_array(primitives: Object<'_>, from: i64, address: i64, bytes: i64) -> Result<()> {
        let bytes = from as usize..(from + bytes) as usize;
        // SAFETY: Java passes a primitive array that has those bytes, and room for them.
        unsafe { primitives.copy_bytes(bytes, pointer(address)) }
    }

    fn copy_memory(source: i64, target: i64, bytes: i64) {
        // SAFETY: Java passes two blocks of that size, which it keeps alive.
        unsafe { pointer(target).copy_from(pointer(source), bytes as usize) }
    }

    /// Sets so many of the array's elements, and touches no other.
    fn write_array(primitives: Object<'_>, element: i32, start: i32, count: i32, address: i64) {
        // SAFETY: Java passes a primitive array of that kind that has them, and as many values.
        unsafe {
            let array = primitives.into_array(Element::numbered(element));
            array.write(start as usize, count as usize, pointer(address));
        }
    }

    /// Converts items, each `stride` bytes after the last. Returns a misfit's place among them, or -1.
    fn fill_array(
        primitives: Object<'_>,
        element: i32,
        start: i32,
        count: i32,
        first: i64,
        stride: i64,
        format: i32,
    ) -> Result<i32> {
        let row = Row {
            first: pointer(first),
            stride: stride as isize,
            count: count as usize,
            format: Format::numbered(format),
        };
        let element = Element::numbered(element);
        // SAFETY: Java passes a row of memory that it keeps alive, and an array that it made for it.
        unsafe {
            if row.count > 0 && row.is_laid_out_as(element) {
                let (at, bytes) = (
                    start as usize * element.bytes(),
                    row.count * element.bytes(),
                );
                primitives.fill_bytes(at..at + bytes, row.first)?;
                return Ok(-1);
            }
            let copied = row.copy_to(&primitives.into_array(element), start as usize);
            Ok(copied.map_or_else(|at| at as i32, |()| -1))
        }
    }

    fn show_item(address: i64, format: i32) -> String {
        let row = Row {
            first: pointer(address),
            stride: 0,
            count: 1,
            format: Format::numbered(format),
        };
        // SAFETY: Java passes an item of memory that it keeps alive.
        unsafe { row.show() }
    }

    /// The caller keeps the memory alive for as long as the buffer is reachable.
    fn view_memory(address: i64, length: i32) -> DirectBuffer {
        // An exporter with no items need not have an address.
        let base = NonNull::new(pointer(address)).unwrap_or(NonNull::dangling());
        // SAFETY: Java keeps the exporter alive for as long as the buffer is reachable.
        unsafe { DirectBuffer::new(base, length as usize) }
    }

    /// Returns 0 unless the buffer is direct.
    fn address_of(buffer: Buffer<'_>) -> i64 {
        buffer.address() as i64
    }

    /// Takes or gives back a hold that keeps the buffer's arena open. False if it has no arena.
    fn hold_arena(buffer: Buffer<'_>, hold: bool) -> Result<bool> {
        buffer.hold_arena(hold)
    }
);
