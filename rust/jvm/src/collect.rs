//! A collection of the Java heap that `-XX:+DisableExplicitGC` does not turn off.

use std::ffi::c_void;
use std::ptr;

use jni::JavaVM;
use jni_sys::{JNI_OK, jint};

use crate::Result;

const JVMTI_VERSION_1_0: jint = 0x3001_0000;
/// Positions in the JVMTI function table, which the specification counts from 1.
const FORCE_GARBAGE_COLLECTION: usize = 108;
const DISPOSE_ENVIRONMENT: usize = 127;

type Function = unsafe extern "system" fn(*mut c_void) -> jint;

/// Does nothing on a JVM without the tool interface.
pub fn force_collection() -> Result<()> {
    let vm = JavaVM::singleton()?.get_raw();
    let mut tools = ptr::null_mut();
    // SAFETY: a thread that is not attached gets no environment. Both functions take only the tool environment, and need no
    // capability.
    unsafe {
        if ((**vm).v1_4.GetEnv)(vm, &mut tools, JVMTI_VERSION_1_0) != JNI_OK {
            tracing::debug!("this JVM has no tool interface, so Jynx cannot force a collection");
            return Ok(());
        }
        let table = *tools.cast::<*const Function>();
        for position in [FORCE_GARBAGE_COLLECTION, DISPOSE_ENVIRONMENT] {
            (*table.add(position - 1))(tools);
        }
    }
    Ok(())
}
