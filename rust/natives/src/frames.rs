//! The memory of Java's frames. A context is some words that Java reads and writes, then a frame.

use std::cell::UnsafeCell;

use jynx_jvm::{DirectBuffer, Exception, Result, native_methods};
use jynx_typemap::{Frame, FrameError};

/// The size of those words.
#[doc(alias = "java:ContextLayout")]
pub const SHARED_BYTES: usize = 56;

/// Java's own copy of a context that is in a worker.
#[repr(C)]
struct Twin {
    _shared: UnsafeCell<[u8; SHARED_BYTES]>,
    _frame: Frame,
}

/// Why a call has no reply. It is in the high half of a word whose low half is zero.
#[derive(Clone, Copy)]
pub enum Unanswered {
    TooLarge,
    OutOfMemory,
    Malformed,
    /// A call that another greenlet made earlier had to return first.
    Abandoned,
}

const WHY_ABANDONED: &str = "This call into Python was abandoned: its greenlet switched away, \
    and a call into Java that began earlier had to return. A thread's Java calls must end in the \
    reverse of the order in which they began, so do not switch greenlets inside a Java callback.";

#[cold]
pub fn refuse(error: FrameError) -> Exception {
    let message = error.to_string();
    match error {
        FrameError::TooLarge => Exception::new(c"dev/jynx/ConversionException", message),
        FrameError::OutOfMemory => Exception::out_of_memory(message),
        FrameError::Malformed => Exception::illegal_state(message),
    }
}

native_methods!(
    /// Makes Java's own copy of a context that is in a worker.
    fn open_twin() -> Result<Box<Twin>> {
        Ok(Box::new(Twin {
            _shared: [0; SHARED_BYTES].into(),
            _frame: Frame::new().map_err(refuse)?,
        }))
    }

    fn close_twin(twin: Box<Twin>) {
        drop(twin);
    }

    /// Throws the exception for the reason that a call has given in place of a reply.
    fn throw_unanswered(reason: i32) -> Result<()> {
        let is = |wanted: Unanswered| reason == wanted as i32;
        Err(match () {
            () if is(Unanswered::TooLarge) => refuse(FrameError::TooLarge),
            () if is(Unanswered::OutOfMemory) => refuse(FrameError::OutOfMemory),
            () if is(Unanswered::Abandoned) => Exception::illegal_state(WHY_ABANDONED),
            () => refuse(FrameError::Malformed),
        })
    }

    /// The frame's memory, until it next moves.
    fn view(frame: &Frame) -> DirectBuffer {
        let (base, length) = frame.memory();
        // SAFETY: Java's frame keeps its context open, and takes a new view when the memory moves.
        unsafe { DirectBuffer::new(base, length) }
    }

    /// Makes room above `top`, and returns how often the frame has moved.
    fn grow(frame: &Frame, top: i32, extra: i32) -> Result<i32> {
        frame.set_top(top as usize).map_err(refuse)?;
        frame.reserve(extra as usize).map_err(refuse)?;
        Ok(frame.moves() as i32)
    }

    /// Gives back the memory of large messages, and returns how often the frame has moved.
    fn trim(frame: &Frame) -> i32 {
        frame.trim();
        frame.moves() as i32
    }
);
