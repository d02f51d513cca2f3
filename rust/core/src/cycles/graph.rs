//! The Python objects that only handles keep alive, as far as they lead to Java objects.
//!
//! An object is alive for some other reason if it has more references than the scan has seen. So
//! whatever the scan cannot see into keeps its contents alive, and nothing live is ever given up.

use std::iter::repeat_n;
use std::ops::Range;

use jynx_python::heap;
use pyo3::Borrowed;
use pyo3::types::{PyModule, PyType};
use rustc_hash::FxHashSet;

use super::scratch::{List, Map, list};
use crate::java::{Host, Stubs};
use crate::prelude::*;
use crate::runtime::RUNTIME;

/// Python can get at the object without a handle, so only a frozen heap may give it up.
const EXPOSED: i64 = 1;
/// Exposed by a weak reference, and no class. Java counts these to see them pile up.
const COUNTED: i64 = 2;

struct Node<'py> {
    object: Borrowed<'py, 'py, PyAny>,
    /// References that the scan has not accounted for.
    unseen: isize,
    edges: Range<usize>,
    /// For a stub of this host: its slot, and how often it was received.
    link: Option<(u32, u32)>,
}

pub struct Graph<'py> {
    nodes: List<Node<'py>>,
    edges: List<u32>,
    /// Each handle, and its node.
    roots: List<(u64, u32)>,
    /// The nodes that only handles keep alive and that lead to a stub, in the order described.
    kept: List<u32>,
    /// Each node's place in `kept`.
    places: List<Option<u32>>,
}

impl<'py> Graph<'py> {
    /// # Safety
    /// The heap must stay frozen for as long as the graph lives.
    pub unsafe fn scan(py: Python<'py>, host: &Host) -> Self {
        let mut graph = Self {
            nodes: list([]),
            edges: list([]),
            roots: list([]),
            kept: list([]),
            places: list([]),
        };
        // SAFETY: the caller's promise.
        RUNTIME
            .stubs
            .with(py, |stubs| unsafe { graph.explore(py, host, stubs) });
        graph.select();
        graph
    }

    unsafe fn explore(&mut self, py: Python<'py>, host: &Host, stubs: &Stubs) {
        let imported = imported_modules(py);
        let mut numbers = Map::default();
        let mut see = |nodes: &mut List<Node<'py>>, object: Borrowed<'py, 'py, PyAny>| {
            let link = heap::has_heap_type(&object)
                .then(|| stubs.link_of(&object, host))
                .flatten();
            let address = object.as_ptr().addr();
            if (link.is_none() && !heap::is_container(&object)) || imported.contains(&address) {
                return None;
            }
            let number = *numbers.entry(address).or_insert_with(|| {
                nodes.push(Node {
                    object,
                    unseen: heap::reference_count(&object),
                    edges: 0..0,
                    link,
                });
                nodes.len() as u32 - 1
            });
            nodes[number as usize].unseen -= 1;
            Some(number)
        };

