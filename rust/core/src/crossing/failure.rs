//! A Python exception for Java: each exception of its chain, with all that a stack trace shows.

use jynx_python::text::code_points;
use pyo3::exceptions::{PyBaseException, PySystemExit};
use pyo3::intern;
use pyo3::types::{PyInt, PyString};
use smallvec::SmallVec;

use crate::error::{ClosedError, ConversionError};
use crate::prelude::*;
use crate::wire::FailureKind;

/// The JVM keeps no more frames of its own traces. `traceback()` has them all.
const MAX_FRAMES: usize = 1024;
/// Java prints a chain by recursion.
const MAX_CHAINED: usize = 256;
/// Frames in the embedded package tell a user nothing.
const OWN_FILES: &[u8] = b"<jynx";

impl<'py> Crossing<'py> {
    pub fn write_failure(&mut self, error: Error) -> Result<()> {
        let mut chain = SmallVec::<[Object<'py>; 4]>::new();
        let mut next = Some(
            PyErr::from(error)
                .into_value(self.py)
                .into_bound(self.py)
                .into_any(),
        );
        while let Some(exception) = next
            && chain.len() < MAX_CHAINED
            && !chain.iter().any(|seen| seen.is(&exception))
        {
            self.write_exception(&exception)?;
            next = cause_of(&exception);
            chain.push(exception);
        }
        Ok(self.frame.put(FailureKind::End as u8)?)
    }

    fn write_exception(&mut self, exception: &Object<'py>) -> Result<()> {
        let py = self.py;
        let kind = if exception.is_exact_instance_of::<ConversionError>() {
            FailureKind::Conversion
        } else if exception.is_exact_instance_of::<ClosedError>() {
            FailureKind::Closed
        } else if exception.is_instance_of::<PySystemExit>() {
            FailureKind::Exit
        } else {
            FailureKind::Raised
        };
        self.frame.put(kind as u8)?;
        self.write(exception, Want::Value)?;
        self.write_text(&exception.get_type().name()?)?;
        let unprintable = |_| intern!(py, "<exception str() failed>").clone();
        self.write_text(&exception.str().unwrap_or_else(unprintable))?;
        self.write_frames(exception)?;
        if kind == FailureKind::Exit {
            self.frame.put(exit_code(exception))?;
        }
        Ok(())
    }

    /// Innermost first, as Java lists them.
    fn write_frames(&mut self, exception: &Object<'py>) -> Result<()> {
        let py = self.py;
        let mut frames = SmallVec::<[_; 8]>::new();
        let mut entry = jynx_python::exception::traceback(exception.cast()?);
        while !entry.is_none() {
            let code = entry
                .getattr(intern!(py, "tb_frame"))?
                .getattr(intern!(py, "f_code"))?;
            let file = code
                .getattr(intern!(py, "co_filename"))?
                .cast_into::<PyString>()?;
            if !code_points(&file)?.as_bytes().starts_with(OWN_FILES) {
                let function = code
                    .getattr(intern!(py, "co_name"))?
                    .cast_into::<PyString>()?;
                let line = entry
                    .getattr(intern!(py, "tb_lineno"))?
                    .extract()
                    .unwrap_or(-1_i32);
                frames.push((function, file, line));
            }
            entry = entry.getattr(intern!(py, "tb_next"))?;
        }
        self.frame.put(frames.len().min(MAX_FRAMES) as u32)?;
        for (function, file, line) in frames.iter().rev().take(MAX_FRAMES) {
            self.write_text(function)?;
            self.write_text(file)?;
            self.frame.put(*line)?;
        }
        Ok(())
    }
}

fn cause_of<'py>(exception: &Object<'py>) -> Option<Object<'py>> {
    let py = exception.py();
    let suppressed = exception
        .getattr(intern!(py, "__suppress_context__"))
        .ok()?;
    let chained = |name| {
        exception
            .getattr(name)
            .ok()
            .filter(Bound::is_instance_of::<PyBaseException>)
    };
    let context =
        || chained(intern!(py, "__context__")).filter(|_| suppressed.extract().ok() == Some(false));
    chained(intern!(py, "__cause__")).or_else(context)
}

/// What `python` would exit with.
fn exit_code(exit: &Object<'_>) -> i32 {
    match exit.getattr(intern!(exit.py(), "code")) {
        Ok(code) if code.is_none() => 0,
        Ok(code) if code.is_instance_of::<PyInt>() => code.extract().unwrap_or(-1),
        _ => 1,
    }
}
