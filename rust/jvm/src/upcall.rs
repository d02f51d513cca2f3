//! Calls into Java from any thread. A thread that the JVM does not know is attached until it ends.

use std::cell::OnceCell;
use std::ffi::CStr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fmt, ptr};

use jni_sys::{JNI_OK, JNI_VERSION_1_8, JNIEnv, JavaVM, jclass, jmethodID, jvalue};

use crate::{Env, jni};

/// As wide as the word that it stands in for, so that a result is two whole registers.
#[derive(Clone, Copy, Debug)]
#[repr(u64)]
pub enum UpcallError {
    CannotAttach,
    /// The class loader that had this copy of Jynx has been collected.
    Unloaded,
    /// The method handles its own errors, so only a full stack or heap gets this far.
    Threw,
}

impl UpcallError {
    pub const ALL: [Self; 3] = [Self::CannotAttach, Self::Unloaded, Self::Threw];
}

impl fmt::Display for UpcallError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::CannotAttach => "this thread cannot be attached to the JVM",
            Self::Unloaded => "the Java application that this belongs to has been unloaded",
            Self::Threw => "the JVM has no stack or heap left for this call",
        })
    }
}

static EXITING: AtomicBool = AtomicBool::new(false);

/// From now on, a thread that ends stays attached. Detaching from a JVM that has exited never
/// returns, and a native library's destructor may be waiting for that thread.
pub fn mark_exiting() {
    EXITING.store(true, Ordering::Release);
}

struct Attachment(*mut JavaVM);

impl Drop for Attachment {
    fn drop(&mut self) {
        if EXITING.load(Ordering::Acquire) {
            return;
        }
        // SAFETY: this thread was attached here, and is ending, so it has no Java frames.
        unsafe { ((**self.0).v1_4.DetachCurrentThread)(self.0) };
    }
}

thread_local! {
    static ATTACHMENT: OnceCell<Attachment> = const { OnceCell::new() };
}

/// A static Java method that takes `long`s and returns one. It does not keep its class loaded.
pub struct StaticMethod<const ARITY: usize> {
    vm: *mut JavaVM,
    class: jclass,
    method: jmethodID,
}

// SAFETY: the VM, a weak global reference and a method ID are valid on every thread.
unsafe impl<const ARITY: usize> Send for StaticMethod<ARITY> {}
// SAFETY: as for `Send`, and nothing changes after construction.
unsafe impl<const ARITY: usize> Sync for StaticMethod<ARITY> {}

impl<const ARITY: usize> StaticMethod<ARITY> {
    /// None, with an exception pending, if the class has no such method.
    ///
    /// # Safety
    /// `class` must be a live reference.
    pub unsafe fn find(Env(env): Env, class: jclass, name: &CStr) -> Option<Self> {
        let signature = format!("({})J\0", "J".repeat(ARITY));
        // SAFETY: the env is this thread's, and both strings end in NUL.
        unsafe {
            let method = jni!(
                env,
                GetStaticMethodID,
                class,
                name.as_ptr(),
                signature.as_ptr().cast()
            );
            if method.is_null() {
                return None;
            }
            let mut vm = ptr::null_mut();
            jni!(env, GetJavaVM, &mut vm);
            let class = jni!(env, NewWeakGlobalRef, class);
            Some(Self { vm, class, method })
        }
    }

    /// A method that every call fails to reach.
    #[cfg(fuzzing)]
    pub fn without_jvm() -> Self {
        Self {
            vm: ptr::null_mut(),
            class: ptr::null_mut(),
            method: ptr::null_mut(),
        }
    }

    /// It leaves no local reference, so any number of calls take no memory.
    ///
    /// # Safety
    /// The thread must be on its own stack. `class_is_running` promises that a method of the class
    /// is on that stack, which keeps the class loaded.
    #[inline]
    pub unsafe fn call(
        &self,
        arguments: [i64; ARITY],
        class_is_running: bool,
    ) -> Result<i64, UpcallError> {
        if cfg!(fuzzing) {
            return Err(UpcallError::Unloaded);
        }
        let env = self.attach()?;
        let arguments = arguments.map(|j| jvalue { j });
        // SAFETY: the env is this thread's, the class is held, and `find` checked the signature.
        unsafe {
            let class = if class_is_running {
                self.class
            } else {
                jni!(env, NewLocalRef, self.class)
            };
            if class.is_null() {
                return Err(UpcallError::Unloaded);
            }
            let result = jni!(
                env,
                CallStaticLongMethodA,
                class,
                self.method,
                arguments.as_ptr()
            );
            let threw = jni!(env, ExceptionCheck);
            if threw {
                jni!(env, ExceptionClear);
            }
            if !class_is_running {
                jni!(env, DeleteLocalRef, class);
            }
            if threw {
                Err(UpcallError::Threw)
            } else {
                Ok(result)
            }
        }
    }

    #[inline]
    fn attach(&self) -> Result<*mut JNIEnv, UpcallError> {
        let mut env = ptr::null_mut();
        // SAFETY: the VM outlives every thread. A daemon thread does not hold up its exit.
        unsafe {
            let vm = &(**self.vm).v1_4;
            if (vm.GetEnv)(self.vm, &mut env, JNI_VERSION_1_8) != JNI_OK {
                let attached = ATTACHMENT.try_with(|slot| {
                    let status =
                        (vm.AttachCurrentThreadAsDaemon)(self.vm, &mut env, ptr::null_mut());
                    (status == JNI_OK)
                        .then(|| slot.get_or_init(|| Attachment(self.vm)))
                        .is_some()
                });
                if attached != Ok(true) {
                    return Err(UpcallError::CannotAttach);
                }
            }
        }
        Ok(env.cast())
    }
}
