//! The unsafe JNI layer: native methods, their arguments, and upcalls. It knows nothing of Python.
//!
//! It is built on the `jni` crate. The JNI table is called directly only where speed was measured
//! ([`StaticMethod::call`] and [`Array`]), where the heap or the stack may be full (`allocate`),
//! and for what that crate lacks: a daemon attachment, and a monitor's exit in a later call.

mod allocate;
mod arena;
mod array_copy;
mod arrays;
mod collect;
mod convert;
mod declare;
mod exception;
mod invocation;
mod objects;
mod rows;
mod shutdown;
mod upcall;

pub use array_copy::ArrayCopy;
pub use arrays::{Array, Element, Elements};
pub use collect::force_collection;
pub use convert::{DirectBuffer, FromJava, IntoJava, JavaType, share};
pub use declare::{Caller, Native, Register, register, register_on_load};
pub use exception::{Exception, Result};
pub use invocation::create_jvm;
pub use jni::EnvUnowned;
pub use jni::objects::JClass;
#[doc(hidden)]
pub use jni_sys as sys;
pub use objects::{Buffer, Class, Member, Object, Runnable};
pub use rows::Row;
pub use shutdown::run_shutdown_hooks;
pub use upcall::{StaticMethod, UpcallError, mark_exiting};

/// Calls a function of the JNI table.
macro_rules! raw {
    ($env:expr, $function:ident $(, $argument:expr)*) => {
        ((**$env).v1_6.$function)($env $(, $argument)*)
    };
}
use raw;
