//! The native methods that work on memory. None of them enters Python.

#![expect(unsafe_code, reason = "Java passes addresses")]

use std::ptr::{self, NonNull};

use jynx_jvm::{Buffer, DirectBuffer, Element, Object, Result, Row, native_methods};
use jynx_logic::numbers::Format;

use super::changes::Job;

fn pointer(address: i64) -> *mut u8 {
    ptr::with_exposed_provenance_mut(address as usize)
}

native_methods!(
    fn copy_array(primitives: Object<'_>, address: i64, bytes: i64) -> Result<()> {
        // SAFETY: Java passes a primitive array of that size, and a buffer that it just made for it.
        unsafe { primitives.copy_bytes(0..bytes as usize, pointer(address)) }
    }

    /// Converts items, each `stride` bytes after the last. Returns a misfit's index, or -1.
    fn fill_array(
        primitives: Object<'_>,
        element: i32,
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
                primitives.fill_bytes(row.first, row.count * element.bytes())?;
                return Ok(-1);
            }
            let copied = row.copy_to(&primitives.into_array(element));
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

    /// Runs the core's job of bringing an array and its copy into step.
    fn sync_array(primitives: Object<'_>, element: i32, job: &Job<'_>) -> Result<()> {
        // SAFETY: Java passes a primitive array, and the number of its own element type.
        job.run(&unsafe { primitives.into_array(Element::numbered(element)) })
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
