//! Queues `tracing` events for Java, which takes them to `System.Logger` on a thread of its own.

use std::collections::VecDeque;
use std::io;
use std::sync::{Mutex, OnceLock};

use tracing::{Level, Metadata};
use tracing_subscriber::fmt::MakeWriter;

/// If Java falls further behind than this, the oldest events are dropped.
const MAX_QUEUED: usize = 1024;

/// Each line starts with the first letter of its level.
pub struct Log {
    queue: Mutex<VecDeque<String>>,
    /// In a worker, what sends a line to the JVM.
    sender: OnceLock<fn(&str)>,
}

struct ToQueue(&'static Log);

struct Event(Level, &'static Log);

impl io::Write for Event {
    /// The formatter writes a whole event at once.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let line = [&self.0.as_str()[..1], String::from_utf8_lossy(bytes).trim()].concat();
        if let Some(send) = self.1.sender.get() {
            send(&line);
        } else if let Ok(mut queue) = self.1.queue.lock() {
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
        Event(Level::INFO, self.0)
    }

    fn make_writer_for(&self, event: &Metadata<'_>) -> Event {
        Event(*event.level(), self.0)
    }
}

impl Log {
    pub const fn new() -> Self {
        Self {
            queue: Mutex::new(VecDeque::new()),
            sender: OnceLock::new(),
        }
    }

    /// Has the process's events come here.
    pub fn install(&'static self) {
        let subscriber = tracing_subscriber::fmt()
            .with_max_level(Level::DEBUG)
            .with_writer(ToQueue(self));
        let _ = subscriber
            .without_time()
            .with_level(false)
            .with_target(false)
            .try_init();
    }

    pub fn send_with(&self, send: fn(&str)) {
        let _ = self.sender.set(send);
    }

    pub fn next_line(&self) -> Option<String> {
        self.queue.lock().ok()?.pop_front()
    }
}
