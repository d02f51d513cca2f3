//! Converts numbers of any buffer format for Java's primitive arrays, by the rules that Java's
//! codecs have for one number.

use std::fmt;

use half::f16;

/// Where the items of a buffer are.
pub trait Items {
    /// `N` is the size of an item.
    fn item<const N: usize>(&self, index: usize) -> [u8; N];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Signed,
    Unsigned,
    Float,
    Bool,
}

/// A kind of item. It travels through Java as one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    family: Family,
    bytes: usize,
    is_swapped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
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

    pub fn family(self) -> Family {
        self.family
    }

    pub fn bytes(self) -> usize {
        self.bytes
    }

    /// Whether its byte order is not the machine's.
    pub fn is_swapped(self) -> bool {
        self.is_swapped
    }

    /// Fills `target` with the items from `start` on. An error is the index of one that does not fit.
    #[inline]
    pub fn convert<T>(
        self,
        items: &impl Items,
        start: usize,
        target: &mut [T],
        narrow: impl Fn(Value) -> Option<T>,
    ) -> Result<(), usize> {
        // Each format gets a loop of its own, in which `read` has no choices left to make.
        macro_rules! loops {
            ($($family:ident $($bytes:literal)+,)+) => {
                match (self.family, self.bytes) {
                    $($((Family::$family, $bytes) => {
                        let format = Self { family: Family::$family, bytes: $bytes, ..self };
                        for (place, at) in target.iter_mut().zip(start..) {
                            *place = narrow(format.read(items, at)).ok_or(at)?;
                        }
                    })+)+
                    _ => return Err(start),
                }
            };
        }
        loops!(Signed 1 2 4 8, Unsigned 1 2 4 8, Float 2 4 8, Bool 1,);
        Ok(())
    }

    #[inline(always)]
    pub fn read(self, items: &impl Items, index: usize) -> Value {
        let bits: u64 = match self.bytes {
            1 => u8::from_ne_bytes(items.item(index)).into(),
            2 => u16::from_ne_bytes(items.item(index)).into(),
            4 => u32::from_ne_bytes(items.item(index)).into(),
            _ => u64::from_ne_bytes(items.item(index)),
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
            (Family::Float, 2) => Value::Float(f16::from_bits(bits as u16).to_f64()),
            (Family::Float, 4) => Value::Float(f32::from_bits(bits as u32).into()),
            (Family::Float, _) => Value::Float(f64::from_bits(bits)),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(number) => write!(out, "{number}"),
            Self::Large(number) => write!(out, "{number}"),
            Self::Float(number) => write!(out, "{number:?}"),
        }
    }
}

impl Value {
    #[inline(always)]
    pub fn to_double(self) -> Option<f64> {
        let fits = |bits: u64| bits.leading_zeros() + bits.trailing_zeros() >= 64 - 53;
        match self {
            Self::Int(number) => fits(number.unsigned_abs()).then_some(number as f64),
            Self::Large(number) => fits(number).then_some(number as f64),
            Self::Float(number) => Some(number),
        }
    }

    /// An integer must be exact. A float takes the nearest value, unless that overflows.
    #[inline(always)]
    pub fn to_float(self) -> Option<f32> {
        let wide = self.to_double()?;
        let narrow = wide as f32;
        let fits = match self {
            Self::Float(_) => narrow.is_infinite() == wide.is_infinite(),
            _ => f64::from(narrow) == wide,
        };
        fits.then_some(narrow)
    }

    #[inline(always)]
    pub fn to_integer<T: TryFrom<i64>>(self) -> Option<T> {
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
