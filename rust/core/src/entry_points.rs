//! The native methods of `dev.jynx.internal.wire.Natives`.
//!
//! A failure inside an operation travels in its reply. Only one that leaves no way to reply is
//! thrown through JNI. No panic gets past these functions.

use std::panic::catch_unwind;
use std::ptr;
use std::time::Duration;

use jynx_jvm::{
    Env, NativeMethod, StaticMethod, UpcallError, jboolean, jclass, jint, jlong, jobject,
};
use jynx_python::process::libraries;
use jynx_python::startup::MainThread;
use jynx_python::{layout, thread};
use jynx_typemap::FrameError;

use crate::buffers::natives;
use crate::context::Context;
use crate::error::describe_panic;
use crate::global::RUNTIME;
use crate::wire::Unanswered;
use crate::{activity, memory, server, startup};

macro_rules! native_methods {
    ($($name:literal $signature:literal => $function:path,)+) => {
        [$(NativeMethod { name: $name, signature: $signature, function: $function as *const () },)+]
    };
}

/// Called by the loader, once for each class loader that has a copy of Jynx.
///
/// # Safety
/// `natives` must be a live reference to `dev.jynx.internal.wire.Natives`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jynx_core_register(env: Env, natives: jclass) -> bool {
    let methods = native_methods! {
        c"start" c"(Ljava/lang/String;Z)Ljava/lang/String;" => start,
        c"executableStackLibrary" c"()Ljava/lang/String;" => executable_stack_library,
        c"addHost" c"(Ljava/lang/Class;)I" => add_host,
        c"openContext" c"(IZ)J" => open_context,
        c"closeContext" c"(J)V" => close_context,
        c"view" c"(J)Ljava/nio/ByteBuffer;" => view,
        c"grow" c"(JII)I" => grow,
        c"trim" c"(J)I" => trim,
        c"call" c"(JJJJ)J" => call,
        c"answer" c"(JZ)J" => answer,
        c"throwUnanswered" c"(I)V" => throw_unanswered,
        c"setStackBytes" c"(J)V" => set_stack_bytes,
        c"orphanLocals" c"(J)V" => orphan_locals,
        c"runPinned" c"(Ljava/lang/Runnable;)V" => run_pinned,
        c"copyArray" c"(Ljava/lang/Object;JJ)V" => natives::copy_array,
        c"fillArray" c"(Ljava/lang/Object;IIJJI)I" => natives::fill_array,
        c"showItem" c"(JI)Ljava/lang/String;" => natives::show_item,
        c"syncArray" c"(Ljava/lang/Object;IJ)V" => natives::sync_array,
        c"viewMemory" c"(JI)Ljava/nio/ByteBuffer;" => natives::view_memory,
        c"addressOf" c"(Ljava/nio/Buffer;)J" => natives::address_of,
        c"holdArena" c"(Ljava/nio/Buffer;Z)Z" => natives::hold_arena,
        c"monitor" c"(Ljava/lang/Object;Z)V" => monitor,
        c"readSize" c"(J)J" => read_size,
        c"runningCall" c"(J)I" => running_call,
        c"interrupt" c"(JI)V" => interrupt,
        c"hasOrphans" c"()Z" => has_orphans,
        c"markExiting" c"()Z" => mark_exiting,
        c"runAfterHooks" c"(Ljava/lang/Runnable;)Z" => run_after_hooks,
        c"limitDestructors" c"(J)V" => limit_destructors,
        c"exitAfterJvm" c"(J)V" => exit_after_jvm,
        c"isFreeThreaded" c"()Z" => is_free_threaded,
        c"residentBytes" c"()J" => resident_bytes,
        c"returnFreeMemory" c"()V" => return_free_memory,
        c"forceCollection" c"()V" => force_collection,
        c"nextLogLine" c"()Ljava/lang/String;" => next_log_line,
    };
    // SAFETY: each function below has the signature that is listed for it.
    unsafe { env.register(natives, &methods) }
}

#[cold]
fn throw<T: Default>(env: Env, message: &str) -> T {
    env.throw(c"java/lang/IllegalStateException", message);
    T::default()
}

