//! The native methods of Java's `Natives`, apart from those that need no Python.
//!
//! Each declaration, with its doc comment, is also Java's. A failure inside an operation travels in
//! its reply. Only one that leaves no way to reply is thrown.

#![expect(unsafe_code, reason = "the JVM calls these")]

use std::panic::catch_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicIsize, Ordering};
use std::time::Duration;

use jynx_jvm::{
    Class, Element, EnvUnowned, Exception, JClass, Object, Result, Runnable, StaticMethod,
    UpcallError, native_methods,
};
use jynx_natives::refuse;
use jynx_os::libraries;
use jynx_python::locals::Locals;
use jynx_python::startup::MainThread;
use jynx_python::thread;
use jynx_typemap::FrameError;

use crate::buffers::Job;
use crate::context::Context;
use crate::error::describe_panic;
use crate::gate::Gate;
use crate::global::RUNTIME;
use crate::java::Way;
use crate::server::Operations;
use crate::{exit, startup};

/// Called by the loader, once for each class loader that has a copy of Jynx.
///
/// # Safety
/// `natives` must be Java's `Natives`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jynx_core_register(env: EnvUnowned<'_>, natives: JClass<'_>) -> bool {
    // SAFETY: Java passes only the addresses that the core gave it, and keeps each alive for the
    // call. A frame keeps its context open, and the thread that asks about another's context is the
    // one that closes contexts. It gives up a context or a thread's locals once, after their thread.
    unsafe {
        jynx_jvm::register(
            env,
            natives,
            &[&[NATIVES], &jynx_natives::TABLES[..]].concat(),
        )
    }
}

static GATE: Gate = Gate::new();

/// For each word that goes back to Java. That of a question has a negative low half.
#[inline(always)]
fn leaving(word: u64, thread: Option<usize>) -> i64 {
    if word as i32 >= 0 {
        GATE.leave(thread);
    }
    word.cast_signed()
}

#[cold]
fn cannot_enter(error: std::io::Error) -> Exception {
    Exception::illegal_state(format!("This thread cannot enter Python: {error}"))
}

