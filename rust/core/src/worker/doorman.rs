//! The thread that hears the JVM's commands. It never waits for the GIL, so it acts whatever Python
//! is doing, and it ends the process when the JVM is gone.

#![expect(unsafe_code, reason = "a listed thread is running")]

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};
use std::time::Duration;

use jynx_lanes::Memory;
use jynx_os::worker;
use pyo3::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::protocol::{COMMAND_BYTES, Command, MAIN_LANE, Notice};
use super::{line, notices};
use crate::context::Context;
use crate::exit;
use crate::java::Host;

/// For Python's exit handlers, when the JVM has ended without closing the worker.
const LAST_MOMENT: Duration = Duration::from_secs(1);
/// Python has a stack of its own. This one holds what lies between nested calls.
const LANE_STACK_BYTES: usize = 8 << 20;

/// What other threads know of one that has a lane.
#[derive(Clone)]
pub struct Post {
    pub thread: Thread,
    pub ident: u64,
    pub context: Arc<Context>,
    pub memory: Memory,
}

type Posts = FxHashMap<u32, Post>;

/// A thread takes itself off before it ends.
static POSTS: Mutex<Posts> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));

/// The main thread's call that a signal is on its way to, or zero.
static SIGNALLED_CALL: AtomicU32 = AtomicU32::new(0);

/// Without a GIL, the report of an abort shows only the thread that was signalled.
static LOOP_THREAD: Mutex<Option<u64>> = Mutex::new(None);

/// The event loop's thread calls this as it begins, and before it ends.
#[pyfunction]
pub fn mark_loop_thread(is_running: bool) {
    if super::is_one() && !jynx_os::fork::is_child() {
        *LOOP_THREAD.lock().unwrap_or_else(PoisonError::into_inner) =
            is_running.then(jynx_os::thread::ident);
    }
}

pub fn posts() -> MutexGuard<'static, Posts> {
    POSTS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let builder = thread::Builder::new().name(name.into());
    builder.stack_size(LANE_STACK_BYTES).spawn(work).map(drop)
}

pub fn start(host: &'static Host, commands: File) -> io::Result<()> {
    spawn("jynx-doorman", move || {
        let (mut commands, mut bytes) = (BufReader::new(commands), [0; COMMAND_BYTES]);
        while commands.read_exact(&mut bytes).is_ok() {
            let all = u128::from_be_bytes(bytes);
            if let Some(command) = Command::numbered((all >> 96) as u8) {
                obey(host, command, (all >> 64) as u32, all as u64);
            }
        }
        jynx_python::thread::mark_host_gone();
        quit(LAST_MOMENT);
    })
}

fn obey(host: &'static Host, command: Command, lane: u32, word: u64) {
    let refuse = move |error: io::Error| {
        notices::send(Notice::Refusal, lane, [0; 2], &error.to_string());
    };
    match command {
        Command::Ring => _ = posts().get(&lane).inspect(|post| post.thread.unpark()),
        Command::Open => {
            let serve = move || line::serve_here(host, lane, word != 0).unwrap_or_else(refuse);
            spawn("jynx-lane", serve).unwrap_or_else(refuse);
        }
        Command::Interrupt => {
            if let Some(post) = posts().get(&lane).cloned() {
                // Without a thread to spare, a deadline still ends the process.
                let _ = spawn("jynx-interrupt", move || {
                    interrupt(&post, lane, word as u32)
                });
            }
        }
        Command::Abort => {
            let posts = posts();
            let loop_thread = LOOP_THREAD.lock().unwrap_or_else(PoisonError::into_inner);
            let post = posts.get(&lane).or(posts.get(&MAIN_LANE));
            let ident = (loop_thread.filter(|_| word == 1)).or(post.map(|it| it.ident));
            // SAFETY: the locks keep a listed thread from ending, and this one is running too.
            unsafe { worker::abort(ident.unwrap_or_else(jynx_os::thread::ident)) };
        }
        Command::Dump => {
            _ = spawn("jynx-dump", move || {
                notices::send_long(Notice::Dump, word, &crate::threads::dump())
            })
        }
        Command::Orphan => line::orphan_locals(host, word),
        Command::Quit => {
            // The handlers may call Java, for which this thread must go on ringing.
            if spawn("jynx-exit", move || quit(Duration::from_millis(word))).is_err() {
                worker::end_own_group();
            }
        }
    }
}

fn quit(limit: Duration) {
    exit::mark();
    exit::run_handlers(limit);
    worker::end_own_group();
}

/// Waits until Python has begun the call that Java means, unless that has ended.
fn interrupt(post: &Post, lane: u32, call: u32) {
    let activity = &post.context.activity;
    let running = loop {
        let running = activity.running_call();
        if post.memory.waiting_call() != call {
            return;
        } else if running != 0 && activity.running_call() == running {
            break running;
        }
        thread::sleep(Duration::from_millis(1));
    };
    if lane == MAIN_LANE {
        SIGNALLED_CALL.store(running, Ordering::SeqCst);
        // SAFETY: the main thread lasts as long as the process.
        unsafe { worker::interrupt(post.ident) };
    } else {
        Python::attach(|py| activity.interrupt(py, running));
    }
}

/// For the handler of `SIGINT`: whether the running call is the one that Java means. None if the
/// signal is not Java's.
#[pyfunction]
pub fn take_interrupt() -> Option<bool> {
    let call = SIGNALLED_CALL.swap(0, Ordering::SeqCst);
    let is_running = |post: &Post| post.context.activity.running_call() == call;
    (call != 0).then(|| posts().get(&MAIN_LANE).is_some_and(is_running))
}
