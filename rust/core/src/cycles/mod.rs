//! Collects cycles that span both heaps.
//!
//! A pass finds the Python objects that only handles keep alive, and gives Java the graph by which
//! they reach Java objects. Java repeats that graph on its own heap and holds those objects weakly,
//! so its collector decides. The handles are marked, and using one makes its objects strong again.

mod graph;
mod numbers;
mod pass;
mod scan;
mod scratch;

pub use self::pass::{Released, pass, strengthen};
