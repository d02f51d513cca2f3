//! The numbers that a worker and its JVM agree on. `jynx-codegen` writes Java's copies.

use crate::wire::shared_enums;

/// The lane of Python's main thread. Java gives its lanes even numbers, and the worker odd ones.
#[doc(alias = "java:Pipes")]
pub const MAIN_LANE: u32 = 0;

/// A command is its kind and a lane, of four bytes each, and a word. All numbers are big-endian.
#[doc(alias = "java:Pipes")]
pub const COMMAND_BYTES: usize = 16;

/// A notice starts with this word, whose first byte is in no UTF-8 text and not repeated in it. Then
/// come its kind and a lane as in a command, two words, two bytes for a length, and text.
#[doc(alias = "java:Pipes")]
pub const NOTICE_MARK: u64 = 0xFF00_6A79_6E78_0001;

/// What a job's changes take of Java's frame at most, before Java stores them.
pub const MAX_RUNS_BYTES: usize = 512 << 20;

shared_enums! {
    /// What the JVM tells the doorman.
    Command {
        Ring,
        /// whether it is for virtual threads. Starts a thread, which offers its lane.
        Open,
        /// the number of the call that Java is waiting for
        Interrupt,
        /// 1 to signal the event loop's thread, and not the lane's. Prints Python's stacks, and ends the
        /// process at once.
        Abort,
        /// a number for the notices that answer it
        Dump,
        /// the number of an ended virtual thread's locals
        Orphan,
        /// milliseconds for Python's exit handlers
        Quit,
    }

    /// What a worker tells the JVM.
    Notice {
        /// its process id
        Hello,
        Ring,
        /// the name of the lane's memory, the identifier of its thread
        Offer,
        /// text: why there is no such lane
        Refusal,
        /// Ended threads have left objects.
        Orphans,
        /// the command's number; text: a part of each thread's Python frames, or none at the end
        Dump,
        /// text: a `tracing` event
        Log,
    }

    /// What goes through a lane. Unless it says otherwise, the payload is a part of the frame.
    Packet {
        /// More of the message follows.
        Part,
        /// the code, the counts, the span, a virtual thread's locals
        Request,
        /// the call's word, a virtual thread's locals
        Reply,
        /// In place of a reply. The payload is text that says why the thread cannot enter Python.
        Refusal,
        /// the header, the target, the span, the namespace
        Question,
        /// Java's word, whether Java threw, the byte that the question now starts with
        Answer,
        /// The payload is for the worker's memory, at the address that is its place.
        Poke,
        /// an address, a count of bytes, a place in the frame. They come back there, as a reply.
        Peek,
        /// a `Job`'s address, the array's length and its item's bytes, a place in the frame for runs
        Job,
        /// the first of the array's bytes, their count, an address. They come as pokes, then `Done`.
        Fetch,
        /// Runs of elements to store: a start, a count, their bytes, and padding to a multiple of
        /// eight. Java replies `Done`.
        Runs,
        Done,
        /// The sender's thread has ended.
        End,
    }
}
