//! A lane: the shared memory through which one thread of the JVM talks to one thread of a worker.
//!
//! The two take turns. In its turn a side sends one or more packets, each through the next of its few
//! slots. A side that waits spins briefly, and then says that it sleeps, so that the other has it
//! woken. How it sleeps and is woken is the caller's business.
//!
//! The JVM's side takes nothing on trust. What it reads here only decides when it goes on.

mod layout;

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering, fence};
use std::time::{Duration, Instant};
use std::{hint, io, slice, thread};

use jynx_os::shared::{Offer, SharedMemory};

pub use self::layout::{Header, LANE_BYTES, PAYLOAD_BYTES};
use self::layout::{PAYLOAD_AT, SLOTS, Side, WAITING_CALL_AT};

/// A short call is answered within this many looks, which make no system call.
const EAGER_LOOKS: u32 = 64;
/// About as long as it takes to sleep and be woken.
const SPIN_TIME: Duration = Duration::from_micros(100);

/// What a side does next.
#[derive(Clone, Copy, PartialEq, Eq)]
#[doc(alias = "java:Intent")]
pub enum Intent {
    Send,
    Receive,
    Stop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// The offset of a slot, which is this side's to fill or to read until it advances again.
    Ready(usize),
    /// Wake the other side, and advance again.
    Ring,
    /// Sleep until the other side rings, and advance again.
    Sleep,
}

pub struct Lane {
    memory: Memory,
    own: Side,
    sent: Cell<u32>,
    /// How many of those the other side is known to have taken.
    acknowledged: Cell<u32>,
    taken: Cell<u32>,
    /// What the last slot was handed out for.
    held: Cell<Intent>,
    is_asleep: Cell<bool>,
}

/// The words of a lane that any thread may use.
#[derive(Clone)]
pub struct Memory(Arc<SharedMemory>);

impl Memory {
    fn word(&self, offset: usize) -> &AtomicU32 {
        // SAFETY: the layout's words are aligned and inside the memory, and are only used atomically.
        unsafe { self.0.start().add(offset).cast().as_ref() }
    }

    /// Java's number for the outermost call that it is waiting for, or zero.
    pub fn waiting_call(&self) -> u32 {
        self.word(WAITING_CALL_AT).load(Ordering::SeqCst)
    }

    pub fn start(&self) -> std::ptr::NonNull<u8> {
        self.0.start()
    }
}

impl Lane {
    /// The worker's end of a new lane.
    pub fn create() -> io::Result<(Self, Offer)> {
        let (memory, offer) = SharedMemory::create(LANE_BYTES)?;
        Ok((Self::new(memory, Side::WORKER), offer))
    }

    /// The JVM's end of a lane that this process offers.
    pub fn open(process: u32, name: u64) -> io::Result<Self> {
        let memory = SharedMemory::open(process, name, LANE_BYTES)?;
        Ok(Self::new(memory, Side::JVM))
    }

    fn new(memory: SharedMemory, own: Side) -> Self {
        Self {
            memory: Memory(Arc::new(memory)),
            own,
            sent: Cell::new(0),
            acknowledged: Cell::new(0),
            taken: Cell::new(0),
            held: Cell::new(Intent::Stop),
            is_asleep: Cell::new(false),
        }
    }

    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// Sends the slot that was filled, or frees the one that was read, and looks for the next.
    #[inline]
    pub fn advance(&self, next: Intent) -> Step {
        self.wake();
        if self.hand_over(next) && self.other_sleeps() {
            return Step::Ring;
        }
        if !self.spin(next) {
            self.is_asleep.set(true);
            (self.memory.word(self.own.asleep())).store(1, Ordering::SeqCst);
            fence(Ordering::SeqCst);
            if !self.can(next) {
                return Step::Sleep;
            }
            self.wake();
        }
        self.held.set(next);
        Step::Ready(match next {
            Intent::Receive => self.incoming(),
            Intent::Send | Intent::Stop => self.outgoing(),
        })
    }

    fn wake(&self) {
        if self.is_asleep.take() {
            (self.memory.word(self.own.asleep())).store(0, Ordering::Relaxed);
        }
    }

    fn outgoing(&self) -> usize {
        self.own.slot(self.sent.get())
    }

