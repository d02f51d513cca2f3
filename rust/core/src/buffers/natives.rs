//! The native methods of Java's `Natives` that work on memory. None of them enters Python.

use std::ptr::{self, NonNull};

use jynx_jvm::{Element, Env, Row, jboolean, jclass, jint, jlong, jobject};
use jynx_logic::numbers::Format;

use super::changes::{JavaArray, Job};

fn pointer(address: jlong) -> *mut u8 {
    ptr::with_exposed_provenance_mut(address as usize)
}

pub unsafe extern "system" fn copy_array(
    env: Env,
    _: jclass,
    array: jobject,
    to: jlong,
    bytes: jlong,
) {
    // SAFETY: Java passes a primitive array of that size, and a buffer that it just made for it.
    unsafe { env.copy_array(array, pointer(to), 0..bytes as usize) };
}

/// Returns the index of an item that does not fit, or -1.
pub unsafe extern "system" fn fill_array(
    env: Env,
    _: jclass,
    array: jobject,
    element: jint,
    count: jint,
    first: jlong,
    stride: jlong,
    format: jint,
) -> jint {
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
            env.fill_array(array, row.first, row.count * element.bytes());
            return -1;
        }
        row.copy_to(env, array, element, 0)
            .map_or_else(|at| at as jint, |()| -1)
    }
}

pub unsafe extern "system" fn show_item(env: Env, _: jclass, item: jlong, format: jint) -> jobject {
    let row = Row {
        first: pointer(item),
        stride: 0,
        count: 1,
        format: Format::numbered(format),
    };
    // SAFETY: Java passes an item of memory that it keeps alive.
    env.new_string(&unsafe { row.show() })
}

pub unsafe extern "system" fn sync_array(
    env: Env,
    _: jclass,
    array: jobject,
    element: jint,
    job: jlong,
) {
    let java = JavaArray {
        env,
        array,
        element: Element::numbered(element),
    };
    // SAFETY: Java passes the array that the core asked about, and the job that the core holds
    // while it waits.
    unsafe { (*pointer(job).cast::<Job<'_>>()).run(&java) }
}

pub unsafe extern "system" fn view_memory(
    env: Env,
    _: jclass,
    address: jlong,
    length: jint,
) -> jobject {
    // An exporter with no items need not have an address.
    let base = NonNull::new(pointer(address)).unwrap_or(NonNull::dangling());
    // SAFETY: Java keeps the exporter alive for as long as the buffer is reachable.
    unsafe { env.view((base, length as usize)) }
}

pub unsafe extern "system" fn address_of(env: Env, _: jclass, buffer: jobject) -> jlong {
    // SAFETY: Java passes a buffer.
    unsafe { env.address_of(buffer) as jlong }
}

pub unsafe extern "system" fn hold_arena(
    env: Env,
    _: jclass,
    buffer: jobject,
    hold: jboolean,
) -> jboolean {
    // SAFETY: Java passes a buffer, and gives back only the holds that it took.
    unsafe { env.hold_arena(buffer, hold) }
}
