//! How the objects that only handles keep alive lead to Java objects, in as few nodes as say it.
//!
//! Java only needs to know which handle reaches which stub. So objects that all reach each other
//! share a node, and one that leads to a single node is replaced by that.

use std::iter::repeat_n;

use jynx_python::heap;
use pyo3::Borrowed;
use pyo3::types::PyType;

use super::scan::Scan;
use super::scratch::{List, Map, list};
use crate::prelude::*;

/// Python can get at the object without a handle, so only a frozen heap may give it up.
#[doc(alias = "java:Protocol")]
const EXPOSED: i64 = 1;
/// Exposed by a weak reference, and no class. Java counts these to see them pile up.
#[doc(alias = "java:Protocol")]
const COUNTED: i64 = 2;

/// A scanned node's state. Between these two, it is its height on the stack of open nodes.
const UNVISITED: u32 = 0;
/// With this bit, the rest is the node's place in the description.
const SETTLED: u32 = 1 << 31;
/// Alive anyway, or leads to no Java object.
const LEFT_OUT: u32 = u32::MAX;

pub struct Graph<'a, 'py> {
    scan: &'a Scan<'py>,
    states: List<u32>,
    /// The nodes of the stubs that have a handle of their own.
    handled: Map<u32, ()>,
    /// The scanned node at each place.
    described: List<u32>,
    words: List<i64>,
}

impl<'a, 'py> Graph<'a, 'py> {
    pub fn of(scan: &'a Scan<'py>) -> Self {
        let handled = scan.roots.iter().map(|(_, node)| (*node, ()));
        let mut graph = Self {
            scan,
            states: list(repeat_n(UNVISITED, scan.nodes.len())),
            handled: handled
                .filter(|(node, ())| scan.stubs.contains_key(node))
                .collect(),
            described: list([]),
            words: list([0]),
        };
        if !scan.stubs.is_empty() {
            graph.leave_out_the_living();
        }
        if (scan.stubs.keys()).any(|stub| graph.states[*stub as usize] == UNVISITED) {
            graph.settle_all();
        }
        graph.words[0] = graph.described.len() as i64;
        for (handle, node) in &scan.roots {
            if let Some(place) = graph.place(*node) {
                graph.words.extend([*handle as i64, place.into()]);
            }
        }
        graph
    }

    /// The count of nodes; for each its slot or -1, how often that was received, its flags, and its
    /// counted edges; then each handle and its node.
    pub fn words(&self) -> &[i64] {
        &self.words
    }

    /// The handles that lead to Java objects which nothing else in Python keeps alive.
    pub fn handles(&self) -> impl Iterator<Item = u64> {
        let roots = self.scan.roots.iter();
        roots.filter_map(|(handle, node)| self.place(*node).map(|_| *handle))
    }

    pub fn described(&self, place: u32) -> Result<Borrowed<'py, 'py, PyAny>> {
        let node = self
            .described
            .get(place as usize)
            .ok_or_else(Error::malformed)?;
        Ok(self.object(*node))
    }

    fn object(&self, node: u32) -> Borrowed<'py, 'py, PyAny> {
        self.scan.nodes[node as usize].object
    }

    fn place(&self, node: u32) -> Option<u32> {
        let state = self.states[node as usize];
        (SETTLED..LEFT_OUT)
            .contains(&state)
            .then_some(state & !SETTLED)
    }

    fn leave_out_the_living(&mut self) {
        let mut pending = list([]);
        for (start, _) in (0..)
            .zip(&self.scan.nodes)
            .filter(|(_, node)| node.unseen != 0)
        {
            let mut reached: &[u32] = &[start];
            loop {
                for node in reached {
                    if std::mem::replace(&mut self.states[*node as usize], LEFT_OUT) != LEFT_OUT {
                        pending.push(*node);
                    }
                }
                let Some(next) = pending.pop() else { break };
                reached = self.scan.edges_of(next);
            }
        }
    }

