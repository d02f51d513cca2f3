use jynx_logic::shape::strides;

#[test]
fn strides_are_those_that_numpy_gives_in_c_order() {
    assert_eq!(strides(&[2, 3, 4], 8, 192), Some(vec![96, 32, 8]));
    assert_eq!(strides(&[], 4, 4), Some(vec![]));
    assert!(strides(&[0, isize::MAX], 8, 0).is_some());
}

#[test]
fn a_shape_must_cover_exactly_its_memory() {
    for shape in [&[5][..], &[3], &[-2, -2], &[1 << 61, 2], &[(1 << 61) + 4]] {
        assert_eq!(strides(shape, 8, 32), None, "{shape:?}");
    }
}
