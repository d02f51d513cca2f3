//! A thread's off-heap frame: a stack of messages that Java and Rust both write.
//!
//! A message is written at the top. Its reply, and any operation nested in it, goes above it, so a
//! message is never overwritten while it is being read. When the frame grows, the old block is
//! kept until [`Frame::trim`], so readers of it stay valid.
//!
//! The *floor* enforces this. It is the end of the highest [`Message`] that is open, and nothing
//! below it can be written, dropped or freed.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::ops::Deref;
use std::ptr::{self, NonNull};

use allocator_api2::alloc::{Allocator, Global, Layout};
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

/// Where a block comes from. Any thread may free it.
type Source = &'static (dyn Allocator + Sync);

#[derive(Clone, Copy)]
struct Block {
    base: NonNull<u8>,
    capacity: usize,
    source: Source,
}

impl Block {
    fn layout(capacity: usize) -> Layout {
        Layout::from_size_align(capacity, 8).expect("a frame is at most 1 GiB")
    }

    fn allocate(source: Source, capacity: usize) -> Result<Self, FrameError> {
        let block = source.allocate_zeroed(Self::layout(capacity));
        Ok(Self {
            base: block.map_err(|_| FrameError::OutOfMemory)?.cast(),
            capacity,
            source,
        })
    }

    /// # Safety
    /// Nothing may use the block afterwards.
    unsafe fn free(self) {
        // SAFETY: the block came from this source with this layout.
        unsafe {
            self.source
                .deallocate(self.base, Self::layout(self.capacity))
        }
    }
}

pub struct Frame {
    block: Cell<Block>,
    top: Cell<usize>,
    /// Never above the top.
    floor: Cell<usize>,
    /// Whether [`Frame::fill`] has lent bytes out, which growing would read.
    is_filling: Cell<bool>,
    moves: Cell<u32>,
    outgrown: RefCell<Vec<Block>>,
}

impl Frame {
    pub fn new() -> Result<Self, FrameError> {
        Ok(Self {
            block: Cell::new(Block::allocate(&Global, INITIAL_BYTES)?),
            top: Cell::new(0),
            floor: Cell::new(0),
            is_filling: Cell::new(false),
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

    /// Opens the message that the other side wrote at `start..end`, and moves the top to its end. It
    /// must not be empty, and must lie above every open message.
    #[inline(always)]
    pub fn receive(&self, start: usize, end: usize) -> Result<Message<'_>, FrameError> {
        let block = self.block.get();
        if start < self.floor.get() || start >= end || end > block.capacity {
            return Err(FrameError::Malformed);
        }
        self.top.set(end);
        Ok(Message {
            // SAFETY: the range is inside an initialised block. The floor keeps writes above it,
            // and keeps the block, for as long as the message lends the bytes.
            bytes: unsafe {
                std::slice::from_raw_parts(block.base.as_ptr().add(start), end - start)
            },
            _floor: self.raise_floor(end),
        })
    }

    /// `end` must be above the floor, so that no two guards have the same.
    #[inline(always)]
    fn raise_floor(&self, end: usize) -> RaisedFloor<'_> {
        RaisedFloor {
            floor: &self.floor,
            from: self.floor.replace(end),
            to: end,
        }
    }

    /// Moves the top to where the other side's messages end, so that nothing overwrites them.
    #[inline(always)]
    pub fn set_top(&self, top: usize) -> Result<(), FrameError> {
        if top < self.floor.get() || top > self.block.get().capacity {
            return Err(FrameError::Malformed);
        }
        self.top.set(top);
        Ok(())
    }

    /// Takes a part of a message that the other side wrote on its own copy of the frame. The whole
    /// message ends at `end`.
    #[inline]
    pub fn place(&self, at: usize, part: &[u8], end: usize) -> Result<(), FrameError> {
        self.set_top(at.min(self.top()))?;
        self.reserve(end.saturating_sub(self.top()))?;
        self.set_top(at)?;
        self.put_bytes(part)
    }

    /// Drops everything above `top`, except open messages and what is below them.
    #[inline(always)]
    pub fn rewind(&self, top: usize) {
        self.top.set(top.min(self.top.get()).max(self.floor.get()));
    }

    /// Whatever is written from now on is dropped with the scope.
    #[inline(always)]
    pub fn scope(&self) -> Scope<'_> {
        Scope {
            frame: self,
            start: self.top(),
            moves: self.moves(),
        }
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
        self.skip(self.top.get() % 2)
    }

