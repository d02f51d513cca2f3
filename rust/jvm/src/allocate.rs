//! The calls that take room on Java's heap or stack. A failure leaves the JVM's own error pending.
//!
//! The `jni` crate clears that error, and runs Java code to learn its class. While the heap or the
//! stack is still full that code fails too, and the crate recurses until the process crashes.

use std::ffi::CStr;
use std::ptr::NonNull;

use jni::objects::{JClass, Reference};
use jni::strings::JNIString;
use jni_sys::{jobject, jsize};

use crate::{Caller, Exception, Result, raw};

fn or_pending(reference: jobject) -> Result<jobject> {
    match reference.is_null() {
        true => Err(Exception::pending()),
        false => Ok(reference),
    }
}

fn java_length(length: usize) -> Result<jsize> {
    jsize::try_from(length).map_err(|_| Exception::out_of_memory("a result exceeds 2 GiB"))
}

impl<'call> Caller<'call> {
    /// It asks the class loader of the native method's class, and keeps nothing.
    pub(crate) fn find_class(self, name: &CStr) -> Result<JClass<'call>> {
        // SAFETY: the env is this thread's, and the result is a local reference to a class.
        unsafe {
            let class = or_pending(raw!(self.env, FindClass, name.as_ptr()))?;
            Ok(JClass::kind_from_raw(class))
        }
    }

    /// The class must be a `Throwable` that has a `(String)` constructor.
    pub(crate) fn throw_new(self, class: &CStr, message: &str) {
        let message = JNIString::new(message);
        if let Ok(class) = self.find_class(class) {
            // SAFETY: the env is this thread's, and the message is in JNI's encoding.
            unsafe { raw!(self.env, ThrowNew, class.as_raw(), message.as_ptr()) };
        }
    }

    pub(crate) fn new_string(self, text: &str) -> Result<jobject> {
        let units: Vec<u16> = text.encode_utf16().collect();
        let length = java_length(units.len())?;
        // SAFETY: the env is this thread's, and the JVM copies the units.
        or_pending(unsafe { raw!(self.env, NewString, units.as_ptr(), length) })
    }

    pub(crate) fn new_bytes(self, bytes: &[u8]) -> Result<jobject> {
        let (first, length) = (bytes.as_ptr().cast(), java_length(bytes.len())?);
        // SAFETY: the env is this thread's, and the new array is as long as the bytes.
        unsafe {
            let array = or_pending(raw!(self.env, NewByteArray, length))?;
            raw!(self.env, SetByteArrayRegion, array, 0, length, first);
            Ok(array)
        }
    }

    /// # Safety
    /// Java must stop using the buffer before the memory is freed.
    pub(crate) unsafe fn new_buffer(self, base: NonNull<u8>, length: usize) -> Result<jobject> {
        let (base, length) = (base.as_ptr().cast(), java_length(length)?.into());
        // SAFETY: the env is this thread's.
        or_pending(unsafe { raw!(self.env, NewDirectByteBuffer, base, length) })
    }
}
