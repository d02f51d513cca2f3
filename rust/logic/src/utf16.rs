//! Python's code points as Java's code units. A lone surrogate stays as it is.

/// How many code units the text takes.
#[inline]
pub fn length(points: &[u32]) -> usize {
    points.len() + points.iter().filter(|point| **point > 0xffff).count()
}

/// Writes as many code units as `target` has room for, in the machine's byte order.
#[inline]
pub fn encode(points: &[u32], target: &mut [[u8; 2]]) {
    let mut places = target.iter_mut();
    let mut put = |unit: u32| {
        if let Some(place) = places.next() {
            *place = (unit as u16).to_ne_bytes();
        }
    };
    for &point in points {
        if let Some(above) = point.checked_sub(0x1_0000) {
            put(0xd800 | above >> 10);
            put(0xdc00 | above & 0x3ff);
        } else {
            put(point);
        }
    }
}

/// Whether Java would read two of these code points as one character.
pub fn has_surrogate_pair<T: Copy + Into<u32>>(points: &[T]) -> bool {
    let block = |point: &T| (*point).into() >> 10;
    // No early exit, so that the loop is vectorised. Nearly all text ends here.
    let has_high = (points.iter()).fold(false, |seen, point| seen | (block(point) == 0x36));
    has_high && (points.windows(2)).any(|pair| (block(&pair[0]), block(&pair[1])) == (0x36, 0x37))
}
