//! The native half of `dev.jynx.internal.start.Loader`.
//!
//! `System.load` keeps a library's symbols private, but extension modules expect to find
//! CPython's in the global scope. This library opens libpython that way, and then the core, which
//! the JVM never sees as a library and so never unloads.
//!
//! Each class loader has its own copy of this library; [`record`](mod@record) is what the copies
//! share. Java holds one process-wide lock around every call. Paths and reasons travel as bytes,
//! because JNI's modified UTF-8 is not the file system's encoding.

mod record;

use std::ffi::{CStr, c_void};
use std::mem;
use std::path::Path;
use std::ptr::NonNull;

use jynx_jvm::{Class, EnvUnowned, JClass, Register, Result, native_methods, sys};
use jynx_os::libraries::{self, Library};
use jynx_os::text::decode_path;

const JAVA_CLASS: &CStr = c"dev/jynx/internal/start/LoaderNatives";

/// # Safety
/// Only the JVM may call this.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn JNI_OnLoad(vm: *mut sys::JavaVM, _: *mut c_void) -> sys::jint {
    // SAFETY: the caller's promise. No method takes an address.
    unsafe { jynx_jvm::register_on_load(vm, JAVA_CLASS, NATIVES) }
}

native_methods!(
    /// What was passed to `openPython` in this process, or null.
    fn record() -> Option<Vec<u8>> {
        record::find().map(Vec::from)
    }

    /// Opens libpython and publishes the record. Returns null, or the reason for failing.
    fn open_python(libpython: Vec<u8>, record: Vec<u8>) -> Option<Vec<u8>> {
        // SAFETY: Java passes the library of the Python that the application chose.
        let opened = unsafe { libraries::open_python(&decode_path(libpython)) };
        let outcome = opened.and_then(|()| record::publish(record));
        outcome.err().map(String::into_bytes)
    }

    /// Binds those native methods of `natives` that need no Python, which is all that workers need.
    fn register_without_python(natives: Class<'_>) -> Result<()> {
        unsafe extern "C" fn register(env: EnvUnowned<'_>, natives: JClass<'_>) -> bool {
            // SAFETY: Java passes only addresses that it vouches for, as each method asks.
            unsafe { jynx_jvm::register(env, natives, &jynx_natives::TABLES) }
        }
        // SAFETY: Java passes the class of those methods, whose class loader keeps this library.
        unsafe { natives.register_with(register) }
    }

    /// Has the core bind the native methods of `natives`. Returns null, or the reason for failing.
    fn register_core(core: Vec<u8>, natives: Class<'_>) -> Result<Option<Vec<u8>>> {
        match open_core(&decode_path(core)) {
            // SAFETY: the core is never unloaded, and Java passes the class of its methods.
            Ok(register) => unsafe { natives.register_with(register) }.map(|()| None),
            Err(reason) => Ok(Some(reason.into_bytes())),
        }
    }
);

fn open_core(path: &Path) -> std::result::Result<Register, String> {
    // SAFETY: Java passes Jynx's own library, whose initialisers ask nothing of the caller.
    let core = unsafe { Library::open(path) }?;
    let symbol = core.symbol(c"jynx_core_register");
    let symbol = symbol.ok_or("it has no symbol jynx_core_register")?;
    // SAFETY: the core defines the symbol with this signature.
    Ok(unsafe { mem::transmute::<NonNull<c_void>, Register>(symbol) })
}