#[cold]
fn throw_frame_error<T: Default>(env: Env, error: FrameError) -> T {
    let class = match error {
        FrameError::TooLarge => c"dev/jynx/ConversionException",
        FrameError::OutOfMemory => c"java/lang/OutOfMemoryError",
        FrameError::Malformed => c"java/lang/IllegalStateException",
    };
    env.throw(class, &error.to_string());
    T::default()
}

/// Returns null, or why CPython did not start.
unsafe extern "system" fn start(
    env: Env,
    _: jclass,
    executable: jobject,
    is_main: jboolean,
) -> jobject {
    // SAFETY: Java passes a string.
    let executable = unsafe { env.read_string(executable) };
    let main_thread = if is_main {
        MainThread::Caller
    } else {
        MainThread::Own
    };
    let started = catch_unwind(|| startup::start(&executable, main_thread));
    match started.unwrap_or_else(|panic| Err(describe_panic(&*panic))) {
        Ok(()) => ptr::null_mut(),
        Err(reason) => env.new_string(&reason),
    }
}

extern "system" fn executable_stack_library(env: Env, _: jclass) -> jobject {
    libraries::with_executable_stack().map_or(ptr::null_mut(), |path| {
        env.new_string(&path.to_string_lossy())
    })
}

unsafe extern "system" fn add_host(env: Env, _: jclass, answering: jclass) -> jint {
    // SAFETY: Java passes a class, never null.
    let upcall = unsafe { StaticMethod::find(env, answering, c"upcall") };
    upcall.map_or(0, |upcall| RUNTIME.hosts.add(&RUNTIME, upcall) as jint)
}

extern "system" fn open_context(env: Env, _: jclass, host: jint, is_virtual: jboolean) -> jlong {
    let host = RUNTIME.hosts.find(host as u32).ok_or(FrameError::Malformed);
    host.and_then(|host| Context::open(host, is_virtual))
        .unwrap_or_else(|error| throw_frame_error(env, error))
}

unsafe extern "system" fn close_context(_: Env, _: jclass, context: jlong) {
    // SAFETY: Java closes a context once, after its thread has ended.
    unsafe { Context::close(context) }
}

unsafe extern "system" fn view(env: Env, _: jclass, context: jlong) -> jobject {
    // SAFETY: Java's frame keeps its context open, and takes a new view when the memory moves.
    unsafe { env.view(Context::at(context).frame.memory()) }
}

/// Makes room for `extra` bytes above `top`. Returns the frame's count of moves.
unsafe extern "system" fn grow(
    env: Env,
    _: jclass,
    context: jlong,
    top: jint,
    extra: jint,
) -> jint {
    // SAFETY: Java's frame keeps its context open, and its top is above every message in use.
    let frame = unsafe { &Context::at(context).frame };
    let grown = frame
        .set_top(top as usize)
        .and_then(|()| frame.reserve(extra as usize));
    grown.map_or_else(
        |error| throw_frame_error(env, error),
        |()| frame.moves() as jint,
    )
}

/// Returns the frame's count of moves.
unsafe extern "system" fn trim(_: Env, _: jclass, context: jlong) -> jint {
    // SAFETY: Java trims only when its thread's outermost operation has ended.
    unsafe {
        let frame = &Context::at(context).frame;
        frame.trim();
        frame.moves() as jint
    }
}

/// Runs the request in the span, and writes the reply above it. Returns the frame's count of moves,
/// and the reply's end or the mark of a question.
unsafe extern "system" fn call(
    env: Env,
    _: jclass,
    context: jlong,
    code: jlong,
    counts: jlong,
    span: jlong,
) -> jlong {
    let request = [context, code, counts, span].map(jlong::cast_unsigned);
    // SAFETY: Java's frame keeps its context open, and its top is above every message in use. A
    // context exists only once CPython runs, and the server catches panics.
    unsafe {
        // Attaching can run finalisers, and their calls into Java must go above the request.
        let _ = Context::at(context).frame.set_top(span as u32 as usize);
        match thread::call(request) {
            Ok(outcome) => outcome.cast_signed(),
            Err(error) => throw(env, &format!("This thread cannot enter Python: {error}")),
        }
    }
}

