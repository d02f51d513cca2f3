//! Tables for one pass. Any thread may run one, so their memory goes back to the system at its end.

pub use jynx_os::scratch::Scratch;
use rustc_hash::FxBuildHasher;

pub type List<T> = allocator_api2::vec::Vec<T, Scratch>;
pub type Map<K, V> = hashbrown::HashMap<K, V, FxBuildHasher, Scratch>;

pub fn list<T>(items: impl IntoIterator<Item = T>) -> List<T> {
    let mut list = List::new_in(Scratch);
    list.extend(items);
    list
}
