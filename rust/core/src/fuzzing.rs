//! The way in for `tests/fuzz`. Only `cargo fuzz` compiles it.

#![expect(unsafe_code, reason = "the fuzzer calls this")]

use jynx_jvm::StaticMethod;
use jynx_python::startup::MainThread;
use jynx_python::thread;
use jynx_typemap::{Form, Tag, split_trailer};
use once_cell::sync::OnceCell;

use crate::context::Context;
use crate::global::RUNTIME;
use crate::ops::{self, Request};
use crate::prelude::*;
use crate::wire::Op;

/// Moves every item of every list, so that write-back runs too.
const CALLEE: &std::ffi::CStr =
    c"lambda *values: [value.reverse() if type(value) is list else value for value in values][-1]";

/// The first byte is a count of arguments, and the rest is their message. Whatever they are, the
/// core must reply, with no panic.
///
/// # Safety
/// libpython must be loaded, and the pointer and the length must be a slice's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jynx_fuzz_decoder(input: *const u8, length: usize) {
    static STARTED: OnceCell<()> = OnceCell::new();
    STARTED.get_or_init(|| {
        std::panic::set_hook(Box::new(|panic| {
            eprintln!("{panic}");
            std::process::abort();
        }));
        crate::startup::start(
            &std::env::var("JYNX_PYTHON").expect("JYNX_PYTHON"),
            MainThread::Own,
        )
        .expect("CPython");
        RUNTIME.hosts.add(
            &RUNTIME,
            crate::java::Way::Jni(StaticMethod::without_jvm()),
            true,
        );
    });
    // SAFETY: the caller's promise.
    if let [count, message @ ..] = unsafe { std::slice::from_raw_parts(input, length) } {
        let decode = |py: Python<'_>| assert!(decode(py, usize::from(count % 8), message).is_ok());
        // SAFETY: CPython runs, and a panic aborts.
        unsafe { thread::enter(decode) }.expect("a thread state");
    }
}

fn decode(py: Python<'_>, arguments: usize, message: &[u8]) -> Result<()> {
    static FUNCTION: pyo3::sync::PyOnceLock<u64> = pyo3::sync::PyOnceLock::new();
    let function = FUNCTION.get_or_try_init(py, || -> Result<u64> {
        let function = py.eval(CALLEE, None, None)?;
        Ok(RUNTIME.handles.insert(&function))
    })?;
    // Nobody would answer a question that was returned, and a virtual thread's never are.
    let context = &Context::new(RUNTIME.hosts.get(0)?, true)?;
    let frame = &context.frame;
    frame.put(Tag::new(0, Form::Peer).to_bits())?;
    frame.put(*function)?;
    frame.put_bytes(message)?;
    frame.put(0_u32)?;

    let request = Request {
        code: Op::Call as u32,
        scope: crate::links::KEPT,
        operands: 1 + arguments,
        keywords: 0,
        message: 0..frame.top(),
    };
    (context.calling(|_| ops::serve(py, context, &request))).map_err(|_| Error::malformed())?;
    let end = frame.top();
    let reply = frame.receive(request.message.end, end)?;
    let (_, mut handed) = split_trailer(&reply)?;
    while let Ok(handle) = handed.get() {
        RUNTIME.handles.remove(py, handle);
    }
    Ok(())
}