    /// Has `write` fill the next `length` bytes in place. The frame cannot grow meanwhile.
    #[inline]
    pub fn fill<R>(
        &self,
        length: usize,
        write: impl FnOnce(&mut [u8]) -> R,
    ) -> Result<R, FrameError> {
        let target = self.claim(length)?;
        let _floor = (length > 0).then(|| self.raise_floor(self.top()));
        let was_filling = self.is_filling.replace(true);
        let _flag = Reset(&self.is_filling, was_filling);
        // SAFETY: the bytes are initialised, and above every open message. The floor keeps them from
        // being received, patched or freed, and the flag from being copied.
        Ok(write(unsafe {
            std::slice::from_raw_parts_mut(target.as_ptr(), length)
        }))
    }

    /// Leaves room for values that [`Frame::patch`] writes later.
    #[inline(always)]
    pub fn skip(&self, length: usize) -> Result<(), FrameError> {
        self.claim(length).map(drop)
    }

    /// Overwrites a value that was put at `offset`.
    ///
    /// # Panics
    /// Unless the value lies below the top and above every open message.
    #[inline(always)]
    pub fn patch<T: NoUninit>(&self, offset: usize, value: T) {
        let top = self.top.get();
        assert!(self.floor.get() <= offset && offset <= top && size_of::<T>() <= top - offset);
        // SAFETY: the bytes are below the top, so inside the block, and no message lends them.
        unsafe {
            let target = self.block.get().base.add(offset);
            target.cast::<T>().write_unaligned(value);
        }
    }

    /// Makes sure that `length` more bytes can be written.
    #[inline(always)]
    pub fn reserve(&self, length: usize) -> Result<(), FrameError> {
        self.reserve_from(&Global, length)
    }

    /// As [`Frame::reserve`], with the allocator to ask if the frame must grow.
    #[inline(always)]
    pub fn reserve_from(&self, source: Source, length: usize) -> Result<(), FrameError> {
        if length > self.block.get().capacity - self.top.get() {
            self.grow(source, length)?;
        }
        Ok(())
    }

    /// Moves the top up by `length` bytes, and returns their address.
    #[inline(always)]
    fn claim(&self, length: usize) -> Result<NonNull<u8>, FrameError> {
        let top = self.top.get();
        self.reserve(length)?;
        self.top.set(top + length);
        // SAFETY: the top never passes the capacity.
        Ok(unsafe { self.block.get().base.add(top) })
    }

    #[cold]
    fn grow(&self, source: Source, extra: usize) -> Result<(), FrameError> {
        let top = self.top.get();
        if extra > MAX_MESSAGE_BYTES - top {
            return Err(FrameError::TooLarge);
        } else if self.is_filling.get() {
            return Err(FrameError::Malformed);
        }
        let new = Block::allocate(source, (top + extra).next_power_of_two())?;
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

    /// Empties the frame and gives back the memory that large messages needed, unless a message is
    /// open.
    pub fn trim(&self) {
        if self.floor.get() > 0 {
            return;
        }
        self.top.set(0);
        if self.block.get().capacity > KEPT_BYTES
            && let Ok(small) = Block::allocate(&Global, INITIAL_BYTES)
        {
            self.replace(small);
        }
        for block in self.outgrown.take() {
            // SAFETY: only open messages point into outgrown blocks, and there is none.
            unsafe { block.free() };
        }
    }
}

/// The bytes of a message, which stay as they are until this is dropped.
pub struct Message<'frame> {
    bytes: &'frame [u8],
    _floor: RaisedFloor<'frame>,
}

impl Deref for Message<'_> {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        self.bytes
    }
}

struct RaisedFloor<'frame> {
    floor: &'frame Cell<usize>,
    from: usize,
    to: usize,
}

impl Drop for RaisedFloor<'_> {
    /// Out of order it does nothing, which wastes the space below but frees none that is in use.
    #[inline(always)]
    fn drop(&mut self) {
        if self.floor.get() == self.to {
            self.floor.set(self.from);
        }
    }
}

struct Reset<'frame>(&'frame Cell<bool>, bool);

impl Drop for Reset<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.set(self.1);
    }
}

/// Takes the frame back to where it was. The outermost scope also trims a frame that has grown.
#[must_use]
pub struct Scope<'frame> {
    frame: &'frame Frame,
    start: usize,
    moves: u32,
}

impl Drop for Scope<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.frame.rewind(self.start);
        if self.start == 0 && self.frame.moves() != self.moves {
            self.frame.trim();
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
