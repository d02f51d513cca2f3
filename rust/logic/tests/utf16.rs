use jynx_logic::utf16::{encode, has_surrogate_pair, length};

fn units_of(points: &[u32]) -> Vec<u16> {
    let mut units = vec![[0; 2]; length(points)];
    encode(points, &mut units);
    units.into_iter().map(u16::from_ne_bytes).collect()
}

#[test]
fn every_character_is_encoded_as_the_standard_library_does() {
    let text: String = ('\0'..=char::MAX).collect();
    let points: Vec<u32> = text.chars().map(u32::from).collect();
    assert!(units_of(&points).into_iter().eq(text.encode_utf16()));
    assert!(!has_surrogate_pair(&points));
}

#[test]
fn lone_surrogates_are_kept_and_a_pair_of_them_is_noticed() {
    assert_eq!(units_of(&[0xdc00, 0xd800]), [0xdc00, 0xd800]);
    assert!(!has_surrogate_pair(&[0xdc00_u32, 0xd800, 0x41, 0xdc00]));
    assert!(has_surrogate_pair(&[0x41_u16, 0xdbff, 0xdfff]));
}
