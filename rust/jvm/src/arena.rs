//! Keeps the `java.lang.foreign.Arena` of a buffer open, as the JDK's own channels do during I/O.
//!
//! No public API can do that beyond one call, and only JNI reaches these methods without a JVM flag.

use jni::ids::JMethodID;
use jni::signature::{Primitive, ReturnType};
use jni::{jni_sig, jni_str};
use once_cell::sync::OnceCell;

use crate::{Buffer, Caller, Result};

/// The JDK's own classes are never unloaded, so these stay valid.
struct Methods {
    session: JMethodID,
    acquire: JMethodID,
    release: JMethodID,
}

impl Methods {
    fn find(caller: Caller<'_>) -> Result<Self> {
        let session = caller.find_class(c"jdk/internal/foreign/MemorySessionImpl")?;
        let buffer = caller.find_class(c"java/nio/Buffer")?;
        let gives_session = jni_sig!("()Ljdk/internal/foreign/MemorySessionImpl;");
        caller.with_env(|env| {
            Ok(Self {
                session: env.get_method_id(&buffer, jni_str!("session"), gives_session)?,
                acquire: env.get_method_id(&session, jni_str!("acquire0"), jni_sig!("()V"))?,
                release: env.get_method_id(&session, jni_str!("release0"), jni_sig!("()V"))?,
            })
        })
    }

    /// None on a JDK that has no arenas.
    fn get(caller: Caller<'_>) -> Option<&'static Self> {
        static METHODS: OnceCell<Option<Methods>> = OnceCell::new();
        let find = || {
            let found = Self::find(caller).ok();
            if found.is_none() {
                caller.with_env(|env| env.exception_clear());
                tracing::debug!("this JDK has no arenas that Jynx knows, so views hold none open");
            }
            found
        };
        METHODS.get_or_init(find).as_ref()
    }
}

impl Buffer<'_> {
    /// Takes or gives back a hold on the buffer's arena, and returns whether it has one. Taking a
    /// hold throws if the arena is closed, or confined to another thread.
    pub fn hold_arena(&self, hold: bool) -> Result<bool> {
        let Some(methods) = Methods::get(self.caller) else {
            return Ok(false);
        };
        let change = if hold {
            methods.acquire
        } else {
            methods.release
        };
        let (object, void) = (ReturnType::Object, ReturnType::Primitive(Primitive::Void));
        // SAFETY: each method belongs to its receiver's class, and has that result and no parameter.
        self.caller.with_env(|env| unsafe {
            let session = env.call_method_unchecked(&self.reference, methods.session, object, &[]);
            let session = session?.l()?;
            if !session.is_null() {
                env.call_method_unchecked(&session, change, void, &[])?;
            }
            Ok(!session.is_null())
        })
    }
}