/// Goes on with a call that has put a question. Returns as `call` does.
unsafe extern "system" fn answer(_: Env, _: jclass, word: jlong, threw: jboolean) -> jlong {
    let answer = if threw {
        Err(UpcallError::Threw as u64)
    } else {
        Ok(word)
    };
    // SAFETY: Java answers each question once, on its thread.
    unsafe { thread::answer(answer) }.cast_signed()
}

extern "system" fn throw_unanswered(env: Env, _: jclass, reason: jint) {
    match Unanswered::numbered(reason as u8) {
        Some(Unanswered::TooLarge) => throw_frame_error(env, FrameError::TooLarge),
        Some(Unanswered::OutOfMemory) => throw_frame_error(env, FrameError::OutOfMemory),
        Some(Unanswered::Abandoned) => throw(env, server::WHY_ABANDONED),
        _ => throw_frame_error(env, FrameError::Malformed),
    }
}

extern "system" fn set_stack_bytes(_: Env, _: jclass, bytes: jlong) {
    thread::set_stack_bytes(bytes as usize);
}

unsafe extern "system" fn orphan_locals(_: Env, _: jclass, locals: jlong) {
    // SAFETY: Java passes what a virtual thread's call left, once, after that thread has ended.
    unsafe { activity::orphan_locals(&RUNTIME.orphans, locals as usize) }
}

unsafe extern "system" fn run_pinned(env: Env, _: jclass, action: jobject) {
    // SAFETY: Java passes a `Runnable`, never null.
    unsafe { env.run(action) }
}

unsafe extern "system" fn monitor(env: Env, _: jclass, object: jobject, enter: jboolean) {
    // SAFETY: Java passes an object, never null.
    unsafe { env.monitor(object, enter) }
}

unsafe extern "system" fn read_size(_: Env, _: jclass, address: jlong) -> jlong {
    // SAFETY: Java passes a field of an object whose handle it keeps from closing meanwhile.
    unsafe { layout::read_size_field(address as usize) as jlong }
}

unsafe extern "system" fn running_call(_: Env, _: jclass, context: jlong) -> jint {
    // SAFETY: the thread that asks is the one that closes contexts.
    unsafe { Context::at(context) }.activity.running_call() as jint
}

unsafe extern "system" fn interrupt(_: Env, _: jclass, context: jlong, call: jint) {
    // SAFETY: as in `running_call`, and interrupting does not panic.
    let _ = unsafe { thread::enter(|py| Context::at(context).activity.interrupt(py, call as u32)) };
}

extern "system" fn has_orphans(_: Env, _: jclass) -> jboolean {
    !RUNTIME.orphans.is_empty()
}

extern "system" fn mark_exiting(_: Env, _: jclass) -> jboolean {
    jynx_jvm::mark_exiting();
    thread::mark_exiting()
}

unsafe extern "system" fn run_after_hooks(env: Env, _: jclass, action: jobject) -> jboolean {
    // SAFETY: Java passes a `Runnable`.
    unsafe { env.run_after_hooks(action) }
}

extern "system" fn limit_destructors(_: Env, _: jclass, limit_millis: jlong) {
    crate::exit::limit_destructors(Duration::from_millis(limit_millis as u64));
}

extern "system" fn exit_after_jvm(_: Env, _: jclass, limit_millis: jlong) {
    crate::exit::run_after_jvm(Duration::from_millis(limit_millis as u64));
}

extern "system" fn is_free_threaded(_: Env, _: jclass) -> jboolean {
    cfg!(Py_GIL_DISABLED)
}

extern "system" fn resident_bytes(_: Env, _: jclass) -> jlong {
    memory::resident_bytes().unwrap_or(0) as jlong
}

extern "system" fn return_free_memory(_: Env, _: jclass) {
    memory::return_free();
}

extern "system" fn force_collection(env: Env, _: jclass) {
    env.force_collection();
}

extern "system" fn next_log_line(env: Env, _: jclass) -> jobject {
    RUNTIME
        .log
        .next_line()
        .map_or(ptr::null_mut(), |line| env.new_string(&line))
}
