//! Follows the references from every handle, and counts them.
//!
//! An object is alive for some other reason if it has more references than the scan has seen. So
//! whatever the scan cannot see into keeps its contents alive, and nothing live is ever given up.
//!
//! An object with one reference lives and dies with its owner, so it becomes part of its owner's
//! node. Most of a large model is like that, and takes no memory here.

use jynx_python::heap::{self, Frozen};
use pyo3::Borrowed;
use pyo3::types::PyModule;

use super::numbers::Numbers;
use super::scratch::{List, Map, list};
use crate::java::{Held, Host};
use crate::prelude::*;

/// A count this high marks an immortal object, or one whose references CPython does not all count.
const UNCOUNTED: isize = 1 << 29;

/// How deep the scan recurses into the parts of a node, before it leaves the rest for later.
const MAX_DEPTH: u32 = 16;

/// In place of a number, for an object that the scan does not enter.
const KNOWN_ALIVE: u32 = Numbers::NONE - 1;

type Seen<'py> = Borrowed<'py, 'py, PyAny>;

pub struct Node<'py> {
    pub object: Seen<'py>,
    /// References that the scan has not accounted for.
    pub unseen: i32,
    /// Its edges start where those of the node before end.
    edges_end: u32,
}

pub struct Scan<'py> {
    pub nodes: List<Node<'py>>,
    edges: List<u32>,
    /// Each handle, and its node.
    pub roots: List<(u64, u32)>,
    /// What each stub of this host holds, by its node.
    pub stubs: Map<u32, Held>,
    pub followed: usize,
}

impl<'py> Scan<'py> {
    /// Gives up after `limit` references.
    pub fn from_handles(heap: &'py Frozen<'py>, host: &Host, limit: usize) -> Option<Self> {
        let scanner = Scanner {
            scan: Self {
                nodes: list([]),
                edges: list([]),
                roots: list([]),
                stubs: Map::default(),
                followed: 0,
            },
            heap,
            host,
            // Nodes and edges are numbered in 32 bits, one of which the graph uses.
            limit: limit.min(i32::MAX as usize - 1),
            containers: Numbers::new(),
            stub_numbers: Map::default(),
            current: 0,
            recent_edges: [(Numbers::NONE, 0); _],
            postponed: list([]),
        };
        scanner.run(heap.py())
    }

    pub fn edges_of(&self, node: u32) -> &[u32] {
        let end = |node: u32| self.nodes[node as usize].edges_end as usize;
        &self.edges[node.checked_sub(1).map_or(0, end)..end(node)]
    }
}

struct Scanner<'a, 'py> {
    scan: Scan<'py>,
    heap: &'py Frozen<'py>,
    host: &'a Host,
    limit: usize,
    containers: Numbers,
    /// By address, since a stub need not be a container.
    stub_numbers: Map<usize, u32>,
    /// The node whose edges are being listed.
    current: u32,
    /// Keeps out most repeats, such as the edge from each of a list's items to their class.
    recent_edges: [(u32, u32); 64],
    /// Parts of the current node that lay too deep.
    postponed: List<Seen<'py>>,
}

impl<'py> Scanner<'_, 'py> {
    fn run(mut self, py: Python<'py>) -> Option<Scan<'py>> {
        self.pass_over_modules(py);
        self.host
            .runtime
            .handles
            .try_for_each(py, |handle, object| {
                self.follow().then_some(())?;
                let object = self.heap.borrow(object);
                let held = self.held_by(object);
                if held.is_some() || heap::is_container(&object) {
                    let node = self.count(object, held);
                    self.scan.roots.extend(node.map(|node| (handle, node)));
                }
                Some(())
            })?;
        while let Some(node) = self.scan.nodes.get(self.current as usize) {
            let mut next = Some(node.object);
            while let Some(part) = next {
                self.enter(part, 0).then_some(())?;
                next = self.postponed.pop();
            }
            self.scan.nodes[self.current as usize].edges_end = self.scan.edges.len() as u32;
            self.current += 1;
        }
        Some(self.scan)
    }

    /// Imported modules are alive, and lead to most of the heap.
    fn pass_over_modules(&mut self, py: Python<'py>) {
        // Iterating would take the dict's lock, which a stopped thread may hold.
        self.heap
            .for_each_referent(crate::modules::loaded(py), |module| {
                if let Ok(module) = module.cast::<PyModule>() {
                    *self.containers.at(module.as_ptr().addr()) = KNOWN_ALIVE;
                    *self.containers.at(module.dict().as_ptr().addr()) = KNOWN_ALIVE;
                }
                true
            });
    }

    /// False once the limit is passed, as for the two below.
    #[inline]
    fn follow(&mut self) -> bool {
        self.scan.followed += 1;
        self.scan.followed <= self.limit
    }

    fn enter(&mut self, object: Seen<'py>, depth: u32) -> bool {
        self.heap
            .for_each_referent(&object, |referent| self.visit(referent, depth));
        self.scan.followed <= self.limit
    }

    #[inline]
    fn visit(&mut self, object: Seen<'py>, depth: u32) -> bool {
        let held = self.held_by(object);
        if held.is_none() && !heap::is_container(&object) {
            return self.follow();
        }
        let is_part = held.is_none()
            && heap::reference_count(&object) == 1
            && !heap::is_weakly_referenced(&object);
        if !is_part {
            if let Some(node) = self.count(object, held) {
                self.add_edge(node);
            }
        } else if depth < MAX_DEPTH {
            self.enter(object, depth + 1);
        } else {
            self.postponed.push(object);
        }
        self.follow()
    }

    #[inline]
    fn held_by(&self, object: Seen<'py>) -> Option<Held> {
        heap::has_heap_type(&object).then_some(())?;
        self.host
            .runtime
            .stubs
            .find(&object)
            .filter(|held| held.host.id == self.host.id)
    }

    /// Accounts for one reference. Returns the object's node, unless it is known to be alive.
    #[inline]
    fn count(&mut self, object: Seen<'py>, held: Option<Held>) -> Option<u32> {
        let references = heap::reference_count(&object);
        if references >= UNCOUNTED {
            return None;
        }
        let address = object.as_ptr().addr();
        let number = match held {
            Some(_) => self.stub_numbers.entry(address).or_insert(Numbers::NONE),
            None => self.containers.at(address),
        };
        if *number == Numbers::NONE {
            *number = self.scan.nodes.len() as u32;
            self.scan.stubs.extend(held.map(|held| (*number, held)));
            self.scan.nodes.push(Node {
                object,
                unseen: references as i32,
                edges_end: 0,
            });
        }
        if *number == KNOWN_ALIVE {
            return None;
        }
        self.scan.nodes[*number as usize].unseen -= 1;
        Some(*number)
    }

    #[inline]
    fn add_edge(&mut self, to: u32) {
        let edge = (self.current, to);
        let place = to as usize % self.recent_edges.len();
        if to != self.current && std::mem::replace(&mut self.recent_edges[place], edge) != edge {
            self.scan.edges.push(to);
        }
    }
}
