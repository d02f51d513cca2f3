//! The one policy for a native method that fails or panics.
//!
//! An exception that is already pending goes on unchanged. Any other failure becomes an exception,
//! and a panic an `IllegalStateException`. The method then returns zero, which Java never sees.

use std::any::Any;
use std::ffi::CStr;
use std::panic::{AssertUnwindSafe, catch_unwind};

use jni::errors::{Error, JniError};

use crate::Caller;

pub type Result<T> = std::result::Result<T, Exception>;

/// What a native method throws. It is one word, so that results fit in registers.
#[derive(Debug, PartialEq, Eq)]
pub struct Exception(Option<Box<(&'static CStr, String)>>);

impl Exception {
    /// `class` is a `Throwable` that has a `(String)` constructor, named with slashes.
    #[cold]
    pub fn new(class: &'static CStr, message: impl Into<String>) -> Self {
        Self(Some(Box::new((class, message.into()))))
    }

    pub fn illegal_state(message: impl Into<String>) -> Self {
        Self::new(c"java/lang/IllegalStateException", message)
    }

    pub fn out_of_memory(message: impl Into<String>) -> Self {
        Self::new(c"java/lang/OutOfMemoryError", message)
    }

    pub(crate) fn null_argument() -> Self {
        let message = "A native method of Jynx's was given null.";
        Self::new(c"java/lang/NullPointerException", message)
    }

    /// The JVM has thrown it already.
    pub(crate) fn pending() -> Self {
        Self(None)
    }

    pub(crate) fn message(&self) -> Option<&str> {
        Some(&self.0.as_ref()?.1)
    }

    #[cold]
    fn from_panic(payload: Box<dyn Any + Send>) -> Self {
        let message = (payload.downcast_ref::<&str>().copied())
            .or(payload.downcast_ref::<String>().map(String::as_str))
            .unwrap_or("no message");
        Self::illegal_state(format!("Jynx panicked, which is a bug in Jynx: {message}"))
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn throw(self, caller: Caller<'_>) {
        if let Some((class, message)) = self.0.as_deref()
            && !caller.with_env(|env| env.exception_check())
        {
            caller.throw_new(class, message);
        }
    }
}

impl From<Error> for Exception {
    #[cold]
    fn from(error: Error) -> Self {
        const NO_METHOD: &CStr = c"java/lang/NoSuchMethodError";
        match error {
            Error::JavaException => Self::pending(),
            Error::JniCall(JniError::NoMemory) => Self::out_of_memory("JNI has no memory left"),
            Error::NoSuchMethod(message) => Self::new(NO_METHOD, message),
            Error::MethodNotFound { name, sig } => Self::new(NO_METHOD, name + &sig),
            other => Self::illegal_state(other.to_string()),
        }
    }
}

#[inline(always)]
fn catch_panic<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| Err(Exception::from_panic(panic)))
}

impl Caller<'_> {
    /// Runs a native method's body under the policy. A body that succeeds pays nothing for it.
    #[doc(hidden)]
    #[inline(always)]
    pub fn run<T: Default>(self, body: impl FnOnce() -> Result<T>) -> T {
        catch_panic(body).unwrap_or_else(|exception| {
            exception.throw(self);
            T::default()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_illegal_state_that_has_its_message() {
        let outcome =
            catch_panic::<()>(|| panic!("index {} is out of range", std::hint::black_box(7)));
        let message = "Jynx panicked, which is a bug in Jynx: index 7 is out of range";
        assert_eq!(outcome, Err(Exception::illegal_state(message)));
    }

    #[test]
    fn javas_own_exception_is_not_replaced() {
        assert_eq!(Exception::from(Error::JavaException), Exception::pending());
    }

    #[test]
    fn a_missing_method_is_the_linkage_error_that_the_jvm_would_throw() {
        let expected = Exception::new(c"java/lang/NoSuchMethodError", "start");
        assert_eq!(
            Exception::from(Error::NoSuchMethod("start".into())),
            expected
        );
    }
}
