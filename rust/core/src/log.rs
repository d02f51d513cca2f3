//! Queues `tracing` events for Java, which takes them to `System.Logger` on a thread of its own.

use std::collections::VecDeque;
use std::io;

use tracing::{Level, Metadata};
use tracing_subscriber::fmt::MakeWriter;

use crate::runtime::RUNTIME;

/// If Java falls further behind than this, the oldest events are dropped.
const MAX_QUEUED: usize = 1024;

/// Each line starts with the first letter of its level.
pub type Queue = VecDeque<String>;

struct ToQueue;

struct Event(Level);

impl io::Write for Event {
    /// The formatter writes a whole event at once.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let line = [&self.0.as_str()[..1], String::from_utf8_lossy(bytes).trim()].concat();
        if let Ok(mut queue) = RUNTIME.log.lock() {
            if queue.len() == MAX_QUEUED {
                queue.pop_front();
            }
            queue.push_back(line);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl MakeWriter<'_> for ToQueue {
    type Writer = Event;

    fn make_writer(&self) -> Event {
        Event(Level::INFO)
    }

    fn make_writer_for(&self, event: &Metadata<'_>) -> Event {
        Event(*event.level())
    }
}

pub fn install() {
    let subscriber = tracing_subscriber::fmt()
        .with_max_level(Level::DEBUG)
        .with_writer(ToQueue);
    let _ = subscriber
        .without_time()
        .with_level(false)
        .with_target(false)
        .try_init();
}

pub fn next_line() -> Option<String> {
    RUNTIME.log.lock().ok()?.pop_front()
}
