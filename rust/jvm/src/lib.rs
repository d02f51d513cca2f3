//! The unsafe JNI layer: attachment, references and upcalls. It knows nothing of Python.

mod arena;
mod arrays;
mod collect;
mod env;
mod monitor;
mod rows;
mod shutdown;
mod upcall;

pub use arrays::Element;
pub use env::{Env, NativeMethod};
pub use jni_sys::{jboolean, jclass, jint, jlong, jobject};
pub use rows::Row;
pub use upcall::{StaticMethod, UpcallError, mark_exiting};

/// Calls a function of the JNI table.
macro_rules! jni {
    ($env:expr, $function:ident $(, $argument:expr)*) => {
        ((**$env).v1_6.$function)($env $(, $argument)*)
    };
}
use jni;
