//! The expected values are those of Python's `struct` module, and of IEEE 754.

use jynx_logic::numbers::{Format, Items, Value};

struct Packed<'a>(&'a [u8]);

impl Items for Packed<'_> {
    fn item<const N: usize>(&self, index: usize) -> [u8; N] {
        self.0.as_chunks().0[index]
    }
}

fn read(format: &str, item: &[u8]) -> Value {
    let format = Format::parse(format.as_bytes(), item.len()).unwrap();
    Format::numbered(format.to_number()).read(&Packed(item), 0)
}

#[test]
fn integers_keep_their_sign_in_either_byte_order() {
    assert_eq!(read("b", &[0xfe]), Value::Int(-2));
    assert_eq!(read("B", &[0xfe]), Value::Int(254));
    assert_eq!(read("<h", &[0x01, 0x80]), Value::Int(-32767));
    assert_eq!(read(">h", &[0x01, 0x80]), Value::Int(384));
    assert_eq!(read("!i", &[0xff, 0xff, 0xfe, 0x00]), Value::Int(-512));
    assert_eq!(read("q", &[0xff; 8]), Value::Int(-1));
    assert_eq!(read("Q", &[0xff; 8]), Value::Large(u64::MAX));
    assert_eq!(read("?", &[7]), Value::Int(1));
}

#[test]
fn floats_of_each_size_widen_exactly() {
    let half = |bits: u16| read(">e", &bits.to_be_bytes()).to_double().unwrap();
    assert_eq!([0x3c00, 0xc100, 0x7bff].map(half), [1.0, -2.5, 65504.0]);
    assert_eq!(
        [0x0001, 0x03ff].map(half),
        [5.960464477539063e-8, 6.097555160522461e-5]
    );
    assert_eq!(half(0xfc00), f64::NEG_INFINITY);
    assert!(half(0x7e00).is_nan() && half(0x8000).is_sign_negative());
    assert_eq!(
        read("<f", &[0xcd, 0xcc, 0xcc, 0x3d]),
        Value::Float(0.10000000149011612)
    );
    assert_eq!(
        read(">d", &[0x3f, 0xf8, 0, 0, 0, 0, 0, 0]),
        Value::Float(1.5)
    );
}

#[test]
fn only_single_numbers_of_a_fitting_size_are_formats() {
    for (format, bytes) in [
        ("O", 8),
        ("Zd", 16),
        ("g", 16),
        ("2d", 16),
        ("d", 4),
        ("i", 3),
        ("", 1),
    ] {
        assert_eq!(Format::parse(format.as_bytes(), bytes), None, "{format}");
    }
}

#[test]
fn an_integer_becomes_a_float_only_if_that_is_exact() {
    assert_eq!(Value::Int(1 << 53).to_double(), Some(9007199254740992.0));
    assert_eq!(Value::Int((1 << 53) + 1).to_double(), None);
    assert_eq!(
        Value::Int(i64::MIN).to_double(),
        Some(-9223372036854775808.0)
    );
    assert_eq!(Value::Large(u64::MAX).to_double(), None);
    assert_eq!(Value::Int(1 << 24).to_float(), Some(16777216.0));
    assert_eq!(Value::Int((1 << 24) + 1).to_float(), None);
}

#[test]
fn a_double_takes_the_nearest_float_unless_that_overflows() {
    assert_eq!(Value::Float(0.1).to_float(), Some(0.1));
    assert_eq!(Value::Float(1e39).to_float(), None);
    assert_eq!(Value::Float(f64::INFINITY).to_float(), Some(f32::INFINITY));
}

#[test]
fn only_a_whole_number_in_range_becomes_an_integer() {
    let long = |number: f64| Value::Float(number).to_integer::<i64>();
    assert_eq!(long(-9223372036854775808.0), Some(i64::MIN));
    assert_eq!([9223372036854775808.0, 1.5, f64::NAN].map(long), [None; 3]);
    assert_eq!(Value::Int(-128).to_integer(), Some(i8::MIN));
    assert_eq!(Value::Int(128).to_integer::<i8>(), None);
    assert_eq!(Value::Large(1 << 63).to_integer::<i64>(), None);
}

#[test]
fn a_conversion_names_the_first_item_that_does_not_fit() {
    let (format, items) = (
        Format::parse(b">h", 2).unwrap(),
        Packed(&[0, 1, 0, 2, 0, 3, 1, 0]),
    );
    let mut target = [0_i8; 2];
    assert_eq!(
        format.convert(&items, 1, &mut target, Value::to_integer),
        Ok(())
    );
    assert_eq!(target, [2, 3]);
    assert_eq!(
        format.convert(&items, 2, &mut target, Value::to_integer),
        Err(3)
    );
}
