//! The block is write-protected through `userfaultfd`. A thread that writes to it waits while a
//! thread of ours notes the part and lifts that part's protection. No signal is involved, so the
//! JVM's handlers stay as they are.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{io, thread};

use libc::c_int;
use once_cell::sync::OnceCell;

use crate::fork::is_child;
use crate::memory::page_bytes;

// From <linux/userfaultfd.h>.
const USER_MODE_ONLY: c_int = 1;
const API_VERSION: u64 = 0xAA;
const FEATURE_WRITE_PROTECT: u64 = 1;
const REGISTER_MODE_WRITE_PROTECT: u64 = 2;
const API: u32 = 0xC018_AA3F;
const REGISTER: u32 = 0xC020_AA00;
const UNREGISTER: u32 = 0x8010_AA01;
const WRITE_PROTECT: u32 = 0xC018_AA06;

/// Each block splits a mapping, and a process may have only some 65,000 of those.
const MAX_BLOCKS: usize = 4096;

/// After this many parts, a writer is probably going through all of them.
const MAX_WAITS: u32 = 4;

/// Its lock also keeps a part's protection and its bit in step.
static BLOCKS: Mutex<Vec<Arc<Block>>> = Mutex::new(Vec::new());

fn blocks() -> MutexGuard<'static, Vec<Arc<Block>>> {
    BLOCKS.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone, Copy)]
struct Kernel {
    descriptor: c_int,
    /// Without a privilege, a system call that writes to protected memory fails with `EFAULT`.
    sees_system_calls: bool,
}

impl Kernel {
    /// None if the kernel is too old, or a container forbids it.
    fn get() -> Option<Self> {
        static KERNEL: OnceCell<Option<Kernel>> = OnceCell::new();
        *KERNEL.get_or_init(|| {
            let kernel = Self::open(0).or_else(|| Self::open(USER_MODE_ONLY));
            match kernel.map(|it| it.sees_system_calls) {
                Some(true) => {}
                Some(false) => tracing::debug!(
                    "userfaultfd is unprivileged, so kept views of byte arrays are compared whole"
                ),
                None => tracing::debug!(
                    "userfaultfd is not available, so kept views of arrays are compared whole"
                ),
            }
            kernel
        })
    }

    fn open(flags: c_int) -> Option<Self> {
        // SAFETY: the call takes only flags.
        let descriptor = unsafe { libc::syscall(libc::SYS_userfaultfd, libc::O_CLOEXEC | flags) };
        let kernel = (descriptor >= 0).then_some(Self {
            descriptor: descriptor as c_int,
            sees_system_calls: flags == 0,
        })?;
        let server = thread::Builder::new().name("jynx-writes".into());
        if kernel.ask(API, [API_VERSION, FEATURE_WRITE_PROTECT, 0, 0])
            && server.spawn(move || kernel.serve()).is_ok()
        {
            return Some(kernel);
        }
        // SAFETY: nothing else has the descriptor.
        unsafe { libc::close(kernel.descriptor) };
        None
    }

    fn ask(self, request: u32, mut words: [u64; 4]) -> bool {
        // SAFETY: no request's struct is longer than the words.
        unsafe { libc::ioctl(self.descriptor, request as _, words.as_mut_ptr()) == 0 }
    }

    fn ask_about(self, request: u32, memory: &Range<usize>, mode: u64) -> bool {
        self.ask(request, [memory.start as u64, memory.len() as u64, mode, 0])
    }

    fn serve(self) {
        let mut message = [0usize; 4];
        loop {
            let room = size_of_val(&message);
            // SAFETY: the message has that room.
            if unsafe { libc::read(self.descriptor, message.as_mut_ptr().cast(), room) } >= 0 {
                let [_event, _flags, address, _] = message;
                self.admit_writer(address);
            } else if io::Error::last_os_error().kind() != io::ErrorKind::Interrupted {
                return;
            }
        }
    }

    fn admit_writer(self, address: usize) {
        if let Some(block) = blocks().iter().find(|it| it.memory.contains(&address)) {
            let part = (address - block.memory.start) / block.part_bytes;
            let (parts, memory) = match block.written.load(Ordering::SeqCst).count_ones() {
                MAX_WAITS.. => (block.all_parts(), block.memory.clone()),
                _ => (1 << part, block.part(part)),
            };
            block.written.fetch_or(parts, Ordering::SeqCst);
            if !self.ask_about(WRITE_PROTECT, &memory, 0) {
                // The writer must not wait for ever. No part can be protected again after this.
                block.written.store(block.all_parts(), Ordering::SeqCst);
                self.ask_about(UNREGISTER, &block.memory, 0);
            }
        }
    }
}

struct Block {
    memory: Range<usize>,
    part_bytes: usize,
    /// A bit for each part that is not protected.
    written: AtomicU64,
}

impl Block {
    fn part(&self, number: usize) -> Range<usize> {
        let start = self.memory.start + number * self.part_bytes;
        start..self.memory.end.min(start + self.part_bytes)
    }

    fn all_parts(&self) -> u64 {
        u64::MAX >> (u64::BITS as usize - self.memory.len().div_ceil(self.part_bytes))
    }
}

pub struct WriteWatch {
    kernel: Kernel,
    block: Arc<Block>,
}

impl WriteWatch {
    pub unsafe fn new(memory: Range<usize>, for_input: bool) -> Option<Self> {
        let kernel = Kernel::get().filter(|it| it.sees_system_calls || !for_input)?;
        let part_bytes = memory.len().div_ceil(u64::BITS as usize);
        let block = Arc::new(Block {
            memory,
            part_bytes: part_bytes.next_multiple_of(page_bytes()),
            written: AtomicU64::new(0),
        });
        block.written.store(block.all_parts(), Ordering::SeqCst);
        let mut blocks = blocks();
        let is_registered = blocks.len() < MAX_BLOCKS
            && kernel.ask_about(REGISTER, &block.memory, REGISTER_MODE_WRITE_PROTECT);
        if !is_registered {
            tracing::debug!(
                watched = blocks.len(),
                "a kept view of an array cannot be watched, so it is compared whole"
            );
        }
        is_registered.then(|| {
            blocks.push(block.clone());
            Self { kernel, block }
        })
    }

    pub fn is_untouched(&self) -> bool {
        self.block.written.load(Ordering::SeqCst) == 0
    }

    pub fn take_written(&self) -> Vec<Range<usize>> {
        let (_in_step, block) = (blocks(), &self.block);
        let written = block.written.load(Ordering::SeqCst);
        let numbers = (0..u64::BITS as usize).filter(|number| written >> number & 1 != 0);
        let offsets = numbers.map(|number| {
            let part = block.part(number);
            if self.kernel.ask_about(WRITE_PROTECT, &part, 1) {
                block.written.fetch_and(!(1 << number), Ordering::SeqCst);
            }
            part.start - block.memory.start..part.end - block.memory.start
        });
        offsets.collect()
    }
}

impl Drop for WriteWatch {
    fn drop(&mut self) {
        // A forked child's memory is not watched, and its descriptor still means the parent's.
        if !is_child() {
            let mut blocks = blocks();
            self.kernel.ask_about(WRITE_PROTECT, &self.block.memory, 0);
            self.kernel.ask_about(UNREGISTER, &self.block.memory, 0);
            blocks.retain(|other| !Arc::ptr_eq(other, &self.block));
        }
    }
}
