//! What one Java thread has for talking to Python.

use std::cell::{Cell, RefCell};
use std::ptr;
use std::sync::Arc;

use jynx_typemap::{Frame, FrameError};

use crate::activity::Activity;
use crate::java::Host;

#[repr(C)]
pub struct Context {
    /// The header, the target and the span of a call into Java, which reads them at this address.
    pub question: Cell<[i64; 3]>,
    /// A virtual thread could move to another carrier if a call returned to it half-way.
    pub is_virtual: bool,
    /// Why the last call has no reply.
    pub unanswered: Cell<FrameError>,
    pub frame: Frame,
    pub host: &'static Host,
    pub activity: Activity,
}

// SAFETY: only the thread that opened a context uses its frame. Others interrupt it or drop it.
unsafe impl Send for Context {}
// SAFETY: as for `Send`.
unsafe impl Sync for Context {}

thread_local! {
    /// The context of the innermost call from Java on this thread.
    static CALLING: Cell<*const Context> = const { Cell::new(ptr::null()) };
    /// The last context used by a thread that Python started.
    static KEPT: RefCell<Option<Arc<Context>>> = const { RefCell::new(None) };
}

impl Context {
    /// Returns the address that Java knows the context by. It owns one reference.
    pub fn open(host: &'static Host, is_virtual: bool) -> Result<i64, FrameError> {
        let context = Arc::new(Self {
            question: Cell::default(),
            is_virtual,
            unanswered: Cell::new(FrameError::Malformed),
            frame: Frame::new()?,
            host,
            activity: Activity::new(is_virtual),
        });
        Ok(Arc::into_raw(context).expose_provenance() as i64)
    }

    /// # Safety
    /// The address must come from [`Context::open`], and stay unclosed while the result is in use.
    #[inline]
    pub unsafe fn at<'a>(address: i64) -> &'a Self {
        // SAFETY: the caller's promise.
        unsafe { &*ptr::with_exposed_provenance(address as usize) }
    }

    /// # Safety
    /// The address must come from [`Context::open`], and Java must not use it again.
    pub unsafe fn close(address: i64) {
        // SAFETY: this takes back the reference that `open` gave out.
        drop(unsafe { Arc::<Self>::from_raw(ptr::with_exposed_provenance(address as usize)) });
    }

    /// Makes this the thread's calling context while `action` runs, and tells it whether this is
    /// the thread's outermost call. `action` must not unwind.
    #[inline(always)]
    pub fn calling<R>(&self, action: impl FnOnce(bool) -> R) -> R {
        let outer = CALLING.replace(self);
        let result = action(outer.is_null());
        CALLING.set(outer);
        result
    }

    /// Whether the innermost call from Java on this thread is this context's.
    #[inline(always)]
    pub fn is_calling(&self) -> bool {
        ptr::eq(CALLING.get(), self)
    }

    /// The host whose call this thread is running, if it is running one.
    pub fn calling_host() -> Option<&'static Host> {
        // SAFETY: `calling` borrows the context for as long as it is set.
        unsafe { CALLING.get().as_ref() }.map(|context| context.host)
    }

    /// Runs `action` with this thread's context for `host`. `open` asks Java for its address.
    #[inline(always)]
    pub fn with<R, E>(
        host: &'static Host,
        open: impl FnOnce() -> Result<i64, E>,
        action: impl FnOnce(&Self) -> Result<R, E>,
    ) -> Result<R, E> {
        let shared;
        // SAFETY: as in `calling_host`.
        let context = match unsafe { CALLING.get().as_ref() } {
            Some(context) if ptr::eq(context.host, host) => context,
            calling => {
                shared = Self::share(host, calling.is_none(), open)?;
                &shared
            }
        };
        action(context)
    }

    /// Under another host's call nothing is kept, as that may be a virtual thread on its carrier.
    fn share<E>(
        host: &'static Host,
        keep: bool,
        open: impl FnOnce() -> Result<i64, E>,
    ) -> Result<Arc<Self>, E> {
        let kept = KEPT.try_with(|kept| kept.borrow().clone()).ok().flatten();
        if let Some(context) = kept.filter(|context| keep && ptr::eq(context.host, host)) {
            return Ok(context);
        }
        let address = ptr::with_exposed_provenance::<Self>(open()? as usize);
        // SAFETY: the Java thread owns a reference until it ends, and this adds another.
        let context = unsafe {
            Arc::increment_strong_count(address);
            Arc::from_raw(address)
        };
        if keep {
            let _ = KEPT.try_with(|kept| kept.replace(Some(context.clone())));
        }
        Ok(context)
    }
}
