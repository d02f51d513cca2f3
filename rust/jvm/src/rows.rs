//! Copies numbers of any format from native memory into Java's primitive arrays.

use std::mem::MaybeUninit;

use jynx_logic::numbers::{Family, Format, Items, Value};

use crate::{Array, Element};

/// Converted items go to Java this many at a time, from the cache.
const CHUNK: usize = 1024;

impl Element {
    /// No number is a `boolean`, and only an unsigned one of 16 bits is a `char`.
    pub fn takes(self, format: Format) -> bool {
        match self {
            Self::Boolean => format.family() == Family::Bool,
            Self::Char => self.is_laid_out_as(format),
            _ => true,
        }
    }

    /// Apart from the byte order. A Python `bool` never is, since any byte but 0 is true.
    fn is_laid_out_as(self, format: Format) -> bool {
        format.bytes() == self.bytes()
            && match self {
                Self::Double | Self::Float => format.family() == Family::Float,
                Self::Char => format.family() == Family::Unsigned,
                Self::Boolean => false,
                _ => format.family() == Family::Signed,
            }
    }
}

/// Items of one format, each `stride` bytes after the last.
#[derive(Clone, Copy)]
pub struct Row {
    pub first: *const u8,
    pub stride: isize,
    pub count: usize,
    pub format: Format,
}

impl Row {
    /// Whether its bytes are those of an array of `element`.
    pub fn is_laid_out_as(self, element: Element) -> bool {
        element.is_laid_out_as(self.format)
            && !self.format.is_swapped()
            && self.stride == element.bytes() as isize
    }

    /// The first item, as text.
    ///
    /// # Safety
    /// The row's memory must be alive, and hold an item.
    pub unsafe fn show(self) -> String {
        self.format.read(&Alive(self), 0).to_string()
    }

    /// Fills an array from `start` on. An error is the index of an item that does not fit.
    ///
    /// # Safety
    /// The row's memory must be alive, and the array must have the room.
    pub unsafe fn copy_to(self, array: &Array<'_>, start: usize) -> Result<(), usize> {
        let mut put = |at: usize, count: usize, source: *const u8| {
            // SAFETY: the caller's promise, and each use below passes `count` valid elements.
            unsafe { array.set_region(start + at, count, source) }
        };
        // SAFETY: the caller's promise.
        unsafe {
            match array.element() {
                Element::Double => self.convert(&mut put, Value::to_double),
                Element::Float => self.convert(&mut put, Value::to_float),
                Element::Long => self.convert(&mut put, Value::to_integer::<i64>),
                Element::Int => self.convert(&mut put, Value::to_integer::<i32>),
                Element::Short => self.convert(&mut put, Value::to_integer::<i16>),
                Element::Char => self.convert(&mut put, Value::to_integer::<u16>),
                Element::Byte | Element::Boolean => self.convert(&mut put, Value::to_integer::<i8>),
            }
        }
    }

    /// # Safety
    /// The row's memory must be alive.
    unsafe fn convert<T: Copy>(
        self,
        put: &mut dyn FnMut(usize, usize, *const u8),
        narrow: impl Fn(Value) -> Option<T>,
    ) -> Result<(), usize> {
        let mut chunk = [MaybeUninit::<T>::uninit(); CHUNK];
        let narrow = |value| narrow(value).map(MaybeUninit::new);
        for start in (0..self.count).step_by(CHUNK) {
            let places = &mut chunk[..CHUNK.min(self.count - start)];
            self.format.convert(&Alive(self), start, places, narrow)?;
            put(start, places.len(), places.as_ptr().cast());
        }
        Ok(())
    }
}

/// A row whose memory is alive. It is only given to the row's own format, with indexes in the row.
struct Alive(Row);

impl Items for Alive {
    #[inline(always)]
    fn item<const N: usize>(&self, index: usize) -> [u8; N] {
        let item = self.0.first.wrapping_offset(index as isize * self.0.stride);
        // SAFETY: the item is in the row, and the format asks for as many bytes as it has.
        unsafe { item.cast::<[u8; N]>().read() }
    }
}
