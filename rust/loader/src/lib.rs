//! The native half of `dev.jynx.internal.start.Loader`.
//!
//! `System.load` keeps a library's symbols private, but extension modules expect to find
//! CPython's in the global scope. This library opens libpython that way, and then the core, which
//! the JVM never sees as a library and so never unloads.
//!
//! Each class loader has its own copy of this library; [`record`] is what the copies share. Java
//! holds one process-wide lock around every call.

mod java;
mod libraries;
mod record;

use jni_sys::{JNIEnv, jbyteArray, jclass};

use crate::java::Env;

/// `Loader.record()`: what was passed to `openPython` in this process, or null.
///
/// # Safety
/// Only the JVM may call this, as that native method.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn Java_dev_jynx_internal_start_Loader_record(
    env: *mut JNIEnv,
    _class: jclass,
) -> jbyteArray {
    // SAFETY: the JVM passes this thread's environment.
    let env = unsafe { Env::new(env) };
    record::find().map_or(std::ptr::null_mut(), |record| env.new_bytes(record))
}

/// `Loader.openPython(byte[], byte[])`: returns null, or the reason for failing.
///
/// # Safety
/// Only the JVM may call this, as that native method, and with no null argument.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn Java_dev_jynx_internal_start_Loader_openPython(
    env: *mut JNIEnv,
    _class: jclass,
    libpython: jbyteArray,
    record: jbyteArray,
) -> jbyteArray {
    // SAFETY: the JVM passes this thread's environment.
    let env = unsafe { Env::new(env) };
    // SAFETY: both arguments are declared `byte[]` and are not null.
    let (libpython, record) = unsafe { (env.bytes(libpython), env.bytes(record)) };
    env.report(libraries::open_python(&libpython).and_then(|()| record::publish(record)))
}

/// `Loader.registerCore(byte[], Class)`: returns null, or the reason for failing.
///
/// # Safety
/// Only the JVM may call this, as that native method, and with no null argument.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn Java_dev_jynx_internal_start_Loader_registerCore(
    raw_env: *mut JNIEnv,
    _class: jclass,
    core: jbyteArray,
    natives: jclass,
) -> jbyteArray {
    // SAFETY: the JVM passes this thread's environment.
    let env = unsafe { Env::new(raw_env) };
    // SAFETY: the argument is declared `byte[]` and is not null.
    let core = unsafe { env.bytes(core) };
    env.report(libraries::open_core(&core).map(|register| {
        // SAFETY: the core is never unloaded, and both arguments are live for this call.
        // On `false` an exception is pending, and returning to Java throws it.
        unsafe { register(raw_env, natives) };
    }))
}
