//! The JVM's end of the lanes to a worker.

use jynx_jvm::{DirectBuffer, Exception, Result, native_methods};
use jynx_lanes::{Intent, LANE_BYTES, Lane, Step};

/// In place of a slot's offset.
#[doc(alias = "java:LaneLayout")]
const RING: i32 = -1;
#[doc(alias = "java:LaneLayout")]
const SLEEP: i32 = -2;

native_methods!(
    /// Maps the lane that the process offers under this name.
    fn open_lane(process: i64, name: i64) -> Result<Box<Lane>> {
        let refuse =
            |error| Exception::illegal_state(format!("its memory cannot be shared: {error}"));
        let lane = Lane::open(process as u32, name as u64);
        lane.map(Box::new).map_err(refuse)
    }

    fn close_lane(lane: Box<Lane>) {
        drop(lane);
    }

    fn view_lane(lane: &Lane) -> DirectBuffer {
        // SAFETY: Java stops using the view before it closes the lane.
        unsafe { DirectBuffer::new(lane.memory().start(), LANE_BYTES) }
    }

    /// Hands the last slot over, and returns the offset of the next, or `RING` or `SLEEP`.
    fn advance(lane: &Lane, intent: i32) -> i32 {
        match lane.advance([Intent::Send, Intent::Receive, Intent::Stop][intent as usize]) {
            Step::Ready(offset) => offset as i32,
            Step::Ring => RING,
            Step::Sleep => SLEEP,
        }
    }

    /// Kills what is left of the processes that a worker has started.
    fn end_group(worker: i64) {
        jynx_os::worker::end_group(worker as u32);
    }
);
