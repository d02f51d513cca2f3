//! Has Java threads that each make many short calls take turns, and not fight over the GIL.
//!
//! A thread that finds the GIL taken sleeps, and waking it costs the other more than a short call does.
//! So a thread that has just lost the gate to such a rival naps in a queue, where nobody wakes it. The
//! gate is only advice: it shuts nobody out for more than a turn each, and a call that is long or has
//! released the GIL holds up nobody.

use std::cell::Cell;
use std::hint::spin_loop;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::FairMutex;

/// Two calls of a thread that is worth waiting for begin within this.
const SHORT_CALLS: Duration = Duration::from_micros(70);
/// A thread that stays in Java for longer leaves the GIL to others anyway.
const SHORT_PAUSE: Duration = Duration::from_micros(1);
/// A thread that comes back later than this was not making call after call.
const JUST_NOW: Duration = Duration::from_micros(100);
const NAP: Duration = Duration::from_micros(100);
const CALLS_IN_A_NAP: u32 = 5;
const TURN: Duration = Duration::from_millis(1);
/// Turns are shorter in a queue that would otherwise take longer than this.
const ROUND: Duration = Duration::from_millis(20);
/// So many threads go straight in after one has waited in vain for a long call's end.
const HASTY_ARRIVALS: u32 = 32;

/// Threads race on every field, and a lost update only makes the advice worse.
pub struct Gate {
    /// The last thread that has come, and the one before it.
    owner: AtomicUsize,
    displaced: AtomicUsize,
    /// When the owner came, as [`nanos`] counts.
    taken_at: AtomicU64,
    entries: AtomicU32,
    is_inside: AtomicBool,
    hasty: AtomicU32,
    queue: FairMutex<()>,
    queued: AtomicU32,
}

thread_local! {
    /// When this thread last ended a call during which another took the gate.
    static LOST_AT: Cell<u64> = const { Cell::new(0) };
}

#[cold]
fn note_loss() {
    LOST_AT.set(nanos());
}

fn nanos() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64
}

impl Gate {
    pub const fn new() -> Self {
        Self {
            owner: AtomicUsize::new(0),
            displaced: AtomicUsize::new(0),
            taken_at: AtomicU64::new(0),
            entries: AtomicU32::new(0),
            is_inside: AtomicBool::new(false),
            hasty: AtomicU32::new(0),
            queue: FairMutex::new(()),
            queued: AtomicU32::new(0),
        }
    }

    /// Called before a thread asks for the GIL. `thread` tells it from others.
    #[inline(always)]
    pub fn enter(&self, thread: usize) {
        if cfg!(not(Py_GIL_DISABLED)) {
            if self.owner.load(Relaxed) != thread {
                self.arrive(thread);
            }
            self.entries
                .store(self.entries.load(Relaxed).wrapping_add(1), Relaxed);
            self.is_inside.store(true, Relaxed);
        }
    }

    /// Called when a call has ended. `thread` is as for [`Gate::enter`], if it is at hand.
    #[inline(always)]
    pub fn leave(&self, thread: Option<usize>) {
        if cfg!(Py_GIL_DISABLED) {
            return;
        }
        self.is_inside.store(false, Relaxed);
        if thread.is_some_and(|thread| self.owner.load(Relaxed) != thread) {
            note_loss();
        }
    }

    #[cold]
    fn arrive(&self, thread: usize) {
        let lost_at = match self.displaced.load(Relaxed) == thread {
            true => self.taken_at.load(Relaxed).max(LOST_AT.get()),
            false => LOST_AT.get(),
        };
        let was_calling = Duration::from_nanos(nanos().saturating_sub(lost_at)) < JUST_NOW;
        let is_crowded = self.queued.load(Relaxed) > 0;
        if was_calling && (is_crowded || (self.hasty.load(Relaxed) == 0 && self.is_busy())) {
            self.queued.fetch_add(1, Relaxed);
            let _front = self.queue.lock();
            self.await_turn();
            self.queued.fetch_sub(1, Relaxed);
        }
        self.take(thread);
    }

    fn await_turn(&self) {
        let start = Instant::now();
        let mut is_going = self.is_busy();
        while is_going && start.elapsed() < TURN.min(ROUND / self.queued.load(Relaxed)) {
            let (owner, entries) = (self.owner.load(Relaxed), self.entries.load(Relaxed));
            thread::sleep(NAP);
            let calls = self.entries.load(Relaxed).wrapping_sub(entries);
            // Watching slows the owner, and this thread may have woken on the owner's core.
            is_going =
                (calls > CALLS_IN_A_NAP && self.owner.load(Relaxed) == owner) || self.is_busy();
        }
    }

    /// Lets the owner's call end first if it is short, which is cheaper than sleeping on the GIL.
    fn take(&self, thread: usize) {
        self.taken_at.store(nanos(), Relaxed);
        self.displaced
            .store(self.owner.swap(thread, Relaxed), Relaxed);
        if let Some(left) = self.hasty.load(Relaxed).checked_sub(1) {
            self.hasty.store(left, Relaxed);
        } else if self.is_inside.load(Relaxed) {
            let start = Instant::now();
            while self.is_inside.load(Relaxed) {
                if start.elapsed() > SHORT_CALLS {
                    return self.hasty.store(HASTY_ARRIVALS, Relaxed);
                }
                spin_loop();
            }
        }
    }

    /// Whether some thread is making one short call after another.
    fn is_busy(&self) -> bool {
        let (first, start) = (self.entries.load(Relaxed), Instant::now());
        let mut last_inside = start;
        while self.entries.load(Relaxed).wrapping_sub(first) < 2 {
            let now = Instant::now();
            if self.is_inside.load(Relaxed) {
                last_inside = now;
            }
            if now - last_inside > SHORT_PAUSE || now - start > SHORT_CALLS {
                return false;
            }
        }
        true
    }
}
