//! Bounds-checked reading of one message. Numbers are unaligned, in the machine's byte order.

use bytemuck::AnyBitPattern;

use crate::{FrameError, Tag};

/// Splits a message into its values and its trailer.
///
/// A message ends with the references that it hands over (a `u64` each) and their count (`u32`).
/// The receiver releases those that it did not read, so a failure half-way leaks nothing.
#[inline(always)]
pub fn split_trailer(message: &[u8]) -> Result<(Reader<'_>, Reader<'_>), FrameError> {
    let (rest, count) = message.split_last_chunk().ok_or(FrameError::Malformed)?;
    let length = u32::from_ne_bytes(*count) as usize * size_of::<u64>();
    let boundary = rest.len().checked_sub(length);
    let (values, trailer) = rest.split_at(boundary.ok_or(FrameError::Malformed)?);
    Ok((Reader::new(values), Reader::new(trailer)))
}

#[derive(Clone, Default)]
pub struct Reader<'message> {
    rest: &'message [u8],
}

impl<'message> Reader<'message> {
    #[inline(always)]
    pub fn new(message: &'message [u8]) -> Self {
        Self { rest: message }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    #[inline(always)]
    pub fn bytes(&mut self, length: usize) -> Result<&'message [u8], FrameError> {
        self.rest.split_off(..length).ok_or(FrameError::Malformed)
    }

    #[inline(always)]
    pub fn get<T: AnyBitPattern>(&mut self) -> Result<T, FrameError> {
        self.bytes(size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    #[inline(always)]
    pub fn tag(&mut self) -> Result<Tag, FrameError> {
        Tag::from_bits(self.get()?).ok_or(FrameError::Malformed)
    }

    /// A count of things that follow. Each takes a byte or more, which bounds what is allocated.
    #[inline(always)]
    pub fn count(&mut self) -> Result<usize, FrameError> {
        let count = self.get::<u32>()? as usize;
        if count > self.rest.len() {
            return Err(FrameError::Malformed);
        }
        Ok(count)
    }

    /// A count of bytes, and those bytes.
    #[inline(always)]
    pub fn counted_bytes(&mut self) -> Result<&'message [u8], FrameError> {
        let length = self.count()?;
        self.bytes(length)
    }

    /// A count of UTF-16 code units, padding to an even address, and those units.
    #[inline(always)]
    pub fn utf16(&mut self) -> Result<&'message [u16], FrameError> {
        let length = self.count()?;
        self.bytes(self.rest.as_ptr().addr() % 2)?;
        bytemuck::try_cast_slice(self.bytes(length * 2)?).map_err(|_| FrameError::Malformed)
    }
}