    /// Finds the strongly connected components by the path-based method, which completes each after
    /// all that it reaches.
    fn settle_all(&mut self) {
        let scan = self.scan;
        let mut open: List<u32> = list([]);
        // The heights at which the components on the path start.
        let mut starts: List<u32> = list([]);
        // Each node on the path, and how many of its edges were taken.
        let mut path: List<(u32, u32)> = list([]);
        let mut targets = list([]);
        let mut roots = scan.roots.iter().map(|(_, node)| *node);
        loop {
            let next = match path.last_mut() {
                None => match roots.next() {
                    None => return,
                    root => root,
                },
                Some((node, taken)) => {
                    *taken += 1;
                    scan.edges_of(*node).get(*taken as usize - 1).copied()
                }
            };
            if let Some(node) = next {
                let state = self.states[node as usize];
                if state == UNVISITED {
                    open.push(node);
                    self.states[node as usize] = open.len() as u32;
                    starts.push(open.len() as u32);
                    path.push((node, 0));
                } else {
                    // A settled node's state is above every height.
                    while starts.last().is_some_and(|start| *start > state) {
                        starts.pop();
                    }
                }
            } else if let Some((node, _)) = path.pop()
                && starts.last() == Some(&self.states[node as usize])
            {
                starts.pop();
                let below = self.states[node as usize] as usize - 1;
                self.settle(&open[below..], &mut targets);
                open.truncate(below);
            }
        }
    }

    /// Gives a component its place, if it leads to Java. `targets` is only room to work in.
    fn settle(&mut self, members: &[u32], targets: &mut List<u32>) {
        let scan = self.scan;
        targets.clear();
        for to in members.iter().flat_map(|member| scan.edges_of(*member)) {
            let place = self
                .place(*to)
                .filter(|place| targets.last() != Some(place));
            targets.extend(place);
        }
        targets.sort_unstable();
        targets.dedup();

        // Java has to tell these apart.
        let mut distinct = list(members.iter().copied().filter(|member| {
            scan.stubs.contains_key(member) || heap::is_weakly_referenced(&self.object(*member))
        }));
        let has_stub = distinct.iter().any(|node| scan.stubs.contains_key(node));
        let first = self.described.len() as u32;
        let state = match targets[..] {
            [] if !has_stub => LEFT_OUT,
            [only] if distinct.is_empty() => SETTLED | only,
            _ => SETTLED | first,
        };
        for member in members {
            self.states[*member as usize] = state;
        }
        if state != SETTLED | first {
            return;
        }
        if distinct.is_empty() {
            distinct.push(members[0]);
        }
        // They form a ring, whose first node has the edges that leave the component.
        let count = distinct.len() as u32;
        for (offset, node) in (0..).zip(distinct) {
            targets.extend((count > 1).then_some(first + (offset + 1) % count));
            self.describe(node, targets);
            targets.clear();
        }
    }

    fn describe(&mut self, node: u32, targets: &[u32]) {
        let held = self.scan.stubs.get(&node);
        let is_class = |node: u32| self.object(node).is_instance_of::<PyType>();
        // Java can send a stub's object again, and Python then has all that the stub holds.
        let holds_more = |to: &u32| self.place(*to).is_some() && !is_class(*to);
        let revivable = held.is_some()
            && !self.handled.contains_key(&node)
            && self.scan.edges_of(node).iter().any(holds_more);
        let flags = match heap::is_weakly_referenced(&self.object(node)) {
            true if is_class(node) => EXPOSED,
            true => EXPOSED | COUNTED,
            false => i64::from(revivable) * EXPOSED,
        };
        let (slot, received) = held.map_or((-1, 0), |it| (it.slot.into(), it.received.into()));
        self.described.push(node);
        self.words
            .extend([slot, received, flags, targets.len() as i64]);
        self.words.extend(targets.iter().copied().map(i64::from));
    }
}
