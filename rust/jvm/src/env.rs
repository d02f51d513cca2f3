//! What a native method does with its `JNIEnv`.

use std::ffi::{CStr, CString, c_void};
use std::ptr::NonNull;

use jni_sys::{JNI_OK, JNIEnv, JNINativeMethod, jclass, jobject};

use crate::jni;

/// The first parameter of a native method. Only the JVM makes one.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Env(pub(crate) *mut JNIEnv);

pub struct NativeMethod {
    pub name: &'static CStr,
    pub signature: &'static CStr,
    pub function: *const (),
}

impl Env {
    /// False, with an exception pending, if the class lacks one of the methods.
    ///
    /// # Safety
    /// `class` must be a live reference, and each function must match its signature.
    pub unsafe fn register(self, class: jclass, methods: &[NativeMethod]) -> bool {
        let table: Vec<_> = (methods.iter())
            .map(|method| JNINativeMethod {
                name: method.name.as_ptr().cast_mut(),
                signature: method.signature.as_ptr().cast_mut(),
                fnPtr: method.function as *mut c_void,
            })
            .collect();
        // SAFETY: the JVM only reads the table, and the caller vouches for the rest.
        unsafe {
            jni!(
                self.0,
                RegisterNatives,
                class,
                table.as_ptr(),
                table.len() as _
            ) == JNI_OK
        }
    }

    /// Throws when the native method returns. The class needs a `(String)` constructor.
    pub fn throw(self, class: &CStr, message: &str) {
        // JNI's modified UTF-8 agrees with UTF-8 on the rest.
        let message = message.replace(|it| it == '\0' || it > '\u{ffff}', "\u{fffd}");
        let message = CString::new(message).expect("NUL was replaced");
        // SAFETY: the env is this thread's. A failed look-up leaves its own exception pending.
        unsafe {
            let class = jni!(self.0, FindClass, class.as_ptr());
            if !class.is_null() {
                jni!(self.0, ThrowNew, class, message.as_ptr());
            }
        }
    }

    /// Calls `run`, and leaves pending whatever that throws.
    ///
    /// # Safety
    /// `action` must be a live reference to a `Runnable`.
    pub unsafe fn run(self, action: jobject) {
        // SAFETY: the env is this thread's, and the object has the method, which takes nothing.
        unsafe {
            let class = jni!(self.0, GetObjectClass, action);
            let run = jni!(self.0, GetMethodID, class, c"run".as_ptr(), c"()V".as_ptr());
            if !run.is_null() {
                jni!(self.0, CallVoidMethodA, action, run, std::ptr::null());
            }
        }
    }

    /// A `ByteBuffer` over native memory; null, with an exception pending, if the heap is full.
    ///
    /// # Safety
    /// Java must stop using the buffer before the memory is freed.
    pub unsafe fn view(self, (base, length): (NonNull<u8>, usize)) -> jobject {
        // SAFETY: the env is this thread's.
        unsafe {
            jni!(
                self.0,
                NewDirectByteBuffer,
                base.as_ptr().cast(),
                length as _
            )
        }
    }

    /// A `String`; null, with an exception pending, if the heap is full.
    pub fn new_string(self, text: &str) -> jobject {
        let units: Vec<u16> = text.encode_utf16().collect();
        // SAFETY: the env is this thread's, and the JVM copies the units.
        unsafe { jni!(self.0, NewString, units.as_ptr(), units.len() as _) }
    }

    /// # Safety
    /// `string` must be a live reference to a `String`.
    pub unsafe fn read_string(self, string: jobject) -> String {
        // SAFETY: the region is the whole string, and the vector has room for it.
        unsafe {
            let length = jni!(self.0, GetStringLength, string);
            let mut units = vec![0; length as usize];
            jni!(
                self.0,
                GetStringRegion,
                string,
                0,
                length,
                units.as_mut_ptr()
            );
            String::from_utf16_lossy(&units)
        }
    }
}
