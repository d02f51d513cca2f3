//! The little JNI that the loader needs. Paths and messages travel as bytes, because JNI's
//! modified UTF-8 is not the file system's encoding.

use jni_sys::{JNIEnv, JNINativeInterface__1_2, jbyteArray, jsize};

/// The calling thread's JNI environment, for the length of one native call.
pub struct Env(*mut JNIEnv);

impl Env {
    /// # Safety
    /// `raw` is this thread's environment, and the result does not outlive the native call.
    pub unsafe fn new(raw: *mut JNIEnv) -> Self {
        Self(raw)
    }

    fn functions(&self) -> &JNINativeInterface__1_2 {
        // SAFETY: the environment is live, and every JVM's table begins with JNI 1.2's functions.
        unsafe { &(**self.0).v1_2 }
    }

    /// Copies a Java `byte[]`.
    ///
    /// # Safety
    /// `array` is a live reference to a `byte[]`.
    pub unsafe fn bytes(&self, array: jbyteArray) -> Vec<u8> {
        let jni = self.functions();
        // SAFETY: the caller vouches for `array`, and the buffer has exactly its length.
        unsafe {
            let length = (jni.GetArrayLength)(self.0, array);
            let mut bytes = vec![0_u8; length as usize];
            (jni.GetByteArrayRegion)(self.0, array, 0, length, bytes.as_mut_ptr().cast());
            // The range is in bounds, but -Xcheck:jni wants the check before the next call.
            (jni.ExceptionCheck)(self.0);
            bytes
        }
    }

    /// Makes a Java `byte[]`, or returns null with an `OutOfMemoryError` pending.
    pub fn new_bytes(&self, bytes: &[u8]) -> jbyteArray {
        let jni = self.functions();
        let length = jsize::try_from(bytes.len()).unwrap_or(jsize::MAX);
        // SAFETY: the new array has `length` elements, and `bytes` has at least as many.
        unsafe {
            let array = (jni.NewByteArray)(self.0, length);
            if !array.is_null() {
                (jni.SetByteArrayRegion)(self.0, array, 0, length, bytes.as_ptr().cast());
            }
            array
        }
    }

    /// Gives an outcome as Java expects it: null for success, else the reason.
    pub fn report(&self, outcome: Result<(), String>) -> jbyteArray {
        match outcome {
            Ok(()) => std::ptr::null_mut(),
            Err(reason) => self.new_bytes(reason.as_bytes()),
        }
    }
}
