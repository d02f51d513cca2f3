//! Serves Java's calls on the threads that make them.
//!
//! A call's word has the frame's count of moves in its high half, and the reply's end in its low.

use jynx_natives::Unanswered;
use jynx_python::thread::{self, Turn, Words};
use jynx_typemap::{FrameError, split_trailer};
use pyo3::Python;

use crate::context::Context;
use crate::ops::{self, Request};
use crate::process;
use crate::wire::UNANSWERED;

pub struct Operations;

impl thread::Server for Operations {
    type Context = Context;

    const ABANDONED: u64 = unanswered(Unanswered::Abandoned);

    #[inline(always)]
    fn serve(py: Python<'_>, context: &Context, words: Words) -> u64 {
        let request = unpack(words);
        let served = context.calling(
            #[inline(always)]
            |outermost| {
                context.record(
                    py,
                    outermost,
                    #[inline(always)]
                    || ops::serve(py, context, &request),
                )
            },
        );
        process::end_if_child(py);
        word_for(context, served)
    }

    fn serve_nested(py: Python<'_>, context: &Context, words: Words, turn: &Turn) -> u64 {
        if !context.is_spare() {
            return Self::serve(py, context, words);
        }
        let request = unpack(words);
        (context.calling_in_greenlet(|own| serve_apart(py, context, own, &request, turn)))
            .map_or(Self::ABANDONED, |served| word_for(context, served))
    }
}

#[inline(always)]
fn unpack([code, counts, span]: Words) -> Request {
    let halves = |word: u64| ((word >> 32) as usize, word as u32 as usize);
    let ((operands, keywords), (start, end)) = (halves(counts), halves(span));
    Request {
        code: code as u32,
        scope: (code >> 32) as u32,
        operands,
        keywords,
        message: start..end,
    }
}

const fn unanswered(reason: Unanswered) -> u64 {
    (reason as u64) << 32 | UNANSWERED as u64
}

#[inline(always)]
pub fn word_for(context: &Context, served: Result<(), FrameError>) -> u64 {
    match served {
        Ok(()) => u64::from(context.frame.moves()) << 32 | context.frame.top() as u64,
        Err(FrameError::TooLarge) => unanswered(Unanswered::TooLarge),
        Err(FrameError::OutOfMemory) => unanswered(Unanswered::OutOfMemory),
        Err(FrameError::Malformed) => unanswered(Unanswered::Malformed),
    }
}

/// Serves a call on a copy of the frame, because Java goes on using the frame if the call is
/// abandoned. It then gives nothing. `own` is the context that watches for interrupts.
fn serve_apart(
    py: Python<'_>,
    spare: &Context,
    own: Option<&Context>,
    request: &Request,
    turn: &Turn,
) -> Option<Result<(), FrameError>> {
    let end = request.message.end;
    let served = Context::new(spare.host, false).and_then(|copy| {
        copy.frame.put_bytes(&spare.frame.receive(0, end)?)?;
        let serve = || ops::serve(py, &copy, request);
        own.unwrap_or(spare).record(py, own.is_some(), serve)?;
        Ok(copy)
    });
    process::end_if_child(py);
    let has_turn = turn.take(py);
    let delivered = served.and_then(|copy| {
        let reply = copy.frame.receive(end, copy.frame.top())?;
        // A call that has its turn is the frame's topmost.
        let deliver = || {
            spare
                .frame
                .set_top(end)
                .and_then(|()| spare.frame.put_bytes(&reply))
        };
        let delivered = has_turn.then(deliver);
        if delivered != Some(Ok(())) {
            spare.host.take_back(py, split_trailer(&reply)?.1);
        }
        delivered.unwrap_or(Ok(()))
    });
    // Taking a reply back can run finalisers.
    turn.take(py).then_some(delivered)
}
