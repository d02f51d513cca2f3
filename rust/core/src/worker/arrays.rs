//! A Java array as a worker reaches it, for the job of keeping its copy in step.

#![expect(
    unsafe_code,
    reason = "a copy is no slice, since any thread may write it"
)]

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::slice;

use jynx_jvm::{Elements, Result};
use jynx_lanes::{Header, PAYLOAD_BYTES};

use super::line::Line;
use super::protocol::{MAX_RUNS_BYTES, Packet};
use crate::buffers::Job;

/// Runs the job that Java has sent. Java stores the changes when it has them all, so a worker that dies
/// half-way leaves the array as it was.
pub fn run(line: &Line, job: &Job<'_>, sent: &Header) {
    let [_, length, item_bytes, start] = sent.words.map(|word| word as usize);
    let array = FarArray {
        line,
        length,
        item_bytes,
        spare: sent.spare,
        start,
        sent: Cell::new(0),
        runs: RefCell::default(),
    };
    job.run(&array).expect("reading a far array cannot fail");
    line.send(Packet::Done, [0; 4]);
}

struct FarArray<'line> {
    line: &'line Line,
    length: usize,
    item_bytes: usize,
    /// Where the runs gather in Java's frame, and how many bytes of them are there.
    spare: u32,
    start: usize,
    sent: Cell<usize>,
    runs: RefCell<Vec<u8>>,
}

impl FarArray<'_> {
    fn send(&self, kind: Packet) {
        let mut runs = self.runs.borrow_mut();
        let header = Header {
            spare: self.spare,
            place: (self.start + self.sent.get()) as u64,
            ..Header::default()
        };
        self.line.send_bytes(kind, header, &runs);
        self.sent.set(self.sent.get() + runs.len());
        runs.clear();
        if kind == Packet::Runs {
            self.line.serve_until(Packet::Done);
            self.sent.set(0);
        }
    }
}

impl Elements for FarArray<'_> {
    fn item_bytes(&self) -> usize {
        self.item_bytes
    }

    fn length(&self) -> usize {
        self.length
    }

    unsafe fn read(&self, bytes: Range<usize>, target: *mut u8) -> Result<()> {
        let words = [bytes.start, bytes.len(), target.expose_provenance(), 0];
        self.line.send(Packet::Fetch, words.map(|word| word as i64));
        self.line.serve_until(Packet::Done);
        Ok(())
    }

    fn flush(&self) {
        if self.sent.get() + self.runs.borrow().len() > 0 {
            self.send(Packet::Runs);
        }
    }

    unsafe fn write(&self, start: usize, count: usize, source: *const u8) {
        // SAFETY: the source is the copy's snapshot, which only this job writes.
        let all = unsafe { slice::from_raw_parts(source, count * self.item_bytes) };
        let step = PAYLOAD_BYTES / 2;
        for (part, at) in all
            .chunks(step)
            .zip((start..).step_by(step / self.item_bytes))
        {
            let mut runs = self.runs.borrow_mut();
            let head = [at, part.len() / self.item_bytes].map(|number| number as u32);
            runs.extend(bytemuck::bytes_of(&head));
            runs.extend(part);
            let padded = runs.len().next_multiple_of(size_of::<u64>());
            runs.resize(padded, 0);
            drop(runs);
            if self.sent.get() + padded >= MAX_RUNS_BYTES {
                self.send(Packet::Runs);
            } else if padded >= step {
                self.send(Packet::Part);
            }
        }
    }
}
