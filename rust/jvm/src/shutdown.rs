//! A place in the JVM's exit that comes after every shutdown hook of the application.
//!
//! No public method offers one. `java.lang.Shutdown` runs ten slots in order, of which the JDK uses
//! the first three, and JNI does not check access.

use std::ops::Range;

use jni::{JavaVM, jni_sig, jni_str};

use crate::Runnable;

const FREE_SLOTS: Range<i32> = 3..10;

impl Runnable<'_> {
    /// False if this JVM has no such slot left. A slot keeps the action's class loader alive.
    pub fn run_after_hooks(&self) -> bool {
        let class = self.caller.find_class(c"java/lang/Shutdown");
        let is_added = self.caller.with_env(|env| {
            env.exception_clear();
            let mut add = |class, slot: i32| {
                let even_while_exiting = true;
                let arguments = [
                    slot.into(),
                    even_while_exiting.into(),
                    (&self.reference).into(),
                ];
                let signature = jni_sig!("(IZLjava/lang/Runnable;)V");
                let added = env.call_static_method(class, jni_str!("add"), signature, &arguments);
                env.exception_clear();
                added.is_ok()
            };
            (class.as_ref()).is_ok_and(|class| FREE_SLOTS.rev().any(|slot| add(class, slot)))
        });
        if !is_added {
            tracing::debug!("the JVM has no shutdown slot left, so Python's exit runs without one");
        }
        is_added
    }
}

/// Runs the hooks as `DestroyJavaVM` would, and leaves the JVM running.
pub fn run_shutdown_hooks() -> crate::Result<()> {
    JavaVM::singleton()?.with_local_frame(1, |env| {
        let class = jni_str!("java/lang/Shutdown");
        env.call_static_method(class, jni_str!("shutdown"), jni_sig!("()V"), &[])?;
        Ok(())
    })
}
