//! Reads numbers of any buffer format into Java's primitive arrays, by the rules that
//! Java's codecs have for one number.

use std::mem::MaybeUninit;

use jynx_jvm::{Element, Env, jobject};

/// Converted items go to Java this many at a time, from the cache.
const CHUNK: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    Signed,
    Unsigned,
    Float,
    Bool,
}

/// A kind of item. It travels through Java as one number.
#[derive(Clone, Copy)]
pub struct Format {
    family: Family,
    bytes: usize,
    is_swapped: bool,
}

#[derive(Clone, Copy)]
enum Value {
    Int(i64),
    /// Above `i64::MAX`.
    Large(u64),
    Float(f64),
}

impl Format {
    /// None unless the items are booleans, integers, or floats of up to 64 bits.
    pub fn parse(format: &[u8], bytes: usize) -> Option<Self> {
        let (is_big_endian, code) = match *format {
            [code] | [b'@' | b'=' | b'^', code] => (cfg!(target_endian = "big"), code),
            [b'<', code] => (false, code),
            [b'>' | b'!', code] => (true, code),
            _ => return None,
        };
        let family = match (code, bytes) {
            (b'b' | b'h' | b'i' | b'l' | b'q' | b'n', 1 | 2 | 4 | 8) => Family::Signed,
            (b'B' | b'H' | b'I' | b'L' | b'Q' | b'N', 1 | 2 | 4 | 8) => Family::Unsigned,
            (b'e', 2) | (b'f', 4) | (b'd', 8) => Family::Float,
            (b'?', 1) => Family::Bool,
            _ => return None,
        };
        Some(Self {
            family,
            bytes,
            is_swapped: bytes > 1 && is_big_endian != cfg!(target_endian = "big"),
        })
    }

    pub fn to_number(self) -> i32 {
        i32::from_le_bytes([
            self.family as u8,
            self.bytes as u8,
            self.is_swapped.into(),
            0,
        ])
    }

    pub fn numbered(number: i32) -> Self {
        let [family, bytes, is_swapped, _] = number.to_le_bytes().map(usize::from);
        Self {
            family: [
                Family::Signed,
                Family::Unsigned,
                Family::Float,
                Family::Bool,
            ][family],
            bytes,
            is_swapped: is_swapped != 0,
        }
    }

    /// No number is a `boolean`, and only an unsigned one of 16 bits is a `char`.
    pub fn converts_to(self, element: Element) -> bool {
        match element {
            Element::Boolean => self.family == Family::Bool,
            Element::Char => self.is_laid_out_as(element),
            _ => true,
        }
    }

    /// Apart from its byte order. A Python `bool` never is, since any byte but 0 is true.
    fn is_laid_out_as(self, element: Element) -> bool {
        self.bytes == element.bytes()
            && match element {
                Element::Double | Element::Float => self.family == Family::Float,
                Element::Char => self.family == Family::Unsigned,
                Element::Boolean => false,
                _ => self.family == Family::Signed,
            }
    }

    /// # Safety
    /// `item` must point to one item.
    #[inline(always)]
    unsafe fn read(self, item: *const u8) -> Value {
        // SAFETY: the caller's promise.
        let bits: u64 = unsafe {
            match self.bytes {
                1 => item.read().into(),
                2 => item.cast::<u16>().read_unaligned().into(),
                4 => item.cast::<u32>().read_unaligned().into(),
                _ => item.cast::<u64>().read_unaligned(),
            }
        };
        let unused = 64 - 8 * self.bytes;
        let bits = if self.is_swapped {
            bits.swap_bytes() >> unused
        } else {
            bits
        };
        match (self.family, self.bytes) {
            (Family::Signed, _) => Value::Int((bits << unused) as i64 >> unused),
            (Family::Unsigned, _) => bits.try_into().map_or(Value::Large(bits), Value::Int),
            (Family::Bool, _) => Value::Int((bits != 0).into()),
            (Family::Float, 2) => Value::Float(widen_half(bits as u16)),
            (Family::Float, 4) => Value::Float(f32::from_bits(bits as u32).into()),
            (Family::Float, _) => Value::Float(f64::from_bits(bits)),
        }
    }

