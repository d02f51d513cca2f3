//! Where things are in a lane's memory. A page of it is only resident once it has been used.
//!
//! ```text
//! lane = for each side (asleep, packets taken), the waiting call, for each side (slots)
//! slot = sequence, packets taken, header, payload
//! ```

use std::mem::offset_of;
use std::ptr::NonNull;

/// While one is being filled, the other side reads the rest.
pub const SLOTS: u32 = 4;
#[doc(alias = "java:LaneLayout")]
pub const PAYLOAD_BYTES: usize = 128 << 10;
/// Processors fetch cache lines in pairs, so words that different sides write are this far apart.
const APART: usize = 128;
const SLOT_BYTES: usize = APART + PAYLOAD_BYTES;
const FIRST_SLOT_AT: usize = 3 * APART;

#[doc(alias = "java:LaneLayout")]
pub const WAITING_CALL_AT: usize = 2 * APART;
pub const LANE_BYTES: usize = FIRST_SLOT_AT + 2 * SLOTS as usize * SLOT_BYTES;

// From the start of a slot.
#[doc(alias = "java:LaneLayout")]
const KIND_AT: usize = 8;
#[doc(alias = "java:LaneLayout")]
const SPARE_AT: usize = 12;
#[doc(alias = "java:LaneLayout")]
const LENGTH_AT: usize = 16;
#[doc(alias = "java:LaneLayout")]
const END_AT: usize = 20;
#[doc(alias = "java:LaneLayout")]
const PLACE_AT: usize = 24;
#[doc(alias = "java:LaneLayout")]
const WORDS_AT: usize = 32;
#[doc(alias = "java:LaneLayout")]
pub const PAYLOAD_AT: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Header {
    pub kind: u32,
    /// Whose frame the payload is for: a spare context's number, or zero for the lane's own.
    pub spare: u32,
    /// Of the payload.
    pub length: u32,
    /// Where the whole message ends in that frame.
    pub end: u32,
    /// Where the payload goes.
    pub place: u64,
    pub words: [i64; 4],
}

const _: () = assert!(
    KIND_AT + offset_of!(Header, spare) == SPARE_AT
        && KIND_AT + offset_of!(Header, length) == LENGTH_AT
        && KIND_AT + offset_of!(Header, end) == END_AT
        && KIND_AT + offset_of!(Header, place) == PLACE_AT
        && KIND_AT + offset_of!(Header, words) == WORDS_AT
        && KIND_AT + size_of::<Header>() == PAYLOAD_AT
);

pub fn header(slot: NonNull<u8>) -> *mut Header {
    slot.as_ptr().wrapping_add(KIND_AT).cast()
}

/// Where a slot says how many packets its sender had taken.
pub fn acknowledgement(slot: usize) -> usize {
    slot + size_of::<u32>()
}

#[derive(Clone, Copy)]
pub struct Side(usize);

impl Side {
    pub const JVM: Self = Self(0);
    pub const WORKER: Self = Self(1);

    pub fn other(self) -> Self {
        Self(1 - self.0)
    }

    pub fn asleep(self) -> usize {
        self.0 * APART
    }

    pub fn taken(self) -> usize {
        self.asleep() + size_of::<u32>()
    }

    /// The slot for the packet that follows so many.
    pub fn slot(self, sent: u32) -> usize {
        FIRST_SLOT_AT + (self.0 * SLOTS as usize + (sent % SLOTS) as usize) * SLOT_BYTES
    }
}
