use jynx_logic::epoch::Epoch;

#[test]
fn a_watch_ends_with_the_next_message_and_does_not_come_back() {
    let epoch = Epoch::new();
    let (first, second) = (epoch.watch(), epoch.watch());
    assert!(epoch.is_still(first) && epoch.is_still(second));
    epoch.advance();
    assert!(!epoch.is_still(first));
    let later = epoch.watch();
    assert!(epoch.is_still(later) && !epoch.is_still(first));
}