    /// # Safety
    /// `item` must point to one item.
    pub unsafe fn show(self, item: *const u8) -> String {
        // SAFETY: the caller's promise.
        match unsafe { self.read(item) } {
            Value::Int(number) => number.to_string(),
            Value::Large(number) => number.to_string(),
            Value::Float(number) => format!("{number:?}"),
        }
    }
}

/// IEEE 754 binary16: a sign, 5 bits of exponent and 10 of fraction.
#[inline]
fn widen_half(bits: u16) -> f64 {
    let (exponent, fraction) = (bits >> 10 & 0x1f, bits & 0x3ff);
    let magnitude = match (exponent, fraction) {
        (0x1f, 0) => f64::INFINITY,
        (0x1f, _) => f64::NAN,
        // Read as a double, the same fields are too small by the difference of the two biases.
        (1.., _) => f64::from_bits((u64::from(bits & 0x7fff) << 42) + ((1023 - 15) << 52)),
        (0, _) => f64::from(fraction) / f64::from(1 << 24),
    };
    if bits >> 15 == 0 {
        magnitude
    } else {
        -magnitude
    }
}

impl Value {
    #[inline(always)]
    fn to_double(self) -> Option<f64> {
        let fits = |bits: u64| bits.leading_zeros() + bits.trailing_zeros() >= 64 - 53;
        match self {
            Self::Int(number) => fits(number.unsigned_abs()).then_some(number as f64),
            Self::Large(number) => fits(number).then_some(number as f64),
            Self::Float(number) => Some(number),
        }
    }

    /// An integer must be exact. A float takes the nearest value, unless that overflows.
    #[inline(always)]
    fn to_float(self) -> Option<f32> {
        let wide = self.to_double()?;
        let narrow = wide as f32;
        let fits = match self {
            Self::Float(_) => narrow.is_infinite() == wide.is_infinite(),
            _ => f64::from(narrow) == wide,
        };
        fits.then_some(narrow)
    }

    #[inline(always)]
    fn to_integer<T: TryFrom<i64>>(self) -> Option<T> {
        match self {
            Self::Int(number) => number.try_into().ok(),
            // The cast saturates, and 2^63 is what `i64::MAX` rounds to.
            Self::Float(number) if number as i64 as f64 == number && number < i64::MAX as f64 => {
                (number as i64).try_into().ok()
            }
            _ => None,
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
        self.format.is_laid_out_as(element)
            && !self.format.is_swapped
            && self.stride == element.bytes() as isize
    }

    /// Fills an array from its element `start` on. An error is the index of an item that does not fit.
    ///
    /// # Safety
    /// The row's memory must be alive, and `array` must be a live array of `element` with the room.
    pub unsafe fn copy_to(
        self,
        env: Env,
        array: jobject,
        element: Element,
        start: usize,
    ) -> Result<(), usize> {
        let mut put = |at: usize, count: usize, source: *const u8| {
            // SAFETY: the caller's promise, and each use below passes `count` valid elements.
            unsafe { env.set_region(array, element, start + at, count, source) }
        };
        // SAFETY: the caller's promise.
        unsafe {
            match element {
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
        for start in (0..self.count).step_by(CHUNK) {
            let slots = &mut chunk[..CHUNK.min(self.count - start)];
            // Each format gets a loop of its own, in which `read` has no choices left to make.
            macro_rules! loops {
                ($($family:ident $($bytes:literal)+,)+) => {
                    match (self.format.family, self.format.bytes) {
                        $($((Family::$family, $bytes) => {
                            let format = Format { family: Family::$family, bytes: $bytes, ..self.format };
                            for (slot, at) in slots.iter_mut().zip(start..) {
                                let item = self.first.wrapping_offset(at as isize * self.stride);
                                // SAFETY: the item is in the row.
                                slot.write(narrow(unsafe { format.read(item) }).ok_or(at)?);
                            }
                        })+)+
                        _ => return Err(start),
                    }
                };
            }
            loops!(Signed 1 2 4 8, Unsigned 1 2 4 8, Float 2 4 8, Bool 1,);
            put(start, slots.len(), slots.as_ptr().cast());
        }
        Ok(())
    }
}
