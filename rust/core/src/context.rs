//! What one Java thread has for talking to Python.

#![expect(unsafe_code, reason = "Java keeps a context open while it calls")]

use std::cell::{Cell, RefCell};
use std::mem::{ManuallyDrop, offset_of};
use std::ptr;
use std::sync::Arc;

use jynx_python::locals::Locals;
use jynx_typemap::{Frame, FrameError};

use crate::activity::Activity;
use crate::java::Host;
use crate::wire;

/// The words that Java reads and writes at a context's address.
#[derive(Default)]
#[repr(C)]
pub struct Shared {
    /// The header, the target and the span of a call into Java.
    pub question: Cell<[i64; 3]>,
    /// The namespace whose code makes that call, on a thread that Python started.
    pub namespace: Cell<i64>,
    /// What a virtual thread has in Python. Between its calls Java keeps the address, and owns it.
    pub locals: ManuallyDrop<Cell<Option<Box<Locals>>>>,
    /// Java's number for a [spare](crate::java::Spares) context, and zero for any other.
    pub spare: Cell<i64>,
    /// A spare's count of moves, for which the word of its question has no room.
    pub moves: Cell<i64>,
}

const _: () = assert!(
    offset_of!(Context, shared) == 0
        && offset_of!(Shared, question) == wire::QUESTION_AT
        && offset_of!(Shared, namespace) == wire::NAMESPACE_AT
        && offset_of!(Shared, locals) == wire::LOCALS_AT
        && offset_of!(Shared, spare) == wire::SPARE_AT
        && offset_of!(Shared, moves) == wire::MOVES_AT
        && offset_of!(Context, frame) == jynx_natives::SHARED_BYTES
);

#[repr(C)]
pub struct Context {
    pub shared: Shared,
    pub frame: Frame,
    /// A virtual thread could move to another carrier if a call returned to it half-way.
    pub is_virtual: bool,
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
    static KEPT: Kept = const { Kept(RefCell::new(None)) };
    /// The kept context, if its host is never unloaded. Using it counts no reference.
    static PERMANENT: Cell<*const Context> = const { Cell::new(ptr::null()) };
}

/// The last context used by a thread that Python started.
struct Kept(RefCell<Option<Arc<Context>>>);

impl Kept {
    fn set(&self, context: Option<Arc<Context>>) {
        let permanent = context.as_ref().filter(|it| it.host.is_permanent);
        PERMANENT.set(permanent.map_or(ptr::null(), Arc::as_ptr));
        self.0.replace(context);
    }
}

impl Drop for Kept {
    fn drop(&mut self) {
        self.set(None);
    }
}

impl Context {
    pub fn new(host: &'static Host, is_virtual: bool) -> Result<Self, FrameError> {
        Ok(Self {
            shared: Shared::default(),
            is_virtual,
            frame: Frame::new()?,
            host,
            activity: Activity::new(),
        })
    }

    pub fn is_spare(&self) -> bool {
        self.shared.spare.get() != 0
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

    /// As [`Context::calling`], for a call that greenlets may leave behind. `action` is given the
    /// context that Python's own thread keeps, if this is that thread's outermost call. It gives
    /// nothing if the call was abandoned, and other calls have then taken this one's place.
    pub fn calling_in_greenlet<R>(
        &self,
        action: impl FnOnce(Option<&Self>) -> Option<R>,
    ) -> Option<R> {
        let outer = CALLING.replace(self);
        let kept = outer.is_null().then(Self::kept).flatten();
        action(kept.as_deref()).inspect(|_| CALLING.set(outer))
    }

    /// The context of the innermost call from Java on this thread, if there is one.
    #[inline(always)]
    fn of_caller<'a>() -> Option<&'a Self> {
        // SAFETY: Java keeps a context open while its call runs, and a spare one for good.
        unsafe { CALLING.get().as_ref() }
    }

    /// Whether the call that this thread is running is that host's, and can be returned to.
    #[inline(always)]
    pub fn can_return_to(host: &Host) -> bool {
        Self::of_caller().is_some_and(|caller| ptr::eq(caller.host, host) && !caller.is_virtual)
    }

    pub fn with_caller<R>(action: impl FnOnce(&Self) -> R) -> Option<R> {
        Self::of_caller().map(action)
    }

    /// The host whose call this thread is running, if it is running one.
    pub fn calling_host() -> Option<&'static Host> {
        Self::of_caller().map(|context| context.host)
    }

    fn kept() -> Option<Arc<Self>> {
        KEPT.try_with(|kept| kept.0.borrow().clone()).ok().flatten()
    }

    /// Runs `action` with this thread's context for `host`. `open` asks Java for it.
    #[inline(always)]
    pub fn with<R, E>(
        host: &'static Host,
        open: impl FnOnce() -> Result<Arc<Self>, E>,
        action: impl FnOnce(&Self) -> Result<R, E>,
    ) -> Result<R, E> {
        let shared;
        // SAFETY: `Kept` holds a reference. If that is replaced meanwhile, Java's own lasts while this
        // thread runs.
        let context = match Self::of_caller().or_else(|| unsafe { PERMANENT.get().as_ref() }) {
            Some(context) if ptr::eq(context.host, host) => context,
            _ => {
                shared = Self::share(host, Self::of_caller().is_none(), open)?;
                &shared
            }
        };
        action(context)
    }

    /// Under another host's call nothing is kept, as that may be a virtual thread on its carrier.
    fn share<E>(
        host: &'static Host,
        keep: bool,
        open: impl FnOnce() -> Result<Arc<Self>, E>,
    ) -> Result<Arc<Self>, E> {
        if let Some(context) = Self::kept().filter(|context| keep && ptr::eq(context.host, host)) {
            return Ok(context);
        }
        let context = open()?;
        if keep {
            let _ = KEPT.try_with(|kept| kept.set(Some(context.clone())));
        }
        Ok(context)
    }
}
