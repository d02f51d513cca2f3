//! A thread's off-heap frame: a stack of messages that Java and Rust both write.
//!
//! A message is written at the top. Its reply, and any operation nested in it, goes above it, so a
//! message is never overwritten while it is being read. When the frame grows, the old block is
//! kept until [`Frame::trim`], so readers of it stay valid.

use std::alloc::{self, Layout};
use std::cell::{Cell, RefCell};
use std::fmt;
use std::ptr::{self, NonNull};

use bytemuck::NoUninit;

/// The most that the messages of one thread can hold together: a `ByteBuffer` has `int` offsets.
pub const MAX_MESSAGE_BYTES: usize = 1 << 30;

const INITIAL_BYTES: usize = 4096;
/// A frame that grew past this is given back when its thread's outermost operation ends.
const KEPT_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameError {
    TooLarge,
    OutOfMemory,
    Malformed,
}

impl fmt::Display for FrameError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::TooLarge => "the values of one operation exceed 1 GiB; send them in parts",
            Self::OutOfMemory => "no native memory is left for the values of this operation",
            Self::Malformed => "a message between Java and Python is malformed",
        })
    }
}

impl std::error::Error for FrameError {}

#[derive(Clone, Copy)]
struct Block {
    base: NonNull<u8>,
    capacity: usize,
}

impl Block {
    fn layout(capacity: usize) -> Layout {
        Layout::from_size_align(capacity, 8).expect("a frame is at most 1 GiB")
    }

    fn allocate(capacity: usize) -> Result<Self, FrameError> {
        // SAFETY: the capacity is at least INITIAL_BYTES, so the layout is not empty.
        let base = unsafe { alloc::alloc_zeroed(Self::layout(capacity)) };
        let base = NonNull::new(base).ok_or(FrameError::OutOfMemory)?;
        Ok(Self { base, capacity })
    }

    /// # Safety
    /// Nothing may use the block afterwards.
    unsafe fn free(self) {
        // SAFETY: the block came from `allocate` with this layout.
        unsafe { alloc::dealloc(self.base.as_ptr(), Self::layout(self.capacity)) }
    }
}

pub struct Frame {
    block: Cell<Block>,
    top: Cell<usize>,
    moves: Cell<u32>,
    outgrown: RefCell<Vec<Block>>,
}

impl Frame {
    pub fn new() -> Result<Self, FrameError> {
        Ok(Self {
            block: Cell::new(Block::allocate(INITIAL_BYTES)?),
            top: Cell::new(0),
            moves: Cell::new(0),
            outgrown: RefCell::default(),
        })
    }

    /// The address and size of the memory, for the other side's view of it.
    pub fn memory(&self) -> (NonNull<u8>, usize) {
        let block = self.block.get();
        (block.base, block.capacity)
    }

    /// Changes whenever [`Frame::memory`] does.
    #[inline(always)]
    pub fn moves(&self) -> u32 {
        self.moves.get()
    }

    #[inline(always)]
    pub fn top(&self) -> usize {
        self.top.get()
    }

    /// Takes the message that the other side wrote at `start..end`, and moves the top above it.
    ///
    /// # Safety
    /// While the message is in use, the top must not go below `end`, nor the frame be trimmed.
    #[inline(always)]
    pub unsafe fn receive(&self, start: usize, end: usize) -> Result<&[u8], FrameError> {
        let block = self.block.get();
        if start > end || end > block.capacity {
            return Err(FrameError::Malformed);
        }
        self.top.set(end);
        // SAFETY: the range is inside an initialised block, and the caller keeps writes above it.
        Ok(unsafe { std::slice::from_raw_parts(block.base.as_ptr().add(start), end - start) })
    }

    /// Drops everything above `top`.
    ///
    /// # Safety
    /// No received message that ends above `top` may still be in use.
    #[inline(always)]
    pub unsafe fn rewind(&self, top: usize) {
        self.top.set(top.min(self.top.get()));
    }

    #[inline(always)]
    pub fn put<T: NoUninit>(&self, value: T) -> Result<(), FrameError> {
        self.put_bytes(bytemuck::bytes_of(&value))
    }

    #[inline(always)]
    pub fn put_bytes(&self, bytes: &[u8]) -> Result<(), FrameError> {
        let target = self.claim(bytes.len())?;
        // SAFETY: `claim` gave that many bytes above every message in use.
        unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), target.as_ptr(), bytes.len()) };
        Ok(())
    }

    /// A count of bytes, and those bytes.
    #[inline(always)]
    pub fn put_counted_bytes(&self, bytes: &[u8]) -> Result<(), FrameError> {
        self.put(bytes.len() as u32)?;
        self.put_bytes(bytes)
    }

    /// Pads to an even offset, where UTF-16 text can be viewed in place.
    #[inline(always)]
    pub fn align_for_utf16(&self) -> Result<(), FrameError> {
        self.claim(self.top.get() % 2).map(drop)
    }

    /// Overwrites a value that was put at `offset`.
    ///
    /// # Safety
    /// `offset` must lie in a message that is still being written.
    #[inline(always)]
    pub unsafe fn patch<T: NoUninit>(&self, offset: usize, value: T) {
        assert!(offset + size_of::<T>() <= self.top.get());
        // SAFETY: the bytes are below the top, so inside the block, and nothing reads them yet.
        unsafe {
            let target = self.block.get().base.add(offset);
            target.cast::<T>().write_unaligned(value);
        }
    }

    /// Makes sure that `length` more bytes can be written.
    #[inline(always)]
    pub fn reserve(&self, length: usize) -> Result<(), FrameError> {
        if length > self.block.get().capacity - self.top.get() {
            self.grow(length)?;
        }
        Ok(())
    }

    /// Moves the top up by `length` bytes, and returns their address.
    #[inline(always)]
    pub fn claim(&self, length: usize) -> Result<NonNull<u8>, FrameError> {
        let top = self.top.get();
        self.reserve(length)?;
        self.top.set(top + length);
        // SAFETY: the top never passes the capacity.
        Ok(unsafe { self.block.get().base.add(top) })
    }

    #[cold]
    fn grow(&self, extra: usize) -> Result<(), FrameError> {
        let top = self.top.get();
        if extra > MAX_MESSAGE_BYTES - top {
            return Err(FrameError::TooLarge);
        }
        let new = Block::allocate((top + extra).next_power_of_two())?;
        let old = self.replace(new);
        // SAFETY: both blocks hold at least `top` bytes, and they are distinct.
        unsafe { ptr::copy_nonoverlapping(old.base.as_ptr(), new.base.as_ptr(), top) };
        Ok(())
    }

    fn replace(&self, new: Block) -> Block {
        let old = self.block.replace(new);
        self.outgrown.borrow_mut().push(old);
        self.moves.set(self.moves.get().wrapping_add(1));
        old
    }

    /// Empties the frame and gives back the memory that large messages needed.
    ///
    /// # Safety
    /// No received message may still be in use.
    pub unsafe fn trim(&self) {
        self.top.set(0);
        if self.block.get().capacity > KEPT_BYTES
            && let Ok(small) = Block::allocate(INITIAL_BYTES)
        {
            self.replace(small);
        }
        for block in self.outgrown.take() {
            // SAFETY: only received messages point into outgrown blocks.
            unsafe { block.free() };
        }
    }
}

impl Drop for Frame {
    fn drop(&mut self) {
        for block in self.outgrown.take().into_iter().chain([self.block.get()]) {
            // SAFETY: messages borrow the frame, so none is left.
            unsafe { block.free() };
        }
    }
}
