//! Monitors that stay held between calls, which Java's own `synchronized` cannot do.

use jni_sys::jobject;

use crate::{Env, jni};

impl Env {
    /// Enters or exits the object's monitor. A failure leaves an exception pending.
    ///
    /// # Safety
    /// `object` must be a live reference.
    pub unsafe fn monitor(self, object: jobject, enter: bool) {
        // SAFETY: the env is this thread's. The JVM throws if the thread exits a monitor that it
        // does not own.
        unsafe {
            if enter {
                jni!(self.0, MonitorEnter, object);
            } else {
                jni!(self.0, MonitorExit, object);
            }
        }
    }
}
