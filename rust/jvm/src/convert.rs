//! The types that a native method takes and returns.

use std::ptr::{self, NonNull};
use std::sync::Arc;

use jni::objects::{JByteArray, JString, Reference};
use jni_sys::jobject;

use crate::{Caller, Exception, Result};

/// A type that Java has one of its own for.
///
/// | Rust | Java | What Java must pass |
/// |---|---|---|
/// | `()`, `bool`, `i32`, `i64` | `void`, `boolean`, `int`, `long` | |
/// | `&T` | `long` | the address of a `T` that lasts for the call, and that this thread may use |
/// | `Arc<T>`, `Box<T>` | `long` | an address that it owns, and gives up |
/// | `String`, `Vec<u8>` | `String`, `byte[]` | |
/// | [`Object`](crate::Object), `Runnable`, `Buffer`, `Class` | the class of that name | |
/// | [`DirectBuffer`] | `ByteBuffer` | only a result |
/// | `Option<T>` | `@Nullable T` | only a result |
/// | [`Result<T>`] | `T` | only a result |
///
/// A null argument is a `NullPointerException`.
pub trait JavaType {
    /// What JNI passes.
    type Raw: Default;
    const DESCRIPTOR: &'static str;
}

pub trait FromJava<'call>: JavaType + Sized {
    /// # Safety
    /// The value must be an argument of that call, and be as [`JavaType`] requires.
    unsafe fn from_java(raw: Self::Raw, caller: Caller<'call>) -> Result<Self>;
}

pub trait IntoJava: JavaType {
    fn into_java(self, caller: Caller<'_>) -> Result<Self::Raw>;
}

macro_rules! java_types {
    ($($(for<$parameter:ident>)? ($type:ty) = $raw:ty, $descriptor:literal;)+) => {$(
        impl$(<$parameter>)? JavaType for $type {
            type Raw = $raw;
            const DESCRIPTOR: &'static str = $descriptor;
        }
    )+};
}

java_types! {
    (()) = (), "V";
    (bool) = bool, "Z";
    (i32) = i32, "I";
    (i64) = i64, "J";
    for<T> (&T) = i64, "J";
    for<T> (Arc<T>) = i64, "J";
    for<T> (Box<T>) = i64, "J";
    (String) = jobject, "Ljava/lang/String;";
    (Vec<u8>) = jobject, "[B";
    (DirectBuffer) = jobject, "Ljava/nio/ByteBuffer;";
}

macro_rules! passed_unchanged {
    ($($type:ty),+) => {$(
        impl FromJava<'_> for $type {
            #[inline(always)]
            unsafe fn from_java(raw: Self, _: Caller<'_>) -> Result<Self> {
                Ok(raw)
            }
        }

        impl IntoJava for $type {
            #[inline(always)]
            fn into_java(self, _: Caller<'_>) -> Result<Self> {
                Ok(self)
            }
        }
    )+};
}

passed_unchanged!((), bool, i32, i64);

#[inline(always)]
fn pointer<T>(address: i64) -> *mut T {
    ptr::with_exposed_provenance_mut(address as usize)
}

impl<'call, T> FromJava<'call> for &'call T {
    #[inline(always)]
    unsafe fn from_java(address: i64, _: Caller<'call>) -> Result<Self> {
        // SAFETY: the caller's promise.
        Ok(unsafe { &*pointer(address) })
    }
}

impl<T> FromJava<'_> for Box<T> {
    unsafe fn from_java(address: i64, _: Caller<'_>) -> Result<Self> {
        // SAFETY: the caller's promise.
        Ok(unsafe { Box::from_raw(pointer(address)) })
    }
}

impl<T> FromJava<'_> for Arc<T> {
    unsafe fn from_java(address: i64, _: Caller<'_>) -> Result<Self> {
        // SAFETY: the caller's promise.
        Ok(unsafe { Arc::from_raw(pointer(address)) })
    }
}

impl<T> IntoJava for Arc<T> {
    fn into_java(self, _: Caller<'_>) -> Result<i64> {
        Ok(Arc::into_raw(self).expose_provenance() as i64)
    }
}

impl<T> IntoJava for Box<T> {
    fn into_java(self, _: Caller<'_>) -> Result<i64> {
        Ok(Box::into_raw(self).expose_provenance() as i64)
    }
}

/// Takes another reference to what Java owns one of.
///
/// # Safety
/// A native method must have returned the address as an `Arc<T>`, and Java must still own that.
pub unsafe fn share<T>(address: i64) -> Arc<T> {
    // SAFETY: the caller's promise.
    unsafe {
        Arc::increment_strong_count(pointer::<T>(address));
        Arc::from_raw(pointer(address))
    }
}

pub(crate) fn non_null(reference: jobject) -> Result<jobject> {
    match reference.is_null() {
        true => Err(Exception::null_argument()),
        false => Ok(reference),
    }
}

impl FromJava<'_> for String {
    unsafe fn from_java(raw: jobject, caller: Caller<'_>) -> Result<Self> {
        // SAFETY: the JVM has checked the argument's class.
        let string = unsafe { JString::kind_from_raw(non_null(raw)?) };
        Ok(caller.with_env(|env| string.try_to_string(env))?)
    }
}

impl IntoJava for String {
    fn into_java(self, caller: Caller<'_>) -> Result<jobject> {
        caller.new_string(&self)
    }
}

impl FromJava<'_> for Vec<u8> {
    unsafe fn from_java(raw: jobject, caller: Caller<'_>) -> Result<Self> {
        // SAFETY: the JVM has checked the argument's class.
        let array = unsafe { JByteArray::kind_from_raw(non_null(raw)?) };
        Ok(caller.with_env(|env| env.convert_byte_array(&array))?)
    }
}

impl IntoJava for Vec<u8> {
    fn into_java(self, caller: Caller<'_>) -> Result<jobject> {
        caller.new_bytes(&self)
    }
}

/// Native memory that Java gets as a `ByteBuffer`.
pub struct DirectBuffer(NonNull<u8>, usize);

impl DirectBuffer {
    /// # Safety
    /// Java must stop using the buffer before the memory is freed.
    pub unsafe fn new(base: NonNull<u8>, length: usize) -> Self {
        Self(base, length)
    }
}

impl IntoJava for DirectBuffer {
    fn into_java(self, caller: Caller<'_>) -> Result<jobject> {
        // SAFETY: `new` was promised that.
        unsafe { caller.new_buffer(self.0, self.1) }
    }
}

impl<T: JavaType<Raw = jobject>> JavaType for Option<T> {
    type Raw = jobject;
    const DESCRIPTOR: &'static str = T::DESCRIPTOR;
}

impl<T: IntoJava<Raw = jobject>> IntoJava for Option<T> {
    fn into_java(self, caller: Caller<'_>) -> Result<jobject> {
        self.map_or(Ok(ptr::null_mut()), |value| value.into_java(caller))
    }
}

impl<T: JavaType> JavaType for Result<T> {
    type Raw = T::Raw;
    const DESCRIPTOR: &'static str = T::DESCRIPTOR;
}

impl<T: IntoJava> IntoJava for Result<T> {
    #[inline(always)]
    fn into_java(self, caller: Caller<'_>) -> Result<T::Raw> {
        self?.into_java(caller)
    }
}