    fn incoming(&self) -> usize {
        self.own.other().slot(self.taken.get())
    }

    /// Returns whether the other side may be waiting for this.
    #[inline]
    fn hand_over(&self, next: Intent) -> bool {
        match self.held.replace(Intent::Stop) {
            Intent::Send => {
                let slot = self.outgoing();
                self.sent.set(self.sent.get().wrapping_add(1));
                let taken = self.memory.word(layout::acknowledgement(slot));
                taken.store(self.taken.get(), Ordering::Relaxed);
                (self.memory.word(slot)).store(self.sent.get(), Ordering::SeqCst);
                true
            }
            Intent::Receive => {
                let theirs = self.memory.word(layout::acknowledgement(self.incoming()));
                self.acknowledged.set(theirs.load(Ordering::Relaxed));
                self.taken.set(self.taken.get().wrapping_add(1));
                // If their turn has ended, our next packet tells them.
                let goes_on = next == Intent::Receive;
                if goes_on {
                    let taken = self.memory.word(self.own.taken());
                    taken.store(self.taken.get(), Ordering::SeqCst);
                }
                goes_on
            }
            Intent::Stop => false,
        }
    }

    #[inline]
    fn other_sleeps(&self) -> bool {
        let asleep = self.memory.word(self.own.other().asleep());
        asleep.load(Ordering::SeqCst) != 0 && asleep.swap(0, Ordering::SeqCst) != 0
    }

    #[inline]
    fn can(&self, next: Intent) -> bool {
        let has_room = |taken: u32| self.sent.get().wrapping_sub(taken) < SLOTS;
        let load = |offset| self.memory.word(offset).load(Ordering::Acquire);
        match next {
            Intent::Send => {
                has_room(self.acknowledged.get()) || has_room(load(self.own.other().taken()))
            }
            Intent::Receive => load(self.incoming()) == self.taken.get().wrapping_add(1),
            Intent::Stop => true,
        }
    }

    #[inline]
    fn spin(&self, next: Intent) -> bool {
        for _ in 0..EAGER_LOOKS {
            if self.can(next) {
                return true;
            }
            hint::spin_loop();
        }
        let start = Instant::now();
        while start.elapsed() < SPIN_TIME {
            // The other side may be waiting for this core.
            thread::yield_now();
            if self.can(next) {
                return true;
            }
        }
        false
    }

    /// `wait` is given each [`Step::Ring`] and [`Step::Sleep`].
    #[inline]
    fn slot(&self, next: Intent, wait: impl Fn(Step)) -> std::ptr::NonNull<u8> {
        loop {
            match self.advance(next) {
                // SAFETY: a slot lies inside the memory.
                Step::Ready(offset) => return unsafe { self.memory.start().add(offset) },
                step => wait(step),
            }
        }
    }

    /// Fills a packet, which goes out with the next step.
    ///
    /// # Safety
    /// The payload must have the header's length. Other threads may write it, so it is no slice.
    #[inline]
    pub unsafe fn send(&mut self, header: &Header, payload: *const u8, wait: impl Fn(Step)) {
        let length = header.length as usize;
        assert!(length <= PAYLOAD_BYTES);
        let slot = self.slot(Intent::Send, wait);
        // SAFETY: the slot is this side's, and has the room. The caller vouches for the payload.
        unsafe {
            layout::header(slot).write(*header);
            (slot.add(PAYLOAD_AT).as_ptr()).copy_from_nonoverlapping(payload, length);
        }
    }

    /// For the worker, which trusts the JVM to leave a packet alone once it is sent.
    #[inline]
    pub fn receive(&mut self, wait: impl Fn(Step)) -> (Header, &[u8]) {
        let slot = self.slot(Intent::Receive, wait);
        // SAFETY: the slot is this side's until the next step, which the borrow rules out.
        unsafe {
            let header = layout::header(slot).read();
            let length = PAYLOAD_BYTES.min(header.length as usize);
            let payload = slice::from_raw_parts(slot.add(PAYLOAD_AT).as_ptr(), length);
            (header, payload)
        }
    }

    /// Lets the last packet go out.
    pub fn stop(&mut self, wait: impl Fn(Step)) {
        self.slot(Intent::Stop, wait);
    }
}
