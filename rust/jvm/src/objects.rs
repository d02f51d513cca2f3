//! The Java objects that a native method takes. None is null, and none outlives the call.

use std::mem;

use jni::objects::{JByteBuffer, JClass, JObject, Reference};
use jni::{EnvUnowned, jni_sig, jni_str};
use jni_sys::jobject;

use crate::convert::non_null;
use crate::{Caller, Exception, FromJava, JavaType, Register, Result, raw};

macro_rules! java_classes {
    ($($name:ident = $descriptor:literal,)+) => {$(
        pub struct $name<'call> {
            pub(crate) caller: Caller<'call>,
            pub(crate) reference: JObject<'call>,
        }

        impl JavaType for $name<'_> {
            type Raw = jobject;
            const DESCRIPTOR: &'static str = $descriptor;
        }

        impl<'call> FromJava<'call> for $name<'call> {
            #[inline]
            unsafe fn from_java(raw: jobject, caller: Caller<'call>) -> Result<Self> {
                // SAFETY: an argument is a local reference that lasts for the call.
                let reference = unsafe { JObject::kind_from_raw(non_null(raw)?) };
                Ok(Self { caller, reference })
            }
        }
    )+};
}

java_classes! {
    Object = "Ljava/lang/Object;",
    Runnable = "Ljava/lang/Runnable;",
    Buffer = "Ljava/nio/Buffer;",
    Class = "Ljava/lang/Class;",
}

impl Object<'_> {
    /// The monitor stays held when the call returns, which `synchronized` cannot do.
    pub fn enter_monitor(&self) -> Result<()> {
        Ok(self
            .caller
            .with_env(|env| env.lock_obj(&self.reference).map(mem::forget))?)
    }

    /// It throws if the thread does not hold the monitor.
    pub fn exit_monitor(&self) -> Result<()> {
        // SAFETY: the env is this thread's, and the reference is live.
        match unsafe { raw!(self.caller.env, MonitorExit, self.reference.as_raw()) } {
            jni_sys::JNI_OK => Ok(()),
            _ => Err(Exception::pending()),
        }
    }
}

impl Runnable<'_> {
    pub fn run(&self) -> Result<()> {
        self.caller.with_env(|env| {
            env.call_method(&self.reference, jni_str!("run"), jni_sig!("()V"), &[])?;
            Ok(())
        })
    }
}

impl Buffer<'_> {
    /// Where a direct buffer's first element is, or 0 for any other buffer.
    pub fn address(&self) -> usize {
        // SAFETY: the reference is live, and JNI's function takes any kind of buffer.
        let buffer = unsafe { JByteBuffer::kind_from_raw(self.reference.as_raw()) };
        let address = (self.caller).with_env(|env| env.get_direct_buffer_address(&buffer));
        address.map_or(0, <*mut u8>::expose_provenance)
    }
}

impl<'call> Class<'call> {
    pub(crate) fn as_class(&self) -> JClass<'call> {
        // SAFETY: the JVM has checked the argument's class.
        unsafe { JClass::kind_from_raw(self.reference.as_raw()) }
    }

    /// Has a library bind this class's native methods.
    ///
    /// # Safety
    /// The function's library must outlast the class, and this must be the class that it expects.
    pub unsafe fn register_with(&self, register: Register) -> Result<()> {
        // SAFETY: the env is this thread's, and the caller vouches for the function.
        let is_bound = unsafe { register(EnvUnowned::from_raw(self.caller.env), self.as_class()) };
        is_bound.then_some(()).ok_or_else(Exception::pending)
    }
}
