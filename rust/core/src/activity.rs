//! What a Java thread is doing in Python, and what it leaves there when it ends.

use std::mem;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use jynx_python::locals::Locals;
use jynx_python::{Locked, thread};
use pyo3::intern;
use pyo3::prelude::*;

use crate::package;
use crate::runtime::RUNTIME;

struct Call {
    thread: u64,
    interrupted: bool,
}

pub struct Activity {
    /// Counts each start and each end of an outermost call, so it is odd while one runs.
    serial: AtomicU32,
    call: Locked<Call>,
    /// A virtual thread's share of a thread state, between its calls.
    locals: Option<Mutex<Locals>>,
}

impl Activity {
    /// Called on the thread itself.
    pub fn new(is_virtual: bool) -> Self {
        let locals = is_virtual.then(Default::default);
        Self {
            serial: AtomicU32::new(0),
            call: Locked::new(Call {
                thread: thread::ident(),
                interrupted: false,
            }),
            locals,
        }
    }

    /// Runs a call from Java. `action` must not unwind.
    #[inline(always)]
    pub fn record<R>(&self, py: Python<'_>, outermost: bool, action: impl FnOnce() -> R) -> R {
        if outermost {
            if let Some(locals) = &self.locals {
                self.swap_locals(py, locals, Locals::enter);
            }
            self.advance();
        }
        let result = action();
        if outermost {
            if self.end(py) {
                thread::discard_interrupt(py);
            }
            if let Some(locals) = &self.locals {
                self.swap_locals(py, locals, Locals::leave);
            }
        }
        result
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

    /// A virtual thread may be on another carrier each time.
    #[inline(never)]
    fn swap_locals(
        &self,
        py: Python<'_>,
        locals: &Mutex<Locals>,
        swap: fn(&mut Locals, Python<'_>) -> PyResult<()>,
    ) {
        self.call.with(py, |call| call.thread = thread::ident());
        if let Err(error) = swap(&mut lock(locals), py) {
            tracing::error!(%error, "a virtual thread could not keep its Python thread-locals");
        }
    }

    /// Zero if no call is running.
    pub fn running_call(&self) -> u32 {
        let serial = self.serial.load(Ordering::Relaxed);
        serial * (serial % 2)
    }

    pub fn interrupt(&self, py: Python<'_>, serial: u32) {
        self.call.with(py, |call| {
            if serial != 0 && self.running_call() == serial {
                call.interrupted = true;
                thread::interrupt(py, call.thread);
            }
        });
    }
}

impl Drop for Activity {
    fn drop(&mut self) {
        if let Some(locals) = &self.locals {
            lock(&RUNTIME.orphans).push(mem::take(&mut lock(locals)));
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs as a platform thread ends. It has left the JVM by then, so no finaliser may run on it.
pub fn end_thread(py: Python<'_>) {
    if let Ok(locals) = Locals::take(py) {
        lock(&RUNTIME.orphans).push(locals);
    }
    // `threading` lists a foreign thread that asks for `current_thread()`, and never unlists it.
    if cfg!(not(Py_3_13))
        && let Ok(Some(threading)) = package::modules(py).get_item(intern!(py, "threading"))
        && let Ok(active) = threading.getattr(intern!(py, "_active"))
    {
        let _ = active.del_item(thread::ident());
    }
}

pub fn has_orphans() -> bool {
    !lock(&RUNTIME.orphans).is_empty()
}

pub fn drop_orphans(_attached: Python<'_>) {
    let orphans = mem::take(&mut *lock(&RUNTIME.orphans));
    drop(orphans);
}
