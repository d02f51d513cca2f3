//! The core's one error type: a Python exception, boxed so that results fit in registers.

use std::any::Any;

use jynx_typemap::FrameError;
use pyo3::exceptions::{PyMemoryError, PySystemError, PyValueError};
use pyo3::{CastError, CastIntoError, PyErr, create_exception};

create_exception!(
    jynx,
    ConversionError,
    PyValueError,
    "A value cannot cross exactly."
);
create_exception!(
    jynx,
    ClosedError,
    PyValueError,
    "Java used a handle that it has closed."
);

pub struct Error(Box<PyErr>);

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// Reaches Java as a `ConversionException`.
    #[cold]
    pub fn conversion(message: impl Into<String>) -> Self {
        ConversionError::new_err(message.into()).into()
    }

    pub fn is_conversion(&self, py: pyo3::Python<'_>) -> bool {
        self.0.is_instance_of::<ConversionError>(py)
    }

    #[cold]
    pub fn closed() -> Self {
        ClosedError::new_err("This PyObject is closed.").into()
    }

    #[cold]
    pub fn malformed() -> Self {
        FrameError::Malformed.into()
    }

    #[cold]
    pub fn from_panic(payload: &(dyn Any + Send)) -> Self {
        PySystemError::new_err(describe_panic(payload)).into()
    }
}

pub fn describe_panic(payload: &(dyn Any + Send)) -> String {
    format!(
        "Jynx panicked, which is a bug in Jynx: {}",
        jynx_typemap::panic_message(payload)
    )
}

impl From<PyErr> for Error {
    #[cold]
    fn from(error: PyErr) -> Self {
        Self(Box::new(error))
    }
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        *error.0
    }
}

impl From<FrameError> for Error {
    #[cold]
    fn from(error: FrameError) -> Self {
        match error {
            FrameError::TooLarge => Self::conversion(error.to_string()),
            FrameError::OutOfMemory => PyMemoryError::new_err(error.to_string()).into(),
            FrameError::Malformed => PySystemError::new_err(error.to_string()).into(),
        }
    }
}

impl From<CastError<'_, '_>> for Error {
    #[cold]
    fn from(error: CastError<'_, '_>) -> Self {
        PyErr::from(error).into()
    }
}

impl From<CastIntoError<'_>> for Error {
    #[cold]
    fn from(error: CastIntoError<'_>) -> Self {
        PyErr::from(error).into()
    }
}
