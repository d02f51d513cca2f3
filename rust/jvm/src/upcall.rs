//! Calls into Java from any thread. A thread that the JVM does not know is attached until it ends.
//!
//! The `jni` crate's attachment is of no use here. It is no daemon, so a thread of Python's would
//! hold up the JVM's exit, and it detaches even from a JVM that is gone.

use std::sync::atomic::{AtomicBool, Ordering};
use std::{fmt, ptr};

use jni::objects::{JClass, Weak};
use jni::signature::RuntimeMethodSignature;
use jni::strings::JNIString;
use jni_sys::{JNI_OK, JNI_VERSION_1_8, JNIEnv, JavaVM, JavaVMAttachArgs, jmethodID, jvalue};
use jynx_os::{fork, thread};

use crate::{Class, raw};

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

/// Only Python's main thread is no daemon, so that the threads which it starts are none either.
///
/// # Safety
/// The VM must be running, and this thread must not be attached to it.
#[cold]
pub(crate) unsafe fn attach_until_end(
    vm: *mut JavaVM,
    is_main: bool,
) -> Result<*mut JNIEnv, UpcallError> {
    let mut env = ptr::null_mut();
    // SAFETY: the VM outlives every thread, and a thread that is ending has no Java frames.
    unsafe {
        let (attach, name) = match is_main {
            true => ((**vm).v1_4.AttachCurrentThread, c"main".as_ptr()),
            false => ((**vm).v1_4.AttachCurrentThreadAsDaemon, ptr::null()),
        };
        let mut details = JavaVMAttachArgs {
            version: JNI_VERSION_1_8,
            name: name.cast_mut(),
            group: ptr::null_mut(),
        };
        if thread::is_ending() || attach(vm, &mut env, (&raw mut details).cast()) != JNI_OK {
            return Err(UpcallError::CannotAttach);
        }
        thread::at_end(move || {
            if !EXITING.load(Ordering::Acquire) && !fork::is_child() {
                ((**vm).v1_4.DetachCurrentThread)(vm);
            }
        });
    }
    Ok(env.cast())
}

/// A static Java method that takes `long`s and returns one. It does not keep its class loaded.
pub struct StaticMethod<const ARITY: usize> {
    vm: *mut JavaVM,
    class: Weak<JClass<'static>>,
    method: jmethodID,
}

// SAFETY: the VM, a weak global reference and a method ID are valid on every thread.
unsafe impl<const ARITY: usize> Send for StaticMethod<ARITY> {}
// SAFETY: as for `Send`, and nothing changes after construction.
unsafe impl<const ARITY: usize> Sync for StaticMethod<ARITY> {}

impl<const ARITY: usize> StaticMethod<ARITY> {
    pub fn find(class: &Class<'_>, name: &str) -> crate::Result<Self> {
        let signature = RuntimeMethodSignature::from_str(format!("({})J", "J".repeat(ARITY)))?;
        let (name, signature) = (JNIString::new(name), signature.method_signature());
        let (caller, class) = (class.caller, class.as_class());
        caller.with_env(|env| {
            Ok(Self {
                method: (env.get_static_method_id(&class, name, signature)?).into_raw(),
                class: env.new_weak_ref(&class)?,
                vm: env.get_java_vm()?.get_raw(),
            })
        })
    }

    /// A method that every call fails to reach.
    #[cfg(fuzzing)]
    pub fn without_jvm() -> Self {
        Self {
            vm: ptr::null_mut(),
            class: Weak::null(),
            method: ptr::null_mut(),
        }
    }

    /// It leaves no local reference, so any number of calls take no memory.
    ///
    /// # Safety
    /// The thread must be on its own stack. `class_stays` promises that the class is not unloaded
    /// meanwhile, as when one of its methods is on that stack.
    #[inline]
    pub unsafe fn call(
        &self,
        arguments: [i64; ARITY],
        class_stays: bool,
    ) -> Result<i64, UpcallError> {
        if cfg!(fuzzing) {
            return Err(UpcallError::Unloaded);
        }
        let env = self.attach()?;
        let arguments = arguments.map(|j| jvalue { j });
        // SAFETY: the env is this thread's, the class is held, and `find` checked the signature.
        unsafe {
            let class = if class_stays {
                self.class.as_raw()
            } else {
                raw!(env, NewLocalRef, self.class.as_raw())
            };
            if class.is_null() {
                return Err(UpcallError::Unloaded);
            }
            let result = raw!(
                env,
                CallStaticLongMethodA,
                class,
                self.method,
                arguments.as_ptr()
            );
            let threw = raw!(env, ExceptionCheck);
            if threw {
                raw!(env, ExceptionClear);
            }
            if !class_stays {
                raw!(env, DeleteLocalRef, class);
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
        // SAFETY: the VM outlives every thread.
        unsafe {
            match ((**self.vm).v1_4.GetEnv)(self.vm, &mut env, JNI_VERSION_1_8) {
                JNI_OK => Ok(env.cast()),
                _ => attach_until_end(self.vm, false),
            }
        }
    }
}
