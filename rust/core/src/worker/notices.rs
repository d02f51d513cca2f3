//! What a worker tells its JVM outside any lane.

use std::fs::File;
use std::io::Write;
use std::sync::OnceLock;

use jynx_os::fork;

use super::protocol::{NOTICE_MARK, Notice};

/// With the rest of a notice this is under 512 bytes, which every system writes to a pipe in one piece.
const MAX_TEXT_BYTES: usize = 448;

static ERRORS: OnceLock<File> = OnceLock::new();

pub fn send_to(errors: File) {
    let _ = ERRORS.set(errors);
}

pub fn are_heard() -> bool {
    ERRORS.get().is_some()
}

pub fn send(notice: Notice, lane: u32, words: [u64; 2], text: &str) {
    let text = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
    let head = [NOTICE_MARK, (notice as u64) << 32 | u64::from(lane)];
    let mut bytes = Vec::from_iter(head.into_iter().chain(words).flat_map(u64::to_be_bytes));
    bytes.extend((text.len() as u16).to_be_bytes());
    bytes.extend(text.as_bytes());
    if let Some(mut errors) = ERRORS.get().filter(|_| !fork::is_child()) {
        // If the JVM is gone, the doorman is ending the process.
        let _ = errors.write_all(&bytes);
    }
}

/// Sends any text in parts, and then a notice with none.
pub fn send_long(notice: Notice, word: u64, mut text: &str) {
    loop {
        let part;
        (part, text) = text.split_at(text.floor_char_boundary(MAX_TEXT_BYTES));
        send(notice, 0, [word, 0], part);
        if part.is_empty() {
            return;
        }
    }
}
