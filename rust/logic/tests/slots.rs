use std::collections::HashMap;

use jynx_logic::slots::Slots;

#[test]
fn a_removed_handle_does_not_find_the_next_value_of_its_slot() {
    let mut slots = Slots::<_, 1>::new();
    let old = slots.insert(0, "old");
    assert_eq!(slots.remove(old), Some("old"));
    let new = slots.insert(0, "new");
    assert_eq!(new as u32, old as u32, "the index is reused");
    assert_eq!(slots.get_mut(old), None);
    assert_eq!(slots.remove(old), None);
    assert_eq!(slots.get_mut(new), Some(&mut "new"));
}

#[test]
fn a_handle_that_was_never_given_finds_nothing_and_frees_nothing() {
    let mut slots = Slots::<_, 1>::new();
    let first = slots.insert(0, 1);
    slots.remove(first);
    for guess in [first + (1 << 32), first + 1, u64::MAX] {
        assert_eq!(slots.remove(guess), None);
    }
    assert_ne!(slots.insert(0, 2) as u32, slots.insert(0, 3) as u32);
}

#[test]
fn shards_share_no_index_and_agree_with_a_map() {
    type Shard = Slots<u32, 4>;
    let random = &mut fastrand::Rng::with_seed(1);
    let mut shards: [_; 4] = std::array::from_fn(|_| Shard::new());
    let (mut by_index, mut live) = (HashMap::new(), Vec::new());
    for value in 0..100_000 {
        if live.is_empty() || random.u8(..3) > 0 {
            let shard = random.usize(..4);
            let handle = shards[shard].insert(shard, value);
            assert_eq!(Shard::shard_of(handle), shard);
            assert_eq!(by_index.insert(handle as u32, (handle, value)), None);
            live.push(handle);
        } else {
            let handle = live.swap_remove(random.usize(..live.len()));
            let (_, value) = by_index.remove(&(handle as u32)).unwrap();
            assert_eq!(shards[Shard::shard_of(handle)].remove(handle), Some(value));
        }
    }
    let listed = (0..4).flat_map(|shard| shards[shard].iter(shard));
    let listed: HashMap<_, _> = listed
        .map(|(handle, value)| (handle as u32, (handle, *value)))
        .collect();
    assert_eq!(listed, by_index);
    let highest = *by_index.keys().max().unwrap() as usize;
    assert!(highest < 2 * by_index.len(), "indexes stay dense");
}
