//! Keeps the `java.lang.foreign.Arena` of a buffer open, as the JDK's own channels do during I/O.
//!
//! No public API can do that beyond one call, and only JNI reaches these methods without a JVM flag.

use std::ffi::CStr;
use std::sync::OnceLock;

use jni_sys::{jmethodID, jobject};

use crate::{Env, jni};

struct Methods {
    session: jmethodID,
    acquire: jmethodID,
    release: jmethodID,
}

// SAFETY: any thread may use a method's ID, and the JDK's own classes are never unloaded.
unsafe impl Send for Methods {}
// SAFETY: as above.
unsafe impl Sync for Methods {}

impl Methods {
    /// None on a JDK that has no arenas.
    fn find(Env(env): Env) -> Option<Self> {
        // SAFETY: the env is this thread's, and the exception of a failed look-up is cleared.
        unsafe {
            let find = |class: &CStr, name: &CStr, signature: &CStr| {
                let class = jni!(env, FindClass, class.as_ptr());
                let method = (!class.is_null())
                    .then(|| jni!(env, GetMethodID, class, name.as_ptr(), signature.as_ptr()));
                jni!(env, ExceptionClear);
                method.filter(|method| !method.is_null())
            };
            let session = c"jdk/internal/foreign/MemorySessionImpl";
            let gives_session = c"()Ljdk/internal/foreign/MemorySessionImpl;";
            Some(Self {
                session: find(c"java/nio/Buffer", c"session", gives_session)?,
                acquire: find(session, c"acquire0", c"()V")?,
                release: find(session, c"release0", c"()V")?,
            })
        }
    }
}

impl Env {
    /// Takes or gives back a hold on the buffer's arena, and returns whether it has one. If the arena
    /// is closed, or confined to another thread, taking a hold leaves an exception pending.
    ///
    /// # Safety
    /// `buffer` must be a live reference to a `Buffer`. Only a hold that was taken may be given back.
    pub unsafe fn hold_arena(self, buffer: jobject, hold: bool) -> bool {
        static METHODS: OnceLock<Option<Methods>> = OnceLock::new();
        let Some(methods) = METHODS.get_or_init(|| Methods::find(self)) else {
            return false;
        };
        let change = if hold {
            methods.acquire
        } else {
            methods.release
        };
        let no_arguments = std::ptr::null();
        // SAFETY: the env is this thread's, and each method belongs to its receiver's class.
        unsafe {
            let session = jni!(
                self.0,
                CallObjectMethodA,
                buffer,
                methods.session,
                no_arguments
            );
            if jni!(self.0, ExceptionCheck) || session.is_null() {
                return false;
            }
            jni!(self.0, CallVoidMethodA, session, change, no_arguments);
            !jni!(self.0, ExceptionCheck)
        }
    }
}
