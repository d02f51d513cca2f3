//! The layout of a buffer with several dimensions.

/// The strides of items side by side in C order. Nothing unless they take exactly `bytes`.
pub fn strides(shape: &[isize], item_bytes: usize, bytes: usize) -> Option<Vec<isize>> {
    let mut strides = vec![0; shape.len()];
    let mut total = isize::try_from(item_bytes).ok()?;
    for (stride, &length) in strides.iter_mut().zip(shape).rev() {
        *stride = total;
        // It may overflow on the way to a dimension that is empty.
        total = total.saturating_mul((length >= 0).then_some(length)?);
    }
    (total != isize::MAX && total.cast_unsigned() == bytes).then_some(strides)
}
