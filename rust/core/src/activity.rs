//! What a Java thread is doing in Python, and what it leaves there when it ends.

use std::cell::Cell;
use std::mem;
use std::sync::atomic::{AtomicU32, Ordering};

use jynx_python::locals::Locals;
use jynx_python::{Locked, thread};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use crate::context::Context;
use crate::modules;
use crate::orphans::Orphans;

struct Call {
    thread: u64,
    interrupted: bool,
}

pub struct Activity {
    /// Counts each start and each end of an outermost call, so it is odd while one runs.
    serial: AtomicU32,
    /// What the serial becomes when the last call that Java has made begins.
    announced: AtomicU32,
    call: Locked<Call>,
    /// A virtual thread's share of a thread state, during its call.
    locals: Cell<Option<Box<Locals>>>,
    /// Whether Java keeps the address of those locals, so that they must stay.
    are_locals_kept: Cell<bool>,
}

impl Context {
    /// Runs a call from Java. `action` must not unwind.
    #[inline(always)]
    pub fn record<R>(&self, py: Python<'_>, outermost: bool, action: impl FnOnce() -> R) -> R {
        if outermost {
            if self.is_virtual {
                self.bring_locals(py);
            }
            self.activity.advance();
        }
        let result = action();
        if outermost {
            if self.activity.end(py) {
                thread::discard_interrupt(py);
            }
            if self.is_virtual {
                self.take_locals_away(py);
            }
        }
        result
    }

    /// A virtual thread may be on another carrier, and have another context, each time.
    #[inline(never)]
    fn bring_locals(&self, py: Python<'_>) {
        (self.activity.call).with(py, |call| call.thread = thread::ident());
        let kept = self.shared.locals.take();
        self.activity.are_locals_kept.set(kept.is_some());
        let mut locals = kept.unwrap_or_default();
        report(locals.enter(py));
        self.activity.locals.set(Some(locals));
    }

    /// Most threads set nothing, and Java then has nothing to keep for them.
    #[inline(never)]
    fn take_locals_away(&self, py: Python<'_>) {
        if let Some(mut locals) = self.activity.locals.take() {
            report(locals.leave(py));
            if self.activity.are_locals_kept.get() || !locals.is_empty(py) {
                self.shared.locals.set(Some(locals));
            }
        }
    }
}

fn report(outcome: PyResult<()>) {
    if let Err(error) = outcome {
        tracing::error!(%error, "a virtual thread could not keep its Python thread-locals");
    }
}

impl Activity {
    /// Called on the thread itself.
    pub fn new() -> Self {
        Self {
            serial: AtomicU32::new(0),
            announced: AtomicU32::new(0),
            call: Locked::new(Call {
                thread: thread::ident(),
                interrupted: false,
            }),
            locals: Cell::new(None),
            are_locals_kept: Cell::new(false),
        }
    }

    #[inline(always)]
    fn advance(&self) {
        let next = self.serial.load(Ordering::Relaxed).wrapping_add(1);
        self.serial.store(next, Ordering::Relaxed);
    }

    /// Returns whether the call was interrupted. No interrupt can come after this.
    #[inline(always)]
    fn end(&self, py: Python<'_>) -> bool {
        self.call.with(py, |call| {
            self.advance();
            mem::take(&mut call.interrupted)
        })
    }

    /// Called before the thread asks for the GIL.
    #[inline(always)]
    pub fn announce(&self) {
        let next = self.serial.load(Ordering::Relaxed).wrapping_add(1);
        self.announced.store(next, Ordering::Relaxed);
    }

    pub fn awaits_gil(&self) -> bool {
        let next = self.serial.load(Ordering::Relaxed).wrapping_add(1);
        next % 2 == 1 && self.announced.load(Ordering::Relaxed) == next
    }

    /// Zero if no call is running.
    pub fn running_call(&self) -> u32 {
        let serial = self.serial.load(Ordering::Relaxed);
        serial * (serial % 2)
    }

    pub fn interrupt(&self, py: Python<'_>, serial: u32) {
        static CLASS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let class = (CLASS
            .import(py, "jynx._interrupt", "KeyboardInterrupt")
            .cloned())
        .unwrap_or_else(|_| py.get_type::<PyKeyboardInterrupt>().into_any());
        self.call.with(py, |call| {
            if serial != 0 && self.running_call() == serial {
                call.interrupted = true;
                thread::interrupt(call.thread, &class);
            }
        });
    }
}

/// Runs as a platform thread ends. It has left the JVM by then, so no finaliser may run on it.
pub fn end_thread(py: Python<'_>, orphans: &Orphans) {
    crate::threads::forget_this_thread();
    if let Ok(locals) = Locals::take(py) {
        orphans.add(locals);
    }
    // `threading` unlists a foreign thread only with its locals, or never before 3.13. A new thread
    // with the same id would pass for this one meanwhile.
    if let Ok(Some(threading)) = modules::loaded(py).get_item(intern!(py, "threading"))
        && let Ok(active) = threading.getattr(intern!(py, "_active"))
    {
        let _ = active.del_item(thread::ident());
    }
}
