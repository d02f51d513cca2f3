//! Java's primitive arrays and direct buffers.

use std::ops::Range;
use std::ptr;

use jni_sys::{JNI_ABORT, jobject};

use crate::{Env, jni};

/// The type of an array's elements, in the order of Java's `Element`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Element {
    Double,
    Float,
    Long,
    Int,
    Short,
    Char,
    Byte,
    Boolean,
}

impl Element {
    pub fn numbered(number: i32) -> Self {
        use Element::*;
        [Double, Float, Long, Int, Short, Char, Byte, Boolean][number as usize]
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::Double | Self::Long => 8,
            Self::Float | Self::Int => 4,
            Self::Short | Self::Char => 2,
            Self::Byte | Self::Boolean => 1,
        }
    }
}

impl Env {
    /// Copies these bytes of a primitive array. False, with an exception pending, if the array
    /// cannot be pinned.
    ///
    /// # Safety
    /// `array` must be a live primitive array that has them, and `target` must have the room.
    pub unsafe fn copy_array(self, array: jobject, target: *mut u8, bytes: Range<usize>) -> bool {
        let env = self.0;
        // SAFETY: nothing but the copy happens while the array is pinned.
        unsafe {
            let source = jni!(env, GetPrimitiveArrayCritical, array, ptr::null_mut());
            if !source.is_null() {
                ptr::copy_nonoverlapping(source.cast::<u8>().add(bytes.start), target, bytes.len());
                jni!(env, ReleasePrimitiveArrayCritical, array, source, JNI_ABORT);
            }
            !source.is_null()
        }
    }

    /// Overwrites the first `length` bytes of a primitive array, faster than `set_region` does. If
    /// the array cannot be pinned, an exception is pending.
    ///
    /// # Safety
    /// `array` must be a live primitive array of that size that no other thread has, and `source`
    /// must hold that many bytes of valid elements.
    pub unsafe fn fill_array(self, array: jobject, source: *const u8, length: usize) {
        let env = self.0;
        // SAFETY: nothing but the copy happens while the array is pinned.
        unsafe {
            let target = jni!(env, GetPrimitiveArrayCritical, array, ptr::null_mut());
            if !target.is_null() {
                ptr::copy_nonoverlapping(source, target.cast(), length);
                jni!(env, ReleasePrimitiveArrayCritical, array, target, 0);
            }
        }
    }

    /// Sets `count` elements from `start` on, and touches no other.
    ///
    /// # Safety
    /// `array` must be a live array of `element` that has them, and `source` must hold as many
    /// valid values.
    pub unsafe fn set_region(
        self,
        array: jobject,
        element: Element,
        start: usize,
        count: usize,
        source: *const u8,
    ) {
        let env = self.0;
        macro_rules! set {
            ($function:ident) => {
                jni!(env, $function, array, start as _, count as _, source.cast())
            };
        }
        // SAFETY: the caller's promises. The checked JVM wants to be asked about exceptions.
        unsafe {
            match element {
                Element::Double => set!(SetDoubleArrayRegion),
                Element::Float => set!(SetFloatArrayRegion),
                Element::Long => set!(SetLongArrayRegion),
                Element::Int => set!(SetIntArrayRegion),
                Element::Short => set!(SetShortArrayRegion),
                Element::Char => set!(SetCharArrayRegion),
                Element::Byte => set!(SetByteArrayRegion),
                Element::Boolean => set!(SetBooleanArrayRegion),
            }
            jni!(env, ExceptionCheck);
        }
    }

    /// Where a direct buffer's first element is, or 0 for any other buffer.
    ///
    /// # Safety
    /// `buffer` must be a live reference.
    pub unsafe fn address_of(self, buffer: jobject) -> usize {
        // SAFETY: the env is this thread's.
        unsafe { jni!(self.0, GetDirectBufferAddress, buffer) }.expose_provenance()
    }
}
