//! Java's primitive arrays. A copy may be of one element, so these calls skip the `jni` crate's checks.

use std::ops::Range;
use std::ptr;

use jni_sys::JNI_ABORT;

use crate::{Exception, Object, Result, raw};

/// The type of an array's elements.
#[derive(Clone, Copy, PartialEq, Eq)]
#[doc(alias = "java:ElementKind")]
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

/// An array of one of the primitives.
pub struct Array<'call> {
    object: Object<'call>,
    element: Element,
}

impl<'call> Object<'call> {
    /// # Safety
    /// It must be an array of `element`.
    pub unsafe fn into_array(self, element: Element) -> Array<'call> {
        Array {
            object: self,
            element,
        }
    }

    /// Runs `copy` on the elements in place. `mode` says whether a JVM that copied them writes back.
    ///
    /// # Safety
    /// It must be a primitive array, and `copy` must neither block nor call JNI.
    #[inline]
    unsafe fn pinned(&self, mode: i32, copy: impl FnOnce(*mut u8)) -> Result<()> {
        let (env, array) = (self.caller.env, self.reference.as_raw());
        // SAFETY: the caller's promises.
        unsafe {
            let elements = raw!(env, GetPrimitiveArrayCritical, array, ptr::null_mut());
            if elements.is_null() {
                return Err(Exception::out_of_memory("an array cannot be pinned"));
            }
            copy(elements.cast());
            raw!(env, ReleasePrimitiveArrayCritical, array, elements, mode);
        }
        Ok(())
    }

    /// # Safety
    /// It must be a primitive array that has these bytes, and `target` must have the room.
    pub unsafe fn copy_bytes(&self, bytes: Range<usize>, target: *mut u8) -> Result<()> {
        // SAFETY: the caller's promises.
        unsafe {
            self.pinned(JNI_ABORT, |first| {
                first
                    .add(bytes.start)
                    .copy_to_nonoverlapping(target, bytes.len())
            })
        }
    }

    /// Overwrites these bytes, faster than [`Array::set_region`] does.
    ///
    /// # Safety
    /// It must be a primitive array that has them and that no other thread has. `source` must hold
    /// that many bytes of valid elements.
    pub unsafe fn fill_bytes(&self, bytes: Range<usize>, source: *const u8) -> Result<()> {
        // SAFETY: the caller's promises.
        unsafe {
            self.pinned(0, |first| {
                first
                    .add(bytes.start)
                    .copy_from_nonoverlapping(source, bytes.len())
            })
        }
    }
}

/// A Java array of primitives, in this process or in another.
pub trait Elements {
    fn item_bytes(&self) -> usize;

    fn length(&self) -> usize;

    /// # Safety
    /// The array must have these bytes, and `target` must have the room.
    unsafe fn read(&self, bytes: Range<usize>, target: *mut u8) -> Result<()>;

    /// Sets `count` elements from `start` on, and touches no other. Any byte but 0 is `true`.
    ///
    /// # Safety
    /// The array must have them, and `source` must hold as many.
    unsafe fn write(&self, start: usize, count: usize, source: *const u8);

    /// Returns when Java has all that was written.
    fn flush(&self) {}
}

impl Elements for Array<'_> {
    fn item_bytes(&self) -> usize {
        self.element.bytes()
    }

    fn length(&self) -> usize {
        let Object { caller, reference } = &self.object;
        // SAFETY: the env is this thread's, and the object is an array.
        unsafe { raw!(caller.env, GetArrayLength, reference.as_raw()) as usize }
    }

    unsafe fn read(&self, bytes: Range<usize>, target: *mut u8) -> Result<()> {
        // SAFETY: the caller's promises.
        unsafe { self.object.copy_bytes(bytes, target) }
    }

    unsafe fn write(&self, start: usize, count: usize, source: *const u8) {
        // SAFETY: the caller's promises.
        unsafe {
            match self.element {
                Element::Boolean => self.set_booleans(start, count, source),
                _ => self.set_region(start, count, source),
            }
        }
    }
}

impl Array<'_> {
    pub fn element(&self) -> Element {
        self.element
    }

    /// Sets `count` elements from `start` on, and touches no other.
    ///
    /// # Safety
    /// The array must have them, and `source` must hold as many valid values.
    pub unsafe fn set_region(&self, start: usize, count: usize, source: *const u8) {
        let (env, array) = (self.object.caller.env, self.object.reference.as_raw());
        macro_rules! set {
            ($function:ident) => {
                raw!(env, $function, array, start as _, count as _, source.cast())
            };
        }
        // SAFETY: the caller's promises. The checked JVM wants to be asked about exceptions.
        unsafe {
            match self.element {
                Element::Double => set!(SetDoubleArrayRegion),
                Element::Float => set!(SetFloatArrayRegion),
                Element::Long => set!(SetLongArrayRegion),
                Element::Int => set!(SetIntArrayRegion),
                Element::Short => set!(SetShortArrayRegion),
                Element::Char => set!(SetCharArrayRegion),
                Element::Byte => set!(SetByteArrayRegion),
                Element::Boolean => set!(SetBooleanArrayRegion),
            }
            raw!(env, ExceptionCheck);
        }
    }

    /// As [`Array::set_region`], from any bytes. Java allows only 0 and 1.
    ///
    /// # Safety
    /// It must be a `boolean[]` that has the elements, and `source` must hold as many bytes.
    unsafe fn set_booleans(&self, start: usize, count: usize, source: *const u8) {
        const CHUNK: usize = 256;
        let mut values = [false; CHUNK];
        for done in (0..count).step_by(CHUNK) {
            let values = &mut values[..CHUNK.min(count - done)];
            // SAFETY: the caller's promises.
            unsafe {
                for (value, at) in values.iter_mut().zip(done..) {
                    *value = *source.add(at) != 0;
                }
                self.set_region(start + done, values.len(), values.as_ptr().cast());
            }
        }
    }
}
