//! Both ends of a lane, on two threads that only wake when they are rung.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use jynx_lanes::{Header, Intent, LANE_BYTES, Lane, PAYLOAD_BYTES, Step};
use jynx_os::shared::SharedMemory;

const TURNS: usize = 600;

/// The packets of one turn: more than there are slots at times, of any length.
fn packets(seed: u64) -> Vec<(Header, Vec<u8>)> {
    let mut random = fastrand::Rng::with_seed(seed);
    let count = random.usize(1..12);
    let packet = |at| {
        let length = [0, 1, random.usize(..200), PAYLOAD_BYTES][random.usize(..13) / 4];
        let header = Header {
            kind: at as u32,
            length: length as u32,
            words: [random.i64(..); 4],
            ..Header::default()
        };
        (header, vec![random.u8(..); length])
    };
    (0..count).map(packet).collect()
}

/// Returns how often it slept.
fn take_turns(mut lane: Lane, parity: usize, bell: Sender<()>, door: Receiver<()>) -> usize {
    let sleeps = std::cell::Cell::new(0);
    let wait = |step| match step {
        Step::Ring => _ = bell.send(()),
        _ => {
            sleeps.set(sleeps.get() + 1);
            let limit = Duration::from_secs(60);
            door.recv_timeout(limit).expect("a lost wake-up");
        }
    };
    let mut pauses = fastrand::Rng::with_seed(parity as u64);
    for turn in 0..TURNS {
        for (header, payload) in packets(turn as u64) {
            if pauses.u8(..20) == 0 {
                thread::sleep(Duration::from_micros(pauses.u64(..400)));
            }
            if turn % 2 == parity {
                // SAFETY: the payload has the header's length.
                unsafe { lane.send(&header, payload.as_ptr(), wait) };
            } else {
                assert!(lane.receive(wait) == (header, &payload[..]), "turn {turn}");
            }
        }
    }
    lane.stop(wait);
    sleeps.get()
}

fn pair() -> (Lane, Lane) {
    let (worker, offer) = Lane::create().unwrap();
    (
        Lane::open(std::process::id(), offer.name()).unwrap(),
        worker,
    )
}

#[test]
fn packets_arrive_whole_and_in_order_and_no_wake_up_is_lost() {
    let (jvm, worker) = pair();
    let ((ring_jvm, jvm_door), (ring_worker, worker_door)) = (mpsc::channel(), mpsc::channel());
    let other = thread::spawn(move || take_turns(worker, 1, ring_jvm, worker_door));
    assert!(take_turns(jvm, 0, ring_worker, jvm_door) > 0);
    assert!(other.join().unwrap() > 0);
}

#[test]
fn whatever_the_other_side_has_written_each_slot_lies_inside_the_lane() {
    let (jvm, worker) = pair();
    let mut random = fastrand::Rng::with_seed(20);
    for _ in 0..50 {
        // SAFETY: the memory has that size, and no other thread uses it.
        let memory =
            unsafe { std::slice::from_raw_parts_mut(worker.memory().start().as_ptr(), LANE_BYTES) };
        memory.fill(random.u8(..4));
        for next in [Intent::Send, Intent::Receive, Intent::Receive, Intent::Send] {
            if let Step::Ready(slot) = jvm.advance(next) {
                assert!(slot + 64 + PAYLOAD_BYTES <= LANE_BYTES);
            }
        }
    }
}

#[test]
fn memory_that_is_too_small_or_not_offered_is_refused() {
    let (_memory, offer) = SharedMemory::create(LANE_BYTES / 2).unwrap();
    assert!(Lane::open(std::process::id(), offer.name()).is_err());
    assert!(Lane::open(std::process::id(), 0xfff_fff0).is_err());
}