native_methods!(
    /// Starts CPython unless it runs. Returns null, or why it did not start.
    fn start(executable: String, is_main_thread: bool, bytecode_folder: String) -> Option<String> {
        let main_thread = match is_main_thread {
            true => MainThread::Caller,
            false => MainThread::Own,
        };
        crate::package::keep_bytecode_in(bytecode_folder);
        let started = catch_unwind(|| startup::start(&executable, main_thread));
        started.map_or_else(|panic| Some(describe_panic(&*panic)), |it| it.err())
    }

    /// The path of a loaded library that has made the threads' stacks executable, or null.
    fn executable_stack_library() -> Option<String> {
        libraries::with_executable_stack().map(|path| path.to_string_lossy().into_owned())
    }

    /// Makes this class loader's copy of Jynx known to the core, and returns its number. The core
    /// calls that class's `static long upcall(long)`, sooner if the class is never unloaded.
    fn add_host(answering: Class<'_>, is_permanent: bool) -> Result<i32> {
        let upcall = StaticMethod::find(&answering, "upcall")?;
        Ok(RUNTIME.hosts.add(&RUNTIME, Way::Jni(upcall), is_permanent) as i32)
    }

    fn open_context(host: i32, is_virtual_thread: bool) -> Result<Arc<Context>> {
        let host = RUNTIME.hosts.find(host as u32).ok_or(FrameError::Malformed);
        let context = host.and_then(|host| Context::new(host, is_virtual_thread));
        context.map(Arc::new).map_err(refuse)
    }

    fn close_context(context: Arc<Context>) {
        drop(context);
    }

    /// Runs the request in the span, and writes the reply above it. Returns how often the frame has
    /// moved in the high half, and the reply's end or the mark of a question in the low.
    fn call(context: &Context, code: i64, counts: i64, span: i64) -> Result<i64> {
        let words = [code, counts, span].map(i64::cast_unsigned);
        // Attaching can run finalisers, and their calls into Java must go above the request.
        let _ = context.frame.set_top(span as u32 as usize);
        context.activity.announce();
        let caller = std::ptr::from_ref(context).addr();
        GATE.enter(caller);
        // SAFETY: a context exists only once CPython runs with this server. Java answers each
        // question, and only a call on a spare context, which is never closed, can be abandoned.
        let outcome = unsafe { thread::call::<Operations>(context, words) };
        outcome
            .map(|word| leaving(word, Some(caller)))
            .map_err(cannot_enter)
    }

    /// Goes on with a call that has put a question. Returns as `call` does.
    fn answer(word: i64, threw: bool) -> i64 {
        let answer = match threw {
            true => Err(UpcallError::Threw as u64),
            false => Ok(word),
        };
        // SAFETY: Java answers each question once, on its thread.
        leaving(unsafe { thread::answer(answer) }, None)
    }

    /// Runs the core's job of bringing an array and its copy into step.
    fn sync_array(primitives: Object<'_>, element: i32, job: &Job<'_>) -> Result<()> {
        // SAFETY: Java passes a primitive array, and the number of its own element type.
        job.run(&unsafe { primitives.into_array(Element::numbered(element)) })
    }

    /// Chooses the size of the stacks that Python runs on, or none, unless CPython has started.
    fn set_stack_bytes(bytes: i64) {
        thread::set_stack_bytes(bytes as usize);
    }

    /// Takes back what an ended virtual thread had in Python.
    #[expect(clippy::boxed_local, reason = "the box is what Java gives up")]
    fn orphan_locals(address: Box<Locals>) {
        RUNTIME.orphans.add(*address);
    }

    /// Reads a `Py_ssize_t` without taking the GIL. The caller keeps its object alive.
    fn read_size(address: &AtomicIsize) -> i64 {
        address.load(Ordering::Acquire) as i64
    }

    /// Returns a number that tells the call that is running in Python from others, or 0.
    fn running_call(context: &Context) -> i32 {
        context.activity.running_call() as i32
    }

    /// Whether a call has begun, and has not had the GIL yet.
    fn awaits_gil(context: &Context) -> bool {
        context.activity.awaits_gil()
    }

    /// Each thread's Python frames.
    fn dump_threads() -> String {
        crate::threads::dump()
    }

    /// Raises `KeyboardInterrupt` in that call, if it is still running.
    fn interrupt(context: &Context, call: i32) {
        if let Err(error) = thread::enter(|py| context.activity.interrupt(py, call as u32)) {
            tracing::debug!(%error, "an interrupt could not be passed to Python");
        }
    }

    /// Whether ended threads have left Python objects, which an empty release drops.
    fn has_orphans() -> bool {
        !RUNTIME.orphans.is_empty()
    }

    /// From now on, a thread that ends does not wait for the GIL. False if that was so.
    fn mark_exiting() -> bool {
        exit::mark()
    }

    /// Has the exiting JVM run the action once all shutdown hooks have ended. False if it cannot.
    fn run_after_hooks(action: Runnable<'_>) -> bool {
        action.run_after_hooks()
    }

    /// Runs the JVM's shutdown hooks, for a process that Python will end.
    fn run_shutdown_hooks() -> Result<()> {
        jynx_jvm::run_shutdown_hooks()
    }

    /// Ends the process if native libraries' destructors take longer after the JVM has halted.
    fn limit_destructors(limit_millis: i64) {
        exit::limit_destructors(Duration::from_millis(limit_millis as u64));
    }

    /// Has Python's exit handlers run after the JVM has halted, unless a shutdown hook runs them.
    fn exit_after_jvm(limit_millis: i64) {
        exit::run_after_jvm(Duration::from_millis(limit_millis as u64));
    }

    fn is_free_threaded() -> bool {
        cfg!(Py_GIL_DISABLED)
    }

    /// The oldest event that the core has queued, or null.
    fn next_log_line() -> Option<String> {
        RUNTIME.log.next_line()
    }
);
