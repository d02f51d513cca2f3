//! A place in the JVM's exit that comes after every shutdown hook of the application.
//!
//! No public method offers one. `java.lang.Shutdown` runs ten slots in order, of which the JDK uses
//! the first three, and JNI does not check access.

use std::ops::Range;

use jni_sys::{jint, jobject, jvalue};

use crate::{Env, jni};

const FREE_SLOTS: Range<jint> = 3..10;

impl Env {
    /// False if this JVM has no such slot left. A slot keeps the action's class loader alive.
    ///
    /// # Safety
    /// `action` must be a live reference to a `Runnable`.
    pub unsafe fn run_after_hooks(self, action: jobject) -> bool {
        let env = self.0;
        // SAFETY: the env is this thread's, the arguments match the signature, and no call is made
        // with an exception pending.
        unsafe {
            let threw = || {
                let threw = jni!(env, ExceptionCheck);
                jni!(env, ExceptionClear);
                threw
            };
            let class = jni!(env, FindClass, c"java/lang/Shutdown".as_ptr());
            if threw() {
                return false;
            }
            let signature = c"(IZLjava/lang/Runnable;)V".as_ptr();
            let add = jni!(env, GetStaticMethodID, class, c"add".as_ptr(), signature);
            !threw()
                && FREE_SLOTS.rev().any(|slot| {
                    let even_while_exiting = jvalue { z: true };
                    let arguments = [jvalue { i: slot }, even_while_exiting, jvalue { l: action }];
                    jni!(env, CallStaticVoidMethodA, class, add, arguments.as_ptr());
                    !threw()
                })
        }
    }
}