        RUNTIME.handles.with(py, |handles| {
            for (handle, object) in handles.iter() {
                // SAFETY: nothing is freed while the heap is frozen.
                let object = unsafe { Borrowed::from_ptr(py, object.as_ptr()) };
                self.roots
                    .extend(see(&mut self.nodes, object).map(|node| (handle, node)));
            }
        });
        let mut next = 0;
        while let Some(object) = self.nodes.get(next).map(|node| node.object) {
            let start = self.edges.len();
            // SAFETY: as above, and the closure does not panic.
            unsafe {
                heap::for_each_referent(&object, |referent| {
                    self.edges.extend(see(&mut self.nodes, referent))
                })
            };
            self.nodes[next].edges = start..self.edges.len();
            next += 1;
        }
    }

    fn edges_of(&self, node: u32) -> &[u32] {
        &self.edges[self.nodes[node as usize].edges.clone()]
    }

    fn select(&mut self) {
        let all = 0..self.nodes.len() as u32;
        let node = |number: &u32| &self.nodes[*number as usize];
        let held_elsewhere = all.clone().filter(|number| node(number).unseen != 0);
        let alive = flood(self.nodes.len(), held_elsewhere, |number| {
            self.edges_of(number)
        });
        let only_java = all.filter(|number| !alive[*number as usize]);

        let edges_back = |from| self.edges_of(from).iter().map(move |to| (*to, from));
        let mut backwards = list(only_java.clone().flat_map(edges_back));
        backwards.sort_unstable();
        let targets = list(backwards.iter().map(|(to, _)| *to));
        let sources = list(backwards.into_iter().map(|(_, from)| from));
        let referrers = |to: u32| {
            &sources
                [targets.partition_point(|it| *it < to)..targets.partition_point(|it| *it <= to)]
        };
        let stubs = only_java
            .clone()
            .filter(|number| node(number).link.is_some());
        let leads_to_java = flood(self.nodes.len(), stubs, referrers);

        self.kept = list(only_java.filter(|number| leads_to_java[*number as usize]));
        self.places = list(repeat_n(None, self.nodes.len()));
        for (place, number) in (0..).zip(&self.kept) {
            self.places[*number as usize] = Some(place);
        }
        self.roots
            .retain(|(_, node)| self.places[*node as usize].is_some());
    }

    /// The handles that lead to Java objects which nothing else in Python keeps alive.
    pub fn handles(&self) -> impl Iterator<Item = u64> {
        self.roots.iter().map(|(handle, _)| *handle)
    }

    /// The count of nodes; for each its slot or -1, how often that was received, its flags, and its
    /// counted edges; then each handle and its node.
    pub fn describe(&self) -> List<i64> {
        let place = |number: &u32| self.places[*number as usize];
        let mut handled = list(repeat_n(false, self.nodes.len()));
        for (_, node) in &self.roots {
            handled[*node as usize] = true;
        }
        let mut words = list([self.kept.len() as i64]);
        for number in &self.kept {
            let node = &self.nodes[*number as usize];
            let edges = self
                .edges_of(*number)
                .iter()
                .filter(|to| place(to).is_some());
            // Java can send a stub's object again, and Python then has all that the stub holds.
            let holds_more = |to: &u32| !self.is_class(*to);
            let revivable =
                node.link.is_some() && !handled[*number as usize] && edges.clone().any(holds_more);
            let flags = match heap::is_weakly_referenced(&node.object) {
                true if self.is_class(*number) => EXPOSED,
                true => EXPOSED | COUNTED,
                false => i64::from(revivable) * EXPOSED,
            };
            let (slot, received) = node
                .link
                .map_or((-1, 0), |(slot, count)| (slot.into(), count.into()));
            words.extend([slot, received, flags, edges.clone().count() as i64]);
            words.extend(edges.filter_map(place).map(i64::from));
        }
        for (handle, node) in &self.roots {
            words.extend(
                [*handle as i64]
                    .into_iter()
                    .chain(place(node).map(i64::from)),
            );
        }
        words
    }

    fn is_class(&self, node: u32) -> bool {
        self.nodes[node as usize].object.is_instance_of::<PyType>()
    }

    pub fn described(&self, place: u32) -> Result<Borrowed<'py, 'py, PyAny>> {
        let number = self.kept.get(place as usize).ok_or_else(Error::malformed)?;
        Ok(self.nodes[*number as usize].object)
    }
}

/// These are alive, and lead to most of the heap, so the scan stops at them.
fn imported_modules(py: Python<'_>) -> FxHashSet<usize> {
    let mut imported = FxHashSet::default();
    let modules = crate::package::modules(py);
    // SAFETY: the heap is frozen. Iterating would take the dict's lock, which a stopped thread may hold.
    unsafe {
        heap::for_each_referent(modules, |module| {
            if let Ok(module) = module.cast::<PyModule>() {
                imported.extend([module.as_ptr().addr(), module.dict().as_ptr().addr()]);
            }
        });
    }
    imported
}

/// Which of `count` nodes can be reached from `starts`.
fn flood<'a>(
    count: usize,
    starts: impl Iterator<Item = u32>,
    next: impl Fn(u32) -> &'a [u32],
) -> List<bool> {
    let mut reached = list(repeat_n(false, count));
    let mut pending = list(starts);
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut reached[node as usize], true) {
            pending.extend(next(node));
        }
    }
    reached
}
