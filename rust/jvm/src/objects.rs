//! The Java objects that a native method takes. None is null, and none outlives the call.

use std::mem;

use jni::objects::{JByteBuffer, JClass, JObject, Reference};
use jni::strings::JNIString;
use jni::{EnvUnowned, jni_sig, jni_str};
use jni_sys::jobject;

use crate::convert::non_null;
use crate::{Caller, Exception, FromJava, IntoJava, JavaType, Register, Result, raw};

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

/// A local reference to an object of `java.lang.reflect`, for a native method to return.
pub struct Member(jobject);

impl JavaType for Member {
    type Raw = jobject;
    const DESCRIPTOR: &'static str = Object::DESCRIPTOR;
}

impl IntoJava for Member {
    fn into_java(self, _: Caller<'_>) -> Result<jobject> {
        Ok(self.0)
    }
}

impl<'call> Class<'call> {
    /// The member of this name and descriptor. Asking initialises the class.
    pub fn reflect(&self, name: &str, descriptor: &str, is_static: bool) -> Result<Member> {
        let (env, class) = (self.caller.env, self.reference.as_raw());
        let texts = [JNIString::new(name), JNIString::new(descriptor)];
        let [name, kind] = [texts[0].as_ptr(), texts[1].as_ptr()];
        // SAFETY: the env is this thread's, the reference and the texts are live, and an id is
        // only used if the JVM has found it, with the same `is_static`.
        let member = unsafe {
            if descriptor.starts_with('(') {
                let id = match is_static {
                    true => raw!(env, GetStaticMethodID, class, name, kind),
                    false => raw!(env, GetMethodID, class, name, kind),
                };
                (!id.is_null()).then(|| raw!(env, ToReflectedMethod, class, id, is_static))
            } else {
                let id = match is_static {
                    true => raw!(env, GetStaticFieldID, class, name, kind),
                    false => raw!(env, GetFieldID, class, name, kind),
                };
                (!id.is_null()).then(|| raw!(env, ToReflectedField, class, id, is_static))
            }
        };
        (member.filter(|it| !it.is_null()).map(Member)).ok_or_else(Exception::pending)
    }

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
